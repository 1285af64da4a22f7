"""The stored form of a state. Stored tables hold it, so it may gain parts but never change one."""

from functools import lru_cache
from typing import Any, Final

from upcard_engine.hearts.play import before_play, turn_of
from upcard_engine.hearts.rules import Rules
from upcard_engine.hearts.scoring import parse_sheet
from upcard_engine.hearts.state import Phase, State, make_deal
from upcard_engine.hearts.tricks import History, Play, card_of, parse_trick, taken_cards, trick_text
from upcard_engine.hearts.variant import Variant, variant_of
from upcard_engine.shuffle import Deals

# A table that moves between replicas is loaded again and again with the same sheet and tricks.
_sheet: Final = lru_cache(maxsize=4096)(parse_sheet)
_trick: Final = lru_cache(maxsize=4096)(parse_trick)


def save(state: State) -> object:
    deal, history = state.deal, state.history
    earlier = history.last_trick
    last_of_previous_deal = ""
    if earlier and not history.tricks:
        plays, winner = earlier
        last_of_previous_deal = trick_text(plays[0].seat, winner, map(card_of, plays))
    return (
        deal.sheet.text,
        deal.passed,
        state.hands,
        history.text,
        state.trick,
        last_of_previous_deal,
        state.awaited,
    )


def load(rules: Rules, deals: Deals, saved: Any) -> State:
    sheet_text, saved_passes, saved_hands, tricks_text, saved_trick, earlier, awaited = saved
    variant = variant_of(rules, deals.seat_count)
    passed, hands = tuple(map(tuple, saved_passes)), tuple(map(tuple, saved_hands))
    trick = tuple([Play(seat, card) for seat, card in saved_trick])
    sheet = _sheet(variant, sheet_text)

    if not awaited:
        phase = Phase.OVER
    elif len(awaited) > 1 or any(passed) != all(passed):
        phase = Phase.PASSING
    else:
        phase = Phase.PLAYING
    deal = make_deal(variant, deals, sheet, phase, passed)

    history, broken = _history(variant, tricks_text, earlier, phase is Phase.OVER)
    if phase is Phase.PASSING:
        return before_play(deal, history, hands)

    broken = broken or not variant.breaks_hearts.isdisjoint(map(card_of, trick))
    if phase is Phase.OVER:
        return State(deal, history, hands, trick, broken, (), ())
    return turn_of(awaited[0], deal, history, hands, trick, broken)


@lru_cache(maxsize=4096)
def _history(variant: Variant, text: str, earlier: str, over: bool) -> tuple[History, bool]:
    """A deal's full tricks, and whether they broke hearts."""
    tricks = tuple(map(_trick, text.split()))
    taken, carried = taken_cards(variant, tricks)
    last_trick = tricks[-1] if tricks else _trick(earlier) if earlier else None
    winners = [each.winner for each in tricks]
    tricks_won = tuple(map(winners.count, range(variant.seat_count)))
    points = [sum(map(variant.points.__getitem__, cards)) for cards in taken]
    if over and winners[-1] is not None:
        points[winners[-1]] += variant.last_trick_points
    broken = not all(map(variant.breaks_hearts.isdisjoint, (*taken, carried)))
    return History(tricks, last_trick, carried, tricks_won, tuple(points), text), broken
