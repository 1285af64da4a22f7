"""The bots of Hearts."""

from collections.abc import Sequence
from random import Random

from upcard_engine.actions import Action, LegalAction, Verb
from upcard_engine.cards import RANK_VALUE
from upcard_engine.hearts.view import View


def standard_bot(view: View, legal: Sequence[LegalAction], rng: Random) -> Action:
    """Passes its highest cards and plays its lowest."""
    family = legal[0]
    cards = sorted(family.cards, key=lambda card: RANK_VALUE[card[0]])
    return Action(family.verb, tuple(cards[-3:] if family.verb is Verb.PASS else cards[:1]))


def strong_bot(view: View, legal: Sequence[LegalAction], rng: Random, budget: float) -> Action:
    return standard_bot(view, legal, rng)
