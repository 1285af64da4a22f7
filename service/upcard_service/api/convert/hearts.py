"""Hearts on the wire."""

from functools import lru_cache
from typing import Final

from upcard.v1.hearts_pb2 import HeartsSeat, HeartsView
from upcard_engine.cards import Cards
from upcard_engine.hearts import events
from upcard_engine.hearts.view import DealScore, PassDirection, Phase, Play, SeatView, Trick, View
from upcard_service.api.convert.common import CACHED_PARTS, Fields, GameConverter
from upcard_service.api.wire.codecs import Codec


def _public(codec: Codec, view: View) -> bytes:
    return b"".join(
        (
            _deal(codec, view.phase, view.deal_number, view.dealer, view.pass_direction),
            _trick(codec, view.trick),
            _history(codec, view.last_trick, view.carried, view.hearts_broken),
            codec.repeated(HeartsView, "seats", [_seat(codec, seat) for seat in view.seats]),
            _scores(codec, view.scores, view.team_scores, view.sheet),
        )
    )


def _private(codec: Codec, view: View) -> bytes:
    return _cards(codec, view.hand, view.passed, view.received)


@lru_cache(CACHED_PARTS)
def _deal(codec: Codec, phase: Phase, number: int, dealer: int, direction: PassDirection) -> bytes:
    return codec.part(
        HeartsView,
        phase=f"HEARTS_PHASE_{phase.name}",
        deal_number=number,
        dealer=dealer,
        pass_direction=f"PASS_DIRECTION_{direction.name}",
    )


def _plays(plays: tuple[Play, ...]) -> list[Fields]:
    return [{"seat": seat, "card": card} for seat, card in plays]


def _trick(codec: Codec, trick: tuple[Play, ...]) -> bytes:
    return codec.part(HeartsView, trick=_plays(trick))


@lru_cache(CACHED_PARTS)
def _history(codec: Codec, last: Trick | None, carried: Cards, hearts_broken: bool) -> bytes:
    return codec.part(
        HeartsView,
        last_trick=_plays(last.plays) if last else (),
        last_trick_winner=last.winner if last else None,
        carried=carried,
        hearts_broken=hearts_broken,
    )


@lru_cache(CACHED_PARTS)
def _seat(codec: Codec, seat: SeatView) -> bytes:
    return codec.write(
        HeartsSeat(
            hand_size=seat.hand_size, tricks_won=seat.tricks_won, deal_points=seat.deal_points
        )
    )


@lru_cache(CACHED_PARTS)
def _scores(
    codec: Codec, scores: tuple[int, ...], teams: tuple[int, ...], sheet: tuple[DealScore, ...]
) -> bytes:
    rows = [{"points": row.points, "moon_seat": row.moon} for row in sheet]
    return codec.part(HeartsView, scores=scores, team_scores=teams, score_sheet=rows)


@lru_cache(CACHED_PARTS)
def _cards(codec: Codec, hand: Cards, passed: Cards, received: Cards) -> bytes:
    return codec.part(HeartsView, hand=hand, passed=passed, received=received)


CONVERTER: Final = GameConverter(
    HeartsView,
    _public,
    _private,
    {
        events.Passed: lambda e: {
            "passed": {"seat": e.seat, "cards": e.cards, "count": e.size, "to_seat": e.to_seat}
        },
        events.Received: lambda e: {
            "received": {
                "seat": e.seat,
                "cards": e.cards,
                "count": e.size,
                "from_seat": e.from_seat,
            }
        },
        events.TrickWon: lambda e: {
            "trick_won": {"seat": e.seat, "cards": e.cards, "points": e.points}
        },
        events.TrickCarried: lambda e: {"trick_carried": {"leader": e.leader, "cards": e.cards}},
        events.DealScored: lambda e: {
            "deal_scored": {
                "deal_number": e.deal_number,
                "points": e.points,
                "totals": e.totals,
                "moon_seat": e.moon,
            }
        },
    },
)
