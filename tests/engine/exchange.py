"""Exchanging the cards that a seat cannot see, for tests of secrecy at any layer."""

from tests.engine.hearts import hidden as hearts
from tests.engine.shithead import hidden as shithead

_HIDDEN = {"hearts": hearts, "shithead": shithead}


def exchanged(game, state, seat, rng):
    """A state that the seat (None for a spectator) must be unable to tell from this one."""
    return _HIDDEN[game.id].reshuffle_hidden(state, seat, rng)


def all_cards(game, state):
    """Every card of the state, wherever it lies."""
    return _HIDDEN[game.id].all_cards(state)
