"""The bots of Hearts."""

from upcard_engine.hearts.bots.standard import standard_bot
from upcard_engine.hearts.bots.strong import strong_bot

__all__ = ["standard_bot", "strong_bot"]
