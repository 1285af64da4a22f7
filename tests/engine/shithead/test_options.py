"""Every option changes a position, and impossible values are refused by name."""

import dataclasses
from itertools import combinations

import pytest

from tests.engine.shithead.positions import after, deals, playable, position, reloaded, turn, verbs
from upcard_engine.options import RulesError
from upcard_engine.shithead import SHITHEAD

RANK_OPTIONS = [option.name for option in SHITHEAD.options if option.kind == "rank"]


def at(*seats, **details):
    return lambda **option: position(*seats, **details, **option)


def two_seats_dealt(**option):
    return SHITHEAD.start(SHITHEAD.rules(**option), deals(2)).state


def stock_size(state):
    return SHITHEAD.view(state, None).stock_size


def ends_after(text):
    return lambda state: SHITHEAD.outcome(after(state, text)) is not None


def turn_after(text):
    return lambda state: turn(after(state, text))


def cards_to_name(state):
    return SHITHEAD.legal_actions(state, 0)[0].min_cards


# The changed value, a position, what to look at, and that by default and with the change.
CHANGES = {
    "jokers": (0, two_seats_dealt, stock_size, 36, 34),
    "stalemate_moves": (20, at("4C 5C", idle=19), ends_after("4C"), False, True),
    "ten": ("TEN_ALWAYS", at("TC AC", pile="KC"), playable, "AC", "TC AC"),
    "four_as_ten": (False, at("4C 4D 4H 4S", pile="8C"), verbs, {"play"}, {"pick_up"}),
    "four_in_a_row": (True, at("4S 5C", pile="4C 4D 4H"), turn_after("4S"), 1, 0),
    "voluntary_pick_up": (True, at("AC", pile="KC"), verbs, {"play"}, {"play", "pick_up"}),
    "face_up_pick_up": (True, at("/ 4C 5C", pile="KC"), cards_to_name, 0, 1),
    "transparent_rank": ("8", at("8C 9C", pile="KC"), playable, "9C", "8C"),
    "lower_rank": ("", at("4C 8C", pile="7C"), playable, "4C", "8C"),
    "skip_rank": ("8", at("8C AC", "4C", "5C", "6C"), turn_after("8C"), 1, 2),
    "reverse_rank": ("8", at("8C AC", "4C", "5C", "6C"), turn_after("8C"), 1, 3),
    "first_out_ends": (True, at("4C", "5C", "6C"), ends_after("4C"), False, True),
}


@pytest.mark.parametrize("name", [option.name for option in SHITHEAD.options])
def test_each_option_changes_a_position_also_after_saving_and_loading(name):
    value, make, look, by_default, changed = CHANGES[name]
    for state, expected in ((make(), by_default), (make(**{name: value}), changed)):
        assert look(state) == look(reloaded(state)) == expected


def test_the_presets():
    standard = dataclasses.asdict(SHITHEAD.rules("standard"))
    assert standard == {
        "jokers": 2,
        "stalemate_moves": 300,
        "ten": "TEN_BY_RANK",
        "four_as_ten": True,
        "four_in_a_row": False,
        "voluntary_pick_up": False,
        "face_up_pick_up": False,
        "transparent_rank": "9",
        "lower_rank": "7",
        "skip_rank": "",
        "reverse_rank": "",
        "first_out_ends": False,
    }
    assert dataclasses.asdict(SHITHEAD.rules("classic")) == standard | {
        "jokers": 0,
        "ten": "TEN_ALWAYS",
        "four_as_ten": False,
        "four_in_a_row": True,
        "voluntary_pick_up": True,
        "face_up_pick_up": True,
        "transparent_rank": "",
        "lower_rank": "",
    }


@pytest.mark.parametrize(("first", "second"), list(combinations(RANK_OPTIONS, 2)))
def test_two_powers_cannot_share_a_rank(first, second):
    with pytest.raises(RulesError, match="both Q") as caught:
        SHITHEAD.rules(**{first: "Q", second: "q"})
    assert caught.value.options == (first, second)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[(name, rank) for name in RANK_OPTIONS for rank in ("2", "T", "10", "X", "8C", "34")],
        ("jokers", -1),
        ("jokers", 5),
        ("stalemate_moves", 19),
        ("stalemate_moves", 1001),
        ("ten", "sometimes"),
    ],
)
def test_a_value_out_of_range_is_refused_by_name(name, value):
    with pytest.raises(RulesError, match=f"{name} must be") as caught:
        SHITHEAD.rules(**{name: value})
    assert caught.value.options == (name,)
