"""The bots of Shithead."""

from collections.abc import Sequence
from random import Random

from upcard_engine.actions import Action, LegalAction, Verb
from upcard_engine.bots import random_bot
from upcard_engine.shithead.view import View


def standard_bot(view: View, legal: Sequence[LegalAction], rng: Random) -> Action:
    """Plays all of its lowest rank, and varies when the game goes in circles."""
    family = legal[0]
    if family.verb is Verb.PLAY and view.idle_moves < 20:
        return Action(family.verb, family.cards)
    return random_bot(view, legal, rng)


def strong_bot(view: View, legal: Sequence[LegalAction], rng: Random, budget: float) -> Action:
    return standard_bot(view, legal, rng)
