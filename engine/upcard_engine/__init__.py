"""The rules of Upcard's games, as pure functions over immutable values."""
