"""The Upcard server, its command line and its clients."""
