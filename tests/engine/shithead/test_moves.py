"""Zones, drawing, flipping, picking up, burning, and whose turn comes next."""

import pytest

from tests.engine.shithead.positions import (
    OTHER,
    OUT,
    after,
    hand,
    move,
    offers,
    playable,
    position,
    refusal,
    story,
    turn,
    verbs,
)
from upcard_engine.actions import LegalAction, Reason, Verb
from upcard_engine.cards import cards
from upcard_engine.shithead import SHITHEAD


@pytest.mark.parametrize(
    ("held", "played", "stock", "then"),
    [
        ("4C 5C 6C 7C", "4C", "KD QD JD", "5C 6C 7C"),
        ("4C 4D 6C 7C", "4C 4D", "KD QD JD", "6C 7C KD"),
        ("4C 5C 6C", "4C", "KD QD JD", "5C 6C KD"),
        ("4C 4D 4H", "4C 4D 4H", "KD QD JD AD", "JD QD KD"),
        ("4C 4D 4H", "4C 4D 4H", "KD QD", "QD KD"),
        ("4C 5C", "4C", "", "5C"),
    ],
)
def test_a_seat_draws_from_the_front_until_it_holds_three(held, played, stock, then):
    assert hand(after(position(held, stock=stock), played)) == then


def test_a_hand_of_four_plays_one_card_and_draws_nothing():
    step = move(position("4C 5C 6C 7C", stock="KD"), "4C")
    assert story(step) == [("Played", 0, ("4C",))]
    assert step.state.stock == ("KD",)


def test_only_the_drawing_seat_sees_what_it_drew():
    drew = move(position("4C 5C 6C", stock="KD"), "4C").events[-1]
    shown = [SHITHEAD.event_view(drew, seat) for seat in (0, 1, None)]
    assert shown == [(0, ("KD",), 1), (0, (), 1), (0, (), 1)]


def test_the_last_card_of_the_stock_is_drawn_and_keeps_the_face_up_cards_locked():
    state = after(position("3C / AS", stock="KD"), "3C", "3S")
    assert playable(state) == "KD"
    assert refusal(state, "AS").reason is Reason.CARD_NOT_AVAILABLE


def test_a_face_up_card_cannot_rescue_a_hand():
    state = position("4C / AS", pile="KC")
    assert offers(state) == (LegalAction(Verb.PICK_UP),)
    assert refusal(state, "AS").reason is Reason.CARD_NOT_AVAILABLE
    assert refusal(state, "4C").reason is Reason.MUST_PLAY_HIGHER


def test_one_move_uses_one_zone():
    assert refusal(position("8C / 8D"), "8C 8D").reason is Reason.CARD_NOT_AVAILABLE


def test_the_zones_open_one_after_another():
    state = position("3C / 2C 2D / 5C", "2H 2S 3S")
    zones = [SHITHEAD.view(state, 0).active_zone]
    for moves in (("3C", "2H"), ("2C 2D", "2S"), ("flip 0",)):
        state = after(state, *moves)
        zones.append(SHITHEAD.view(state, 0).active_zone)
    assert zones == ["hand", "face_up", "face_down", None]


def test_a_flipped_card_that_fits_counts_as_played_and_slots_keep_their_numbers():
    step = move(position("/ / 4C AC 5C", "2C 2D", pile="KC"), "flip 1")
    assert story(step) == [("Flipped", 0, 1, "AC", True)]
    assert step.state.pile == cards("KC AC")
    state = after(step.state, "2C")
    assert offers(state) == (LegalAction(Verb.FLIP, slots=(0, 2)),)
    assert refusal(state, "flip 1").reason is Reason.SLOT_NOT_AVAILABLE
    assert after(state, "flip 2").pile[-1] == "5C"


@pytest.mark.parametrize(("pile", "card"), [("KC", "4C"), ("7C", "KC"), ("KC 9C", "TC")])
def test_a_flipped_card_that_does_not_fit_is_taken_with_the_pile(pile, card):
    step = move(position(f"/ / {card} AC AD", pile=pile), "flip 0")
    taken = cards(f"{pile} {card}")
    assert story(step) == [("Flipped", 0, 0, card, False), ("PickedUp", 0, taken)]
    assert (set(step.state.hands[0]), step.state.pile, turn(step.state)) == (set(taken), (), 1)


