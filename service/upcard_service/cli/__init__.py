"""The ``upcard`` command."""
