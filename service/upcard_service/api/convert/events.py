"""Events, as one viewer may see them."""

from collections.abc import Callable
from typing import Any, Final

from upcard.v1 import event_pb2
from upcard_engine.game import Dealt, Event, Outcome, Played
from upcard_service.api.convert.common import Fields, outcome_fields, time_fields
from upcard_service.api.convert.games import CONVERTERS
from upcard_service.tables import events
from upcard_service.tables.history import Numbered
from upcard_service.tables.model import Table

_KINDS: Final[dict[type[Event], Callable[[Any], Fields]]] = {
    events.SeatChanged: lambda e: {"seat_changed": {"seat": e.seat, "change": int(e.change)}},
    events.Started: lambda e: {"started": {"seat_count": e.seat_count}},
    events.TurnOpened: lambda e: {"turn_opened": {"seat": e.seat, "decision": e.decision}},
    events.Finished: lambda e: {"finished": {"outcome": outcome_fields(Outcome(*e))}},
    events.Cancelled: lambda e: {"cancelled": {}},
    events.RematchOpened: lambda e: {"rematch_opened": {"table_id": e.table_id}},
    Dealt: lambda e: {
        "dealt": {
            "seat": e.seat,
            "cards": e.cards,
            "count": e.size,
            "deal_number": e.deal_number,
            "face_up": e.face_up,
        }
    },
    Played: lambda e: {"played": {"seat": e.seat, "cards": e.cards, "count": len(e.cards)}},
    **{kind: to for game in CONVERTERS.values() for kind, to in game.events.items()},
}


def is_public(table: Table, event: Event) -> bool:
    return type(event) in events.TABLE_EVENTS or table.game.event_view(event, None) is event


def event_message(table: Table, numbered: Numbered, seat: int | None) -> event_pb2.Event:
    sequence, entry, event = numbered
    if type(event) not in events.TABLE_EVENTS:
        event = table.game.event_view(event, seat)
    fields = _KINDS[type(event)](event)
    if type(event) is events.TurnOpened and event.timed:
        fields["turn_opened"]["deadline"] = time_fields(entry.time + table.setup.turn_timeout)
    fields["time"], fields["cause"] = time_fields(entry.time), int(entry.cause)
    return event_pb2.Event(sequence=sequence, **fields)