def test_after_a_failed_flip_the_slots_are_locked_until_the_hand_is_empty():
    state = after(position("/ / 4C AC AD", "3C 2C 2D 2H", pile="KC"), "flip 0", "3C")
    assert hand(state) == "4C KC"
    assert refusal(state, "flip 1").reason is Reason.WRONG_VERB
    assert verbs(after(state, "4C", "2C")) == {"play"}
    assert verbs(after(state, "4C", "2C", "KC", "2D")) == {"flip"}


def test_a_failed_flip_of_the_last_card_does_not_put_a_seat_out():
    assert after(position("/ / 4C", pile="KC"), "flip 0").seats[0].place == 0


@pytest.mark.parametrize("seat", ["AC", "/ AC", "/ / 4C"])
def test_the_pile_is_picked_up_only_when_nothing_else_is_possible(seat):
    assert refusal(position(seat, pile="KC"), "pick_up").reason is Reason.MUST_PLAY
    assert "pick_up" in verbs(position(seat, pile="KC", voluntary_pick_up=True))


def test_an_empty_pile_is_never_picked_up():
    assert refusal(position("AC", voluntary_pick_up=True), "pick_up").reason is Reason.MUST_PLAY


def test_after_a_pick_up_nothing_is_drawn_and_the_next_seat_opens():
    step = move(position("4C 5C 6C", pile="8C KC", stock="AD"), "pick_up")
    assert story(step) == [("PickedUp", 0, cards("8C KC"))]
    assert (hand(step.state), step.state.pile, turn(step.state)) == ("4C 5C 6C 8C KC", (), 1)


def test_a_face_up_card_goes_along_with_the_pile_only_by_house_rule():
    assert hand(after(position("/ 4C 5C", pile="KC"), "pick_up")) == "KC"
    state = position("/ 4C 5C", pile="KC", face_up_pick_up=True)
    assert offers(state) == (LegalAction(Verb.PICK_UP, cards("4C 5C"), 1, 1),)
    assert refusal(state, "pick_up").reason is Reason.WRONG_CARD_COUNT
    assert refusal(state, "pick_up KC").reason is Reason.CARD_NOT_AVAILABLE
    state = after(state, "pick_up 5C")
    assert (hand(state), state.seats[0].face_up) == ("5C KC", ("4C",))


@pytest.mark.parametrize("seat", ["4C / 5C", "/ / 5C"])
def test_no_card_goes_along_from_another_zone(seat):
    state = position(seat, pile="KC", preset="classic")
    assert offers(state)[-1] == LegalAction(Verb.PICK_UP)


@pytest.mark.parametrize(
    ("seat", "text", "size"),
    [
        ("TC KC", "TC", 2),
        ("TC TD KC", "TC TD", 3),
        ("4C 4D 4H 4S KC", "4C 4D 4H 4S", 5),
        ("9C 9D 9H 9S KC", "9C 9D 9H 9S", 5),
        ("XR XR XB XB KC", "XR XB XR XB", 5),
        ("/ TC KC", "TC", 2),
        ("/ / TC KC", "flip 0", 2),
    ],
)
def test_a_ten_or_four_alike_burn_the_pile_and_the_seat_moves_again(seat, text, size):
    step = move(position(seat, pile="8C", jokers=4), text)
    assert story(step)[-1] == ("Burned", 0, size)
    assert (step.state.pile, turn(step.state)) == ((), 0)


def test_a_seat_that_burns_draws_before_it_moves_again():
    step = move(position("TC 4C 5C", stock="KD"), "TC")
    assert [event[0] for event in story(step)] == ["Played", "Burned", "Drew"]
    assert playable(step.state) == "4C 5C KD"


@pytest.mark.parametrize(
    ("pile", "played", "burns"),
    [
        ("8C 8D 8H", "8S", True),
        ("4C 8C 8D", "8H 8S", True),
        ("9C 9D 9H", "9S", True),
        ("8C 8D", "8H", False),
        ("8C 8D 9C 8H", "8S", False),
    ],
)
def test_four_in_a_row_burn_only_by_house_rule(pile, played, burns):
    assert after(position(f"{played} AC", pile=pile), played).pile
    state = after(position(f"{played} AC", pile=pile, four_in_a_row=True), played)
    assert (not state.pile, turn(state)) == (burns, 0 if burns else 1)


