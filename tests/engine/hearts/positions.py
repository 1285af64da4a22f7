"""Positions written at a glance. Each goes through the stored form, so it is a true state."""

import json

import pytest

from upcard_engine.actions import Action, Refusal, Verb
from upcard_engine.cards import cards, in_pack_order, without
from upcard_engine.hearts import HEARTS
from upcard_engine.shuffle import Deals


def deals(seats=4, top_cards=()):
    return Deals(bytes(32), ("",) * seats, top_cards)


def reloaded(state):
    saved = json.loads(json.dumps(HEARTS.save(state)))
    return HEARTS.load(state.deal.variant.rules, state.deal.source, saved)


def dealt(*hands, seats=4, **options):
    """Deal 1, in which the first seats hold at least these cards. Others fill up in pack order."""
    rules = HEARTS.rules(**options)
    pack = HEARTS.pack(rules, seats)
    held = [list(cards(hand)) for hand in hands] + [[] for _ in range(seats - len(hands))]
    rest = list(without(pack, [card for hand in held for card in hand]))
    for hand in held:
        hand += [rest.pop(0) for _ in range(len(pack) // seats - len(hand))]
    top_cards = tuple(card for one_round in zip(*held, strict=True) for card in one_round)
    return HEARTS.start(rules, deals(seats, top_cards)).state


def position(*hands, trick="", won=None, sheet="", seats=4, **options):
    """Seat 0 is to play, and ``trick`` holds the cards played just before it.

    ``won`` maps seats to the cards of their earlier tricks; ``{}`` makes this the first trick.
    ``sheet`` has the earlier deals' points, such as ``"0,9,16,1 26,0,26,26*1"``.
    """
    tricks = ""
    for seat, text in ({1: "2C 3C 4C 5C"} if won is None else won).items():
        for start in range(0, len(cards(text)), seats):
            tricks += f"{seat}{seat}{''.join(cards(text)[start : start + seats])} "
    on_table = cards(trick)
    plays = list(zip(range(seats - len(on_table), seats), on_table, strict=True))
    held = [in_pack_order(cards(hand)) for hand in hands] + [()] * (seats - len(hands))
    rows = "".join(f"{row} " for row in sheet.split())
    saved = (rows, [()] * seats, held, tricks, plays, "", [0])
    return HEARTS.load(HEARTS.rules(**options), deals(seats), saved)


def play(state, text):
    """Play cards in turn. Returns the last card's step."""
    for card in cards(text):
        (seat,) = HEARTS.awaited(state)
        step = HEARTS.apply(state, seat, Action(Verb.PLAY, (card,)))
        state = step.state
        assert reloaded(state) == state
    return step


def last_trick(text, **details):
    """Play a deal's last trick, led by seat 0."""
    return play(position(*text.split(), **details), text)


def playable(state):
    (seat,) = HEARTS.awaited(state)
    (family,) = HEARTS.legal_actions(state, seat)
    assert (family.verb, family.min_cards, family.max_cards) == (Verb.PLAY, 1, 1)
    return " ".join(family.cards)


def refusal(state, text, verb=Verb.PLAY, seat=0, slot=None):
    with pytest.raises(Refusal) as caught:
        HEARTS.apply(state, seat, Action(verb, cards(text), slot))
    return caught.value


def event(step, kind):
    (found,) = (each for each in step.events if type(each) is kind)
    return found


def choices(state, bot, rng):
    """Yield each state of a game with the seat that moves in it and the bot's action."""
    while awaited := HEARTS.awaited(state):
        seat = rng.choice(awaited)
        action = bot(HEARTS.view(state, seat), HEARTS.legal_actions(state, seat), rng)
        yield state, seat, action
        state = HEARTS.apply(state, seat, action).state


def random_game(rng, **fixed):
    """The start of a game with random options and seats."""
    options = {
        option.name: rng.choice(option.choices or (False, True))
        for option in HEARTS.options
        if not option.bounds
    }
    rules = HEARTS.rules(**(options | fixed))
    seats = rng.choice(HEARTS.seat_counts(rules))
    return HEARTS.start(rules, Deals(rng.randbytes(32), ("",) * seats)).state
