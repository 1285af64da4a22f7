"""Positions written at a glance. Each goes through the stored form, so it is a true state."""

import json

import pytest

from upcard_engine.actions import Action, Refusal, Verb
from upcard_engine.cards import cards, without
from upcard_engine.shithead import SHITHEAD
from upcard_engine.shithead.state import in_rank_order
from upcard_engine.shuffle import Deals

# A seat that is still in, and whose cards do not matter.
OTHER = "3S 3H 3D"
OUT = ""


def deals(seats, top_cards=()):
    return Deals(bytes(32), ("",) * seats, top_cards)


def reloaded(state):
    saved = json.loads(json.dumps(SHITHEAD.save(state)))
    return SHITHEAD.load(state.variant.rules, deals(len(state.seats)), saved)


def _zones(text):
    return [cards(zone) for zone in [*text.split("/"), "", ""][:3]]


def position(*seats, pile="", stock="", idle=0, direction=1, **options):
    """Seat 0 is to move. A seat is "hand / face up / face down", and piles go bottom to top.

    The cards that are not named have been burned.
    """
    rules = SHITHEAD.rules(options.pop("preset", "standard"), **options)
    zones = [_zones(text) for text in (seats if len(seats) > 1 else (*seats, OTHER))]
    places = iter(range(1, len(zones)))
    public = [
        (len(hand), in_rank_order(up), range(len(down)), 0 if hand + up + down else next(places))
        for hand, up, down in zones
    ]
    named = [card for seat in zones for zone in seat for card in zone]
    burned = without(SHITHEAD.pack(rules, len(zones)), [*named, *cards(f"{pile} {stock}")])
    hands, face_down = [in_rank_order(seat[0]) for seat in zones], [seat[2] for seat in zones]
    memory = [((), ())] * len(zones)
    table = (cards(stock), cards(pile), burned, direction, idle)
    saved = ("playing", [0], public, hands, memory, face_down, *table)
    return SHITHEAD.load(rules, deals(len(zones)), saved)


def dealt(*seats, **options):
    """The first step of a game in which each seat gets "hand / face up / face down"."""
    shares = [down + up + hand for hand, up, down in map(_zones, seats)]
    top_cards = tuple(card for one_round in zip(*shares, strict=True) for card in one_round)
    return SHITHEAD.start(SHITHEAD.rules(**options), deals(len(seats), top_cards))


def action(text):
    """Read "7C 7D" (a play), "flip 1", "pick_up", "pick_up 4C" or "arrange AS KS QS"."""
    first, _, rest = text.partition(" ")
    verb, words = (Verb(first), rest.split()) if first.islower() else (Verb.PLAY, text.split())
    slot = next((int(word) for word in words if word.lstrip("-").isdigit()), None)
    return Action(verb, cards(" ".join(word for word in words if word != str(slot))), slot)


def move(state, *texts):
    """Make moves in turn. Returns the last one's step."""
    for text in texts:
        step = SHITHEAD.apply(state, SHITHEAD.awaited(state)[0], action(text))
        state = step.state
        assert reloaded(state) == state
    return step


def after(state, *texts):
    return move(state, *texts).state


def turn(state):
    (seat,) = SHITHEAD.awaited(state)
    return seat


def hand(state, seat=0):
    return " ".join(SHITHEAD.view(state, seat).hand)


def offers(state):
    return SHITHEAD.legal_actions(state, turn(state))


def verbs(state):
    return {family.verb.value for family in offers(state)}


def playable(state):
    return " ".join(card for each in offers(state) if each.verb is Verb.PLAY for card in each.cards)


def refusal(state, text, seat=0):
    with pytest.raises(Refusal) as caught:
        SHITHEAD.apply(state, seat, action(text))
    return caught.value


def story(step):
    """A step's events with their types, which plain tuples would not compare."""
    return [(type(event).__name__, *event) for event in step.events]