@pytest.mark.parametrize(
    ("others", "played", "skipped", "then"),
    [
        (["4C"], "8C", [1], 0),
        (["4C"], "8C 8D", [1, 0], 1),
        (["4C", "5C", "6C"], "8C 8D", [1, 2], 3),
        (["4C", "5C"], "8C 8D 8H", [1, 2, 0], 1),
        ([OUT, "5C", "6C"], "8C", [2], 3),
    ],
)
def test_each_skip_card_skips_a_seat_that_is_still_in(others, played, skipped, then):
    step = move(position(f"{played} AC", *others, skip_rank="8"), played)
    assert story(step)[1:] == [("Skipped", seat) for seat in skipped]
    assert turn(step.state) == then


@pytest.mark.parametrize(("played", "then"), [("8C", 2), ("8C 8D", 1), ("8C 8D 8H", 2)])
def test_each_reverse_card_turns_the_direction(played, then):
    step = move(position(f"{played} AC", "4C", "5C", reverse_rank="8"), played)
    assert story(step)[1:] == [("Reversed", way) for way in (-1, 1, -1)[: len(cards(played))]]
    assert turn(step.state) == then


def test_a_turned_direction_holds_for_picking_up_and_for_skips():
    seats = ("4C 6C", "5C", "5D", "5H")
    assert turn(after(position(*seats, pile="KC", direction=-1), "pick_up")) == 3
    assert turn(after(position(*seats, skip_rank="6", direction=-1), "6C")) == 2


@pytest.mark.parametrize("option", ["skip_rank", "reverse_rank"])
def test_a_play_that_burns_neither_skips_nor_reverses(option):
    state = position("8S", "4C", "5C", pile="8C 8D 8H", four_in_a_row=True, **{option: "8"})
    step = move(state, "8S")
    assert [event[0] for event in story(step)] == ["Played", "Burned", "WentOut"]
    assert turn(step.state) == 1


@pytest.mark.parametrize("option", ["skip_rank", "reverse_rank"])
@pytest.mark.parametrize(("seat", "text"), [("8C", "8C"), ("/ / 8C", "flip 0")])
def test_a_play_that_puts_its_seat_out_still_skips_or_reverses(option, seat, text):
    assert turn(after(position(seat, "4C", "5C", **{option: "8"}), text)) == 2


@pytest.mark.parametrize("option", ["skip_rank", "reverse_rank"])
def test_a_failed_flip_has_no_effect(option):
    state = position("/ / 8C", "4C", "5C", pile="KC", **{option: "8"})
    assert turn(after(state, "flip 0")) == 1


@pytest.mark.parametrize(
    ("seat", "text", "reason"),
    [
        ("8C KC", "8C KC", Reason.MIXED_RANKS),
        ("8C KC", "8C 8C", Reason.CARD_NOT_AVAILABLE),
        ("8C KC", "3S", Reason.CARD_NOT_AVAILABLE),
        ("8C KC", "play", Reason.WRONG_CARD_COUNT),
        ("8C KC", "play 8C 0", Reason.SLOT_NOT_AVAILABLE),
        ("8C KC", "pass 8C", Reason.WRONG_VERB),
        ("8C KC AC", "arrange 8C KC AC", Reason.WRONG_VERB),
        ("4C", "pick_up 4C", Reason.WRONG_CARD_COUNT),
        ("/ 8C / KC", "flip 0", Reason.WRONG_VERB),
        ("/ / KC", "KC", Reason.WRONG_VERB),
        ("/ / KC", "flip", Reason.SLOT_NOT_AVAILABLE),
        ("/ / KC", "flip -1", Reason.SLOT_NOT_AVAILABLE),
        ("/ / KC", "flip 3", Reason.SLOT_NOT_AVAILABLE),
        ("/ / KC", "flip 0 KC", Reason.WRONG_CARD_COUNT),
    ],
)
def test_a_faulty_move_is_refused(seat, text, reason):
    assert refusal(position(seat, OTHER, pile="6C"), text).reason is reason


@pytest.mark.parametrize("seat", [1, 2, -2])
def test_a_move_out_of_turn_is_refused(seat):
    assert refusal(position("4C", "5C"), "5C", seat).reason is Reason.NOT_YOUR_TURN
