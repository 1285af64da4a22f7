"""Shithead on the wire."""

from functools import lru_cache
from typing import Final

from upcard.v1.shithead_pb2 import ShitheadSeat, ShitheadView
from upcard_engine.shithead import events
from upcard_engine.shithead.view import SeatView, View
from upcard_service.api.convert.common import CACHED_PARTS, GameConverter
from upcard_service.api.wire.codecs import Codec


def _public(codec: Codec, view: View) -> bytes:
    seats = codec.repeated(ShitheadView, "seats", [_seat(codec, seat) for seat in view.seats])
    return seats + codec.part(
        ShitheadView,
        phase=f"SHITHEAD_PHASE_{view.phase.name}",
        pile=view.pile,
        effective_top=view.effective_top,
        must_play_lower=view.must_play_lower,
        direction=view.direction,
        stock_size=view.stock_size,
        burned_count=view.burned_count,
    )


def _private(codec: Codec, view: View) -> bytes:
    zone = None if view.active_zone is None else f"ZONE_{view.active_zone.name}"
    return codec.part(ShitheadView, hand=view.hand, active_zone=zone)


@lru_cache(CACHED_PARTS)
def _seat(codec: Codec, seat: SeatView) -> bytes:
    return codec.write(
        ShitheadSeat(
            hand_size=seat.hand_size,
            face_up=seat.face_up,
            face_down_slots=seat.face_down_slots,
            place=seat.place,
        )
    )


CONVERTER: Final = GameConverter(
    ShitheadView,
    _public,
    _private,
    {
        events.Arranged: lambda e: {"arranged": {"seat": e.seat, "face_up": e.face_up}},
        events.Drew: lambda e: {"drew": {"seat": e.seat, "cards": e.cards, "count": e.size}},
        events.Flipped: lambda e: {
            "flipped": {"seat": e.seat, "slot": e.slot, "card": e.card, "fits": e.fits}
        },
        events.PickedUp: lambda e: {
            "picked_up": {"seat": e.seat, "cards": e.cards, "count": len(e.cards)}
        },
        events.Burned: lambda e: {"burned": {"seat": e.seat, "count": e.size}},
        events.WentOut: lambda e: {"went_out": {"seat": e.seat, "place": e.place}},
        events.Skipped: lambda e: {"skipped": {"seat": e.seat}},
        events.Reversed: lambda e: {"direction_reversed": {"direction": e.direction}},
    },
)
