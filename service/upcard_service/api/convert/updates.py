"""A change as an Update. What its viewers have in common is encoded once for all of them."""

from functools import cache

from msgspec import Struct

from upcard.v1.event_pb2 import Update
from upcard_service.api.convert.common import cursor_of
from upcard_service.api.convert.events import event_encoder
from upcard_service.api.convert.tables import Public, Viewer, table_encoder
from upcard_service.api.wire.codecs import Codec
from upcard_service.api.wire.parts import Parts
from upcard_service.tables.events import Change
from upcard_service.tables.model import Position


class _Shared(Struct):
    cursor: bytes
    # Empty unless every viewer sees the same events.
    events: bytes
    # None while a watch catches up: the table is ahead of these events.
    public: Public | None


class UpdateEncoder:
    def __init__(self, codec: Codec) -> None:
        self._tables = table_encoder(codec)
        self._event = event_encoder(codec).parts
        self._item = codec.item_maker(Update, "events")
        self._list = codec.joiner(Update, "events")
        self._cursor = codec.plain_text(Update, "cursor")
        self._table = codec.nester(Update, "table")
        self._reset = Parts(codec, Update).field("reset")

    def parts(self, change: Change, viewer: Viewer, reset: bool = False) -> bytes:
        seat = change.table.viewer_seat(viewer.player_id)
        shared: _Shared | None = change.rendered.get(self)
        if shared is None:
            shared = change.rendered[self] = self._shared(change)
        parts = (shared.events or self._events(change, seat)) + shared.cursor + self._reset(reset)
        if shared.public:
            return parts + self._table(self._tables.parts(shared.public, seat, viewer))
        return parts

    def heartbeat(self, position: Position) -> bytes:
        return self._list(()) + self._cursor(cursor_of(position)) + self._reset(False)

    def _shared(self, change: Change) -> _Shared:
        table = change.table
        event_view, same_for_all = table.game.event_view, True
        for entry in change.entries:
            for event in entry.events:
                same_for_all &= event_view(event, None) is event
        return _Shared(
            self._cursor(cursor_of(change.end)),
            self._events(change, None) if same_for_all else b"",
            self._tables.public(table) if change.end.version == table.version else None,
        )

    def _events(self, change: Change, seat: int | None) -> bytes:
        table, item, event_parts = change.table, self._item, self._event
        return self._list(
            [
                item(event_parts(table, sequence, entry, event, seat))
                for entry in change.entries
                for sequence, event in enumerate(entry.events, entry.first_sequence)
            ]
        )


@cache
def update_encoder(codec: Codec) -> UpdateEncoder:
    return UpdateEncoder(codec)
