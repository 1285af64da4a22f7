"""Hearts on the wire."""

from typing import Final

from upcard.v1.hearts_pb2 import HeartsView
from upcard_engine.cards import Cards
from upcard_engine.hearts import events
from upcard_engine.hearts.view import DealScore, PassDirection, Phase, Play, PrivateView, View
from upcard_service.api.convert.common import GameConverter
from upcard_service.api.wire.codecs import Codec
from upcard_service.api.wire.parts import Fields, Parts


class _ViewEncoder:
    def __init__(self, codec: Codec) -> None:
        parts = Parts(codec, HeartsView)
        self._deal = parts.cached(_deal)
        self._trick = parts.listed("trick", Play._asdict)
        self._last_trick = parts.listed("last_trick", Play._asdict)
        self._tricks_result = parts.cached(_tricks_result)
        self._seats = parts.listed("seats", lambda seat: seat._asdict())
        self._hand = parts.listed("hand")
        self._pass = parts.cached(lambda passed, received: {"passed": passed, "received": received})

    def public(self, view: View) -> bytes:
        last_plays, winner = view.last_trick or ((), None)
        deal = (view.phase, view.deal_number, view.dealer, view.pass_direction)
        return b"".join(
            (
                self._deal(*deal, view.scores, view.team_scores, view.sheet),
                self._trick(view.trick),
                self._last_trick(last_plays),
                self._tricks_result(winner, view.carried, view.hearts_broken),
                self._seats(view.seats),
            )
        )

    def private(self, view: PrivateView) -> bytes:
        hand, passed, received = view
        return self._hand(hand) + self._pass(passed, received)


def _deal(
    phase: Phase,
    number: int,
    dealer: int,
    direction: PassDirection,
    scores: tuple[int, ...],
    team_scores: tuple[int, ...],
    sheet: tuple[DealScore, ...],
) -> Fields:
    return {
        "phase": f"HEARTS_PHASE_{phase.name}",
        "deal_number": number,
        "dealer": dealer,
        "pass_direction": f"PASS_DIRECTION_{direction.name}",
        "scores": scores,
        "team_scores": team_scores,
        "score_sheet": [{"points": row.points, "moon_seat": row.moon} for row in sheet],
    }


def _tricks_result(winner: int | None, carried: Cards, hearts_broken: bool) -> Fields:
    return {"last_trick_winner": winner, "carried": carried, "hearts_broken": hearts_broken}


CONVERTER: Final = GameConverter(
    _ViewEncoder,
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
