"""The deal, arranging, and who starts."""

from itertools import permutations

import pytest

from tests.engine.shithead.positions import action, after, deals, dealt, playable, refusal, story
from upcard_engine.actions import LegalAction, Reason, Verb
from upcard_engine.cards import STANDARD_PACK, cards
from upcard_engine.options import RulesError
from upcard_engine.shithead import SHITHEAD

FIRST = "4C 5C 6C / JC QC KC / 2C 2D 2H"
SECOND = "7D 8D 9D / JD QD KD / AC AD AH"


def kept(state):
    """Every seat leaves its face-up cards as they are."""
    return after(state, *(f"arrange {' '.join(seat.face_up)}" for seat in state.seats))


@pytest.mark.parametrize("seats", [2, 3, 4, 5])
def test_nine_rounds_go_face_down_then_face_up_then_to_the_hand(seats):
    state = SHITHEAD.start(SHITHEAD.rules(), deals(seats, STANDARD_PACK)).state
    for seat in range(seats):
        share = [STANDARD_PACK[seats * round_ + seat] for round_ in range(9)]
        assert list(state.face_down[seat]) == share[:3]
        assert set(state.seats[seat].face_up) == set(share[3:6])
        assert set(state.hands[seat]) == set(share[6:])
    assert state.stock[:-2] == STANDARD_PACK[9 * seats :]
    assert sorted(state.stock[-2:]) == ["XB", "XR"]


@pytest.mark.parametrize("jokers", range(5))
def test_jokers_follow_the_standard_pack_in_turns_of_red_and_black(jokers):
    pack = SHITHEAD.pack(SHITHEAD.rules(jokers=jokers), 2)
    assert pack == STANDARD_PACK + cards("XR XB XR XB")[:jokers]


@pytest.mark.parametrize("seats", [0, 1, 6])
def test_two_to_five_seats_play(seats):
    with pytest.raises(RulesError, match="from 2 to 5") as caught:
        SHITHEAD.start(SHITHEAD.rules(), deals(seats))
    assert caught.value.options == ("seat_count",)


def test_nobody_sees_a_face_down_card_not_even_its_owner():
    state, events = dealt(FIRST, SECOND)
    for seat in (0, 1, None):
        shown = repr([SHITHEAD.view(state, seat), *(SHITHEAD.event_view(e, seat) for e in events)])
        assert not [card for card in cards("2C 2D 2H AC AD AH") if card in shown]
        assert ("4C" in shown, "7D" in shown, "JC" in shown) == (seat == 0, seat == 1, True)


def test_every_seat_names_three_of_its_six_visible_cards_at_the_same_time():
    state = dealt(FIRST, SECOND).state
    assert SHITHEAD.awaited(state) == (0, 1)
    six = cards("7D 8D 9D JD QD KD")
    assert SHITHEAD.legal_actions(state, 1) == (LegalAction(Verb.ARRANGE, six, 3, 3),)


def test_the_others_see_an_arrangement_at_once():
    step = SHITHEAD.apply(dealt(FIRST, SECOND).state, 1, action("arrange KD 7D 9D"))
    assert story(step) == [("Arranged", 1, cards("7D 9D KD"))]
    assert SHITHEAD.view(step.state, 0).seats[1].face_up == cards("7D 9D KD")
    assert SHITHEAD.view(step.state, 1).hand == cards("8D JD QD")
    assert SHITHEAD.awaited(step.state) == (0,)
    assert refusal(step.state, "arrange 7D 9D KD", seat=1).reason is Reason.NOT_YOUR_TURN


def test_the_order_in_which_seats_arrange_does_not_matter():
    choices = ["arrange 4C 5C KC", "arrange 7D JD QD", "arrange 3S 4S 5S"]
    results = set()
    for order in permutations(range(3)):
        state = dealt(FIRST, SECOND, "3S 4S 5S / 6S 7S 8S / 9S TS JS").state
        for seat in order:
            state = SHITHEAD.apply(state, seat, action(choices[seat])).state
        results.add(state)
    assert [SHITHEAD.awaited(state) for state in results] == [(2,)]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("arrange 4C 5C", Reason.WRONG_CARD_COUNT),
        ("arrange 4C 5C 6C JC", Reason.WRONG_CARD_COUNT),
        ("arrange 4C 4C 5C", Reason.CARD_NOT_AVAILABLE),
        ("arrange 4C 5C 2C", Reason.CARD_NOT_AVAILABLE),
        ("arrange 4C 5C 6C 0", Reason.SLOT_NOT_AVAILABLE),
        ("4C", Reason.WRONG_VERB),
        ("pick_up", Reason.WRONG_VERB),
        ("flip 0", Reason.WRONG_VERB),
    ],
)
def test_a_faulty_arrangement_is_refused(text, reason):
    assert refusal(dealt(FIRST, SECOND).state, text).reason is reason


@pytest.mark.parametrize(
    ("loser", "starter"),
    [
        pytest.param("3C 8C 9C / JC QC KC", "7D 8D 9D / 3D QD KD", id="face up before a hand"),
        pytest.param("7C 8C 9C / 4C QC KC", "3D 8D 9D / JD QD KD", id="rank before zone"),
        pytest.param("7C 8C 9C / 3S QC KC", "7D 8D 9D / 3C QD KD", id="clubs before spades"),
        pytest.param("7C 8C 9C / 3H QC KC", "7D 8D 9D / 3S QD KD", id="spades before hearts"),
        pytest.param("3D 8C 9C / JC QC KC", "3H 8D 9D / JD QD KD", id="hearts before diamonds"),
        pytest.param("2C XR 9C / 2S QC KC", "8D 9D TD / JD QD KD", id="no 2 and no joker"),
    ],
)
def test_the_lowest_card_from_three_upwards_starts(loser, starter):
    first, second = " / 4H 5H 6H", " / 4S 5S 6S"
    assert SHITHEAD.awaited(kept(dealt(loser + first, starter + second).state)) == (1,)
    assert SHITHEAD.awaited(kept(dealt(starter + first, loser + second).state)) == (0,)


def test_a_starter_is_found_among_only_twos_jokers_and_aces():
    first, second = "2C 2D 2H / XR XB AD / 3C 3D 3H", "2S XR XB / AC AH AS / 4C 4D 4H"
    assert SHITHEAD.awaited(kept(dealt(first, second, jokers=4).state)) == (1,)


def test_the_starter_is_chosen_after_arranging():
    state = dealt("7C 8C 9C / 3C QC KC / 4H 5H 6H", "3D 8D 9D / JD QD KD / 4S 5S 6S").state
    assert SHITHEAD.awaited(after(state, "arrange 9C QC KC", "arrange 3D QD KD")) == (1,)


def test_the_starter_may_open_with_any_card():
    assert playable(kept(dealt(FIRST, SECOND).state)) == "4C 5C 6C"


@pytest.mark.parametrize("seat", [-1, 2])
def test_there_is_no_view_for_a_seat_that_does_not_exist(seat):
    with pytest.raises(ValueError, match="no seat"):
        SHITHEAD.view(dealt(FIRST, SECOND).state, seat)
