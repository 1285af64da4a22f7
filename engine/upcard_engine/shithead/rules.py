"""The options and presets of Shithead, its pack and its seat counts."""

import dataclasses
from enum import StrEnum
from itertools import combinations
from typing import Final

from upcard_engine.cards import JOKERS, STANDARD_PACK, Cards
from upcard_engine.options import RulesError, check_options, option

SEAT_COUNTS: Final = (2, 3, 4, 5)
DEFAULT_SEAT_COUNT: Final = 4

# The 2, the 10 and the joker have their own powers, so no option may name them.
_FREE_RANKS: Final = ("", *"3456789JQKA")
_RANK_OPTIONS: Final = ("transparent_rank", "lower_rank", "skip_rank", "reverse_rank")


class Ten(StrEnum):
    BY_RANK = "TEN_BY_RANK"
    ALWAYS = "TEN_ALWAYS"
    EXCEPT_ON_LOWER = "TEN_EXCEPT_ON_LOWER"


def _rank_option(default: str, description: str) -> str:
    return option(default, description, house_rule=True, choices=_FREE_RANKS)


@dataclasses.dataclass(frozen=True, kw_only=True)
class Rules:
    jokers: int = option(2, "The number of jokers in the pack.", bounds=(0, 4))
    stalemate_moves: int = option(
        300, "The game ends after this many moves in a row without progress.", bounds=(20, 1000)
    )
    ten: Ten = option(
        Ten.BY_RANK,
        "A 10 may be played where its rank fits, always, or on anything but the lower rank.",
        house_rule=True,
    )
    four_as_ten: bool = option(
        True, "Four alike from the hand may be played wherever a 10 may.", house_rule=True
    )
    four_in_a_row: bool = option(
        False, "The pile also burns when its top four cards are of one rank.", house_rule=True
    )
    voluntary_pick_up: bool = option(
        False, "The pile may be picked up even when another move is possible.", house_rule=True
    )
    face_up_pick_up: bool = option(
        False,
        "A player who is down to the face-up cards takes one of them along when picking up.",
        house_rule=True,
    )
    transparent_rank: str = _rank_option(
        "9", "The rank that always fits and leaves the card beneath it in force, as jokers do."
    )
    lower_rank: str = _rank_option("7", "The rank that an equal or lower card must follow.")
    skip_rank: str = _rank_option("", "Each card of this rank skips one player.")
    reverse_rank: str = _rank_option("", "Each card of this rank turns the direction of play.")
    first_out_ends: bool = option(
        False,
        "The game ends when the first player is out; the others rank by fewest cards.",
        house_rule=True,
    )

    def __post_init__(self) -> None:
        check_options(self)
        for first, second in combinations(_RANK_OPTIONS, 2):
            rank = getattr(self, first)
            if rank and rank == getattr(self, second):
                message = f"{first} and {second} are both {rank}: change one, or make it empty"
                raise RulesError(message, first, second)


PRESETS: Final = {
    "standard": Rules(),
    "classic": Rules(
        jokers=0,
        ten=Ten.ALWAYS,
        four_as_ten=False,
        four_in_a_row=True,
        voluntary_pick_up=True,
        face_up_pick_up=True,
        transparent_rank="",
        lower_rank="",
    ),
}


def check_seat_count(rules: Rules, seat_count: int) -> None:
    if seat_count not in SEAT_COUNTS:
        allowed = f"from {SEAT_COUNTS[0]} to {SEAT_COUNTS[-1]}"
        raise RulesError(f"seat_count must be {allowed}, not {seat_count}", "seat_count")


def pack(rules: Rules, seat_count: int) -> Cards:
    """The cards before shuffling."""
    check_seat_count(rules, seat_count)
    return STANDARD_PACK + (JOKERS * 2)[: rules.jokers]
