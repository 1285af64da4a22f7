"""A change as an Update. What its viewers have in common is encoded once for all of them."""

from functools import cache
from typing import NamedTuple

from upcard.v1.event_pb2 import Update
from upcard_service.api.convert.common import cursor_of
from upcard_service.api.convert.events import event_message, is_public
from upcard_service.api.convert.tables import Public, public_parts, table_parts
from upcard_service.api.wire.codecs import Codec
from upcard_service.tables.events import Change
from upcard_service.tables.history import end_of, numbered


class _Shared(NamedTuple):
    cursor: bytes
    # None if viewers see different events.
    events: bytes | None
    # None while a watch catches up: the table is ahead of these events.
    public: Public | None


def update_parts(codec: Codec, change: Change, player_id: str, reset: bool = False) -> bytes:
    table = change.table
    seat = table.viewer_seat(player_id)
    shared: _Shared | None = change.rendered.get(codec)
    if shared is None:
        shared = change.rendered[codec] = _shared(codec, change)
    cursor, events, public = shared
    parts = (_events(codec, change, seat) if events is None else events) + cursor
    if public:
        parts += codec.nested(Update, "table", table_parts(codec, table, public, seat))
    return parts + _reset(codec, reset)


def _shared(codec: Codec, change: Change) -> _Shared:
    table, end = change.table, end_of(change)
    same_for_all = all(is_public(table, each) for entry in change.entries for each in entry.events)
    return _Shared(
        codec.part(Update, cursor=cursor_of(end)),
        _events(codec, change, None) if same_for_all else None,
        public_parts(codec, table) if end.version == table.version else None,
    )


def _events(codec: Codec, change: Change, seat: int | None) -> bytes:
    messages = [event_message(change.table, each, seat) for each in numbered(change.entries)]
    return codec.repeated(Update, "events", map(codec.write, messages))


@cache
def _reset(codec: Codec, reset: bool) -> bytes:
    return codec.part(Update, reset=reset)
