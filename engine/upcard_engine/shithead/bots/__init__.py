"""The bots of Shithead."""

from upcard_engine.shithead.bots.standard import standard_bot
from upcard_engine.shithead.bots.strong import strong_bot

__all__ = ["standard_bot", "strong_bot"]
