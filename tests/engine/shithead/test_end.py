"""Going out, places and stalemate."""

import pytest

from tests.engine.shithead.positions import OUT, after, move, position, refusal, story, turn
from upcard_engine.actions import Reason
from upcard_engine.game import EndReason
from upcard_engine.shithead import SHITHEAD


@pytest.mark.parametrize(
    ("seat", "text"),
    [("TC", "TC"), ("/ TC", "TC"), ("/ / TC", "flip 0"), ("8C 8D 8H 8S", "8C 8D 8H 8S")],
)
def test_when_a_last_card_burns_the_next_seat_opens_and_the_first_never_moves_again(seat, text):
    step = move(position(seat, "4C 6C KC", "5C JC AC", pile="3C"), text)
    assert story(step)[-1] == ("WentOut", 0, 1)
    state, turns = step.state, []
    for card in ("4C", "5C", "6C", "JC"):
        turns.append(turn(state))
        assert SHITHEAD.legal_actions(state, 0) == ()
        state = after(state, card)
    assert turns == [1, 2, 1, 2]


def test_seats_take_places_as_they_go_out_and_the_last_is_the_shithead():
    state = position("4C KC", "5C", "6C AC AD", "8C")
    state = after(state, "4C", "5C", "6C", "8C")
    assert SHITHEAD.outcome(state) is None
    assert SHITHEAD.outcome(after(state, "KC")) == ((3, 1, 4, 2), EndReason.PLAYED_OUT)


def test_a_seat_is_not_out_while_it_can_draw():
    assert SHITHEAD.outcome(after(position("4C", stock="5C"), "4C")) is None


def test_a_finished_game_takes_no_move():
    state = after(position("4C", "5C"), "4C")
    assert SHITHEAD.view(state, 1).phase == "over"
    assert SHITHEAD.awaited(state) == SHITHEAD.legal_actions(state, 1) == ()
    assert refusal(state, "5C", seat=1).reason is Reason.NOT_YOUR_TURN


def test_a_stalemate_places_by_fewest_cards_in_all_zones_and_equal_counts_share():
    seats = ("4C 5C 6C", OUT, "4D / 5D / 6D", "4H / / 5H", "4S")
    assert SHITHEAD.outcome(after(position(*seats, idle=298), "4C")) is None
    outcome = SHITHEAD.outcome(after(position(*seats, idle=299), "4C"))
    assert outcome == ((3, 1, 5, 3, 2), EndReason.STALEMATE)


@pytest.mark.parametrize(
    ("seat", "text", "details", "is_progress"),
    [
        ("8C 4C", "8C", {}, False),
        ("4C", "pick_up", {}, False),
        ("/ 4C", "pick_up", {}, False),
        ("8C / 4C", "8C", {}, False),
        ("8C 4C 5C", "8C", {"stock": "AC"}, True),
        ("TC 4C", "TC", {}, True),
        ("/ 8C 4C", "8C", {}, True),
        ("/ 4C 5C", "pick_up 4C", {"face_up_pick_up": True}, True),
        ("/ / 8C 4C", "flip 0", {}, True),
        ("/ / 8C 4C", "flip 1", {}, True),
        ("8C", "8C", {}, True),
    ],
)
def test_what_counts_as_progress(seat, text, details, is_progress):
    state = after(position(seat, "KC", "KD", pile="6C", idle=299, **details), text)
    assert (SHITHEAD.outcome(state) is None) == is_progress
    assert SHITHEAD.view(state, None).idle_moves == (0 if is_progress else 300)


def test_a_real_cycle_ends_after_exactly_the_set_number_of_moves():
    state = position("4C 4D AC", "4H 4S AD", voluntary_pick_up=True, stalemate_moves=20)
    cycle = ("4C", "4H", "pick_up", "4S", "4H", "pick_up")
    moves = (cycle * 4)[:20]
    assert SHITHEAD.outcome(after(state, *moves[:-1])) is None
    assert SHITHEAD.outcome(after(state, *moves)).reason is EndReason.STALEMATE


def test_first_out_ends_places_the_others_by_fewest_cards():
    state = position("4C", "5C 6C / 7C", "5D", "5H / / 6H 7H", first_out_ends=True)
    assert SHITHEAD.outcome(after(state, "4C")) == ((1, 3, 2, 3), EndReason.PLAYED_OUT)
