"""What one seat, or a spectator, may know."""

from functools import cache
from typing import Final, NamedTuple, TypeAlias

from upcard_engine.cards import Cards
from upcard_engine.hearts.legality import hand_of
from upcard_engine.hearts.rules import Rules
from upcard_engine.hearts.scoring import DealScore
from upcard_engine.hearts.state import Phase, State, make
from upcard_engine.hearts.tricks import Play, Trick
from upcard_engine.hearts.variant import PassDirection

__all__ = ["DealScore", "PassDirection", "Phase", "Play", "SeatView", "Trick", "View", "view"]


class SeatView(NamedTuple):
    """What everyone knows of a seat. ``deal_points`` is what its tricks hold, moon or not."""

    hand_size: int
    tricks_won: int
    deal_points: int


# Few of these exist, and finding one is quicker than making it.
_seat_view: Final = cache(SeatView)


class View(NamedTuple):
    rules: Rules
    seat: int | None
    phase: Phase
    deal_number: int
    dealer: int
    pass_direction: PassDirection
    hand: Cards
    passed: Cards
    received: Cards
    trick: tuple[Play, ...]
    last_trick: Trick | None
    carried: Cards
    hearts_broken: bool
    seats: tuple[SeatView, ...]
    scores: tuple[int, ...]
    team_scores: tuple[int, ...]
    sheet: tuple[DealScore, ...]
    # This deal's full tricks, which anyone at the table may remember.
    tricks: tuple[Trick, ...]


# The hand, the cards passed and the cards received.
PrivateView: TypeAlias = tuple[Cards, Cards, Cards]


def private_view(state: State, seat: int | None) -> PrivateView:
    if seat is None:
        return (), (), ()
    deal = state.deal
    return hand_of(state, seat), deal.passed[seat], deal.received[seat]


def view(state: State, seat: int | None) -> View:
    deal, history = state.deal, state.history
    hand, passed, received = private_view(state, seat)
    fields = (
        deal.variant.rules,
        seat,
        deal.phase,
        deal.number,
        deal.dealer,
        deal.pass_direction,
        hand,
        passed,
        received,
        state.trick,
        history.last_trick,
        history.carried,
        state.hearts_broken,
        tuple(map(_seat_view, map(len, state.hands), history.tricks_won, history.points)),
        deal.sheet.totals,
        deal.sheet.team_totals,
        deal.sheet.rows,
        history.tricks,
    )
    return make(View, fields)
