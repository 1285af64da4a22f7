"""Every game, by its id."""

from typing import Final

from upcard_engine.game import AnyGame
from upcard_engine.hearts import HEARTS
from upcard_engine.shithead import SHITHEAD

GAMES: Final[dict[str, AnyGame]] = {game.id: game for game in (HEARTS, SHITHEAD)}
