"""The state of a game of Hearts. Its parts are grouped by how often they change."""

from enum import StrEnum
from typing import Final, NamedTuple

from upcard_engine.cards import Cards
from upcard_engine.hearts.scoring import Sheet
from upcard_engine.hearts.tricks import History, Play
from upcard_engine.hearts.variant import PassDirection, Variant
from upcard_engine.shuffle import Deals


class Phase(StrEnum):
    PASSING = "passing"
    PLAYING = "playing"
    OVER = "over"


# make(Type, fields) is Type(*fields) at less than half the cost, for what every move creates.
make: Final = tuple.__new__


class Deal(NamedTuple):
    """All that stays the same while a deal's tricks are played."""

    variant: Variant
    source: Deals
    sheet: Sheet
    phase: Phase
    number: int
    dealer: int
    pass_direction: PassDirection
    # By seat, and empty until that seat has passed.
    passed: tuple[Cards, ...]
    # By seat, and empty until every seat has passed.
    received: tuple[Cards, ...]


class State(NamedTuple):
    deal: Deal
    history: History
    hands: tuple[Cards, ...]
    trick: tuple[Play, ...]
    hearts_broken: bool
    awaited: tuple[int, ...]
    # The cards that the awaited seat may play; empty unless tricks are being played.
    playable: Cards


def make_deal(
    variant: Variant, source: Deals, sheet: Sheet, phase: Phase, passed: tuple[Cards, ...]
) -> Deal:
    number = len(sheet.rows) + (phase is not Phase.OVER)
    direction = variant.pass_direction(number)
    received: tuple[Cards, ...] = ((),) * variant.seat_count
    if all(passed):
        offset = variant.pass_offset(direction)
        received = passed[-offset:] + passed[:-offset]
    dealer = (number - 2) % variant.seat_count
    return make(Deal, (variant, source, sheet, phase, number, dealer, direction, passed, received))
