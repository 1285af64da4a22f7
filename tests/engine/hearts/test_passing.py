from random import Random

import pytest

from tests.engine.hearts.positions import (
    choices,
    deals,
    dealt,
    event,
    playable,
    refusal,
    reloaded,
)
from upcard_engine.actions import Action, LegalAction, Reason, Verb
from upcard_engine.bots import random_bot
from upcard_engine.cards import cards, in_pack_order
from upcard_engine.game import Dealt
from upcard_engine.hearts import HEARTS
from upcard_engine.hearts.events import Passed, Received
from upcard_engine.hearts.view import Phase


def pass_cards(state, seat, text):
    return HEARTS.apply(state, seat, Action(Verb.PASS, cards(text)))


def deal_starts(seats=4, **options):
    rules = HEARTS.rules(max_deals=5, target_score=500, **options)
    starts = {}
    for state, _, _ in choices(HEARTS.start(rules, deals(seats)).state, random_bot, Random(1)):
        starts.setdefault(state.deal.number, state)
    return list(starts.values())


@pytest.mark.parametrize("seats", [3, 4, 5])
def test_the_first_card_moves_round_the_table_and_the_dealer_sits_before_it(seats):
    for number, state in enumerate(deal_starts(seats), start=1):
        order = deals(seats).shuffled(HEARTS.pack(HEARTS.rules(), seats), number)
        first = (number - 1) % seats
        assert HEARTS.view(state, None).dealer == (first - 1) % seats
        for turn in range(seats):
            hand = HEARTS.view(state, (first + turn) % seats).hand
            assert hand == in_pack_order(order[turn::seats])


@pytest.mark.parametrize(
    ("seats", "pack", "directions", "seat_0_gives_to"),
    [
        (4, "PACK_STANDARD", "left right across none left", [1, 3, 2, 1]),
        (3, "PACK_STANDARD", "left right none left right", [1, 2, 1, 2]),
        (5, "PACK_STANDARD", "left right none left right", [1, 4, 1, 4]),
        (6, "PACK_BELMONT", "left right across none left", [1, 5, 3, 1]),
        (8, "PACK_BELMONT", "left right across none left", [1, 7, 4, 1]),
    ],
)
def test_the_passing_cycle(seats, pack, directions, seat_0_gives_to):
    starts = deal_starts(seats, pack=pack)
    assert [HEARTS.view(state, None).pass_direction for state in starts] == directions.split()
    with_pass = [state for state in starts if state.deal.phase is Phase.PASSING]
    for state, receiver in zip(with_pass, seat_0_gives_to, strict=True):
        given = state.hands[0][:3]
        for seat in range(seats):
            step = HEARTS.apply(state, seat, Action(Verb.PASS, state.hands[seat][:3]))
            assert event(step, Passed).to_seat == (seat + receiver) % seats
            state = step.state
        assert Received(receiver, given, 3, 0) in step.events
        assert HEARTS.view(state, receiver).received == given
        assert set(given) <= set(HEARTS.view(state, receiver).hand)


def test_deal_four_has_no_pass_and_opens_with_the_two_of_clubs():
    state = deal_starts()[3]
    (seat,) = HEARTS.awaited(state)
    assert "2C" in HEARTS.view(state, seat).hand
    assert playable(state) == "2C"


def test_every_seat_may_pass_any_three_cards_at_once():
    state = dealt()
    assert HEARTS.awaited(state) == (0, 1, 2, 3)
    assert HEARTS.legal_actions(state, 2) == (LegalAction(Verb.PASS, state.hands[2], 3, 3),)
    assert HEARTS.unplayable(state, 2) == ()


def test_passed_cards_leave_at_once_and_arrive_only_when_all_have_passed():
    state = dealt()
    for seat, text in [(2, "2H 3H 4H"), (0, "2C 3C 4C"), (3, "2S 3S 4S")]:
        state = reloaded(pass_cards(state, seat, text).state)
        assert HEARTS.view(state, seat).passed == cards(text)
        assert refusal(state, text, Verb.PASS, seat).reason is Reason.NOT_YOUR_TURN
    view = HEARTS.view(state, 3)
    assert (view.phase, len(view.hand), view.received) == (Phase.PASSING, 10, ())
    assert [seat.hand_size for seat in view.seats] == [10, 13, 10, 10]

    state = pass_cards(state, 1, "2D 3D 4D").state
    assert HEARTS.view(state, 3).received == cards("2H 3H 4H")
    assert HEARTS.awaited(state) == (1,)


def test_the_order_of_a_pass_does_not_matter():
    assert pass_cards(dealt(), 0, "AC 2C 9C") == pass_cards(dealt(), 0, "2C 9C AC")


def test_a_card_held_once_cannot_be_passed_twice():
    refused = refusal(dealt("2C 5D"), "2C 2C 5D", Verb.PASS)
    assert (refused.reason, refused.details) == (Reason.CARD_NOT_AVAILABLE, {"card": "2C"})


def test_a_card_held_twice_can_be_passed_twice():
    state = dealt("5D 5D 2C", seats=6, pack="PACK_BELMONT")
    assert "5D" not in pass_cards(state, 0, "5D 2C 5D").state.hands[0]


@pytest.mark.parametrize(
    ("verb", "text", "slot", "reason", "details"),
    [
        (Verb.PLAY, "2C", None, Reason.WRONG_VERB, {"verb": "pass"}),
        (Verb.PASS, "2C 3C", None, Reason.WRONG_CARD_COUNT, {"min_cards": "3", "max_cards": "3"}),
        (Verb.PASS, "2C 3C AS", None, Reason.CARD_NOT_AVAILABLE, {"card": "AS"}),
        (Verb.PASS, "2C 3C 4C", 0, Reason.SLOT_NOT_AVAILABLE, {"slot": "0"}),
    ],
)
def test_a_faulty_pass_is_refused(verb, text, slot, reason, details):
    refused = refusal(dealt(), text, verb, slot=slot)
    assert (refused.reason, refused.details) == (reason, details)


@pytest.mark.parametrize(
    "secret",
    [Dealt(1, cards("2C 3C"), 2, 1), Passed(1, cards("2C"), 1, 2), Received(1, cards("2C"), 1, 0)],
)
def test_only_its_own_seat_sees_the_cards_of_a_private_event(secret):
    assert HEARTS.event_view(secret, 1) is secret
    for viewer in (0, 2, None):
        shown = HEARTS.event_view(secret, viewer)
        assert (type(shown), shown) == (type(secret), secret._replace(cards=()))


@pytest.mark.parametrize("seat", [-1, 4])
def test_there_is_no_view_for_a_seat_that_does_not_exist(seat):
    with pytest.raises(ValueError, match="seat must be from 0 to 3"):
        HEARTS.view(dealt(), seat)
