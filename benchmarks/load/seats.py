"""A seat for each protocol: it reads every view, and knows its first legal move."""

import json
from collections.abc import Callable
from typing import Any, Final, NamedTuple

import msgspec

from benchmarks.errors import BenchmarkError
from benchmarks.load.http2 import GrpcConnection
from benchmarks.load.sockets import Poller
from benchmarks.load.websocket import WebSocket
from upcard.v1 import event_pb2, table_pb2
from upcard.v1 import table_service_pb2 as service_pb2

_MOVE_EVENTS: Final = ("played", "passed")


class Ticket(NamedTuple):
    """What it takes to sit down."""

    port: int
    table_id: str
    seat: int
    token: str


class Seat:
    def __init__(self, poller: Poller, ticket: Ticket) -> None:
        self.ticket = ticket
        self.on_view: Callable[[Seat], None] = lambda seat: None
        self.seated = False
        self.over = False
        self.moves_seen = 0
        # Views that followed a move. One view can follow several, if the server merges them.
        self.views = 0
        # The decision that this seat has yet to answer, or 0.
        self.pending = 0
        self._answered = 0
        self._view: Any = None
        self._connect(poller)

    def move(self) -> None:
        self._answered, self.pending = self.pending, 0
        self._send_move(self._answered, self._view)

    def _connect(self, poller: Poller) -> None:
        raise NotImplementedError

    def _send_move(self, decision: int, view: Any) -> None:
        raise NotImplementedError

    def _saw(self, view: Any, moves: int, decision: int, over: bool) -> None:
        self._view, self.seated, self.over = view, True, over
        self.pending = decision if decision > self._answered else 0
        if moves:
            self.moves_seen += moves
            self.views += 1
        self.on_view(self)

    def _ended(self, why: str) -> None:
        if not self.over:
            raise BenchmarkError(f"a seat lost its stream before the game's end: {why}")


class GrpcSeat(Seat):
    """Watches and moves on one ``Play`` stream."""

    def _connect(self, poller: Poller) -> None:
        port, table_id, _, token = self.ticket
        self._connection = GrpcConnection(poller, port, token)
        opening = service_pb2.PlayRequest(open={"table_id": table_id}).SerializeToString()
        self._stream = self._connection.call(
            "Play", opening, self._on_response, self._ended, more_to_send=True
        )

    def _on_response(self, message: bytes) -> None:
        response = service_pb2.PlayResponse.FromString(message)
        if response.HasField("refusal"):
            raise BenchmarkError(f"a move was refused: {response.refusal.message}")
        self._on_update(response.update)

    def _on_update(self, update: event_pb2.Update) -> None:
        if not update.HasField("table"):
            # Moves that come without a view stay uncounted, which fails the run.
            return
        table = update.table
        if table.my_seat != self.ticket.seat or not table.HasField("hearts"):
            raise BenchmarkError("a seat got a view that is not its own")
        moves = 0
        for event in update.events:
            moves += event.WhichOneof("kind") in _MOVE_EVENTS
        self._saw(table, moves, table.decision, table.state == table_pb2.TABLE_STATE_FINISHED)

    def _send_move(self, decision: int, view: table_pb2.Table) -> None:
        request = service_pb2.PlayRequest()
        _fill_move(request.act, decision, view)
        self._connection.send(self._stream, request.SerializeToString())


class UnarySeat(GrpcSeat):
    """Watches with ``WatchTable``, and moves with ``ApplyAction``."""

    def _connect(self, poller: Poller) -> None:
        port, table_id, _, token = self.ticket
        self._connection = GrpcConnection(poller, port, token)
        self._connection.call(
            "WatchTable",
            service_pb2.WatchTableRequest(table_id=table_id).SerializeToString(),
            lambda message: self._on_update(event_pb2.Update.FromString(message)),
            self._ended,
        )

    def _send_move(self, decision: int, view: table_pb2.Table) -> None:
        request = service_pb2.ApplyActionRequest(table_id=self.ticket.table_id)
        _fill_move(request, decision, view)
        self._connection.call("ApplyAction", request.SerializeToString(), lambda reply: None)


def _fill_move(request: Any, decision: int, view: table_pb2.Table) -> None:
    legal = view.legal_actions[0]
    request.decision = decision
    request.action.verb = legal.verb
    request.action.cards.extend(legal.cards[: legal.min_cards])


# The JSON decoders below check all of the text, but build only what a seat needs.
class _Legal(msgspec.Struct, rename="camel"):
    verb: str
    cards: list[str]
    min_cards: int


class _Table(msgspec.Struct, rename="camel"):
    my_seat: int
    state: str
    decision: int
    legal_actions: list[_Legal]
    hearts: msgspec.Raw


class _Update(msgspec.Struct):
    events: list[dict[str, msgspec.Raw]] = []
    table: _Table | None = None


class _Response(msgspec.Struct):
    update: _Update | None = None


_decode_response: Final = msgspec.json.Decoder(_Response).decode


class JsonSeat(Seat):
    """``Play`` over a WebSocket, in JSON."""

    def _connect(self, poller: Poller) -> None:
        port, table_id, _, token = self.ticket
        opening = json.dumps({"open": {"token": token}}).encode()
        path = f"/v1/tables/{table_id}:play"
        self._socket = WebSocket(poller, port, path, opening, self._on_text, self._ended)

    def _on_text(self, text: bytes) -> None:
        update = _decode_response(text).update
        if update is None:
            raise BenchmarkError(f"a request was refused: {text[:300]!r}")
        if table := update.table:
            if table.my_seat != self.ticket.seat:
                raise BenchmarkError("a seat got a view that is not its own")
            moves = sum(not event.keys().isdisjoint(_MOVE_EVENTS) for event in update.events)
            self._saw(table, moves, table.decision, table.state == "TABLE_STATE_FINISHED")

    def _send_move(self, decision: int, view: _Table) -> None:
        legal = view.legal_actions[0]
        action = {"verb": legal.verb, "cards": legal.cards[: legal.min_cards]}
        self._socket.send(msgspec.json.encode({"act": {"decision": decision, "action": action}}))


# Any other field would be a secret that the player view let through.
class _PeerGame(msgspec.Struct, rename="camel", forbid_unknown_fields=True):
    hand: list[int]
    trick: list[int]
    scores: list[int]
    turn: int
    deals_left: int


class _PeerState(msgspec.Struct):
    game: _PeerGame = msgspec.field(name="G")
    moves: int = msgspec.field(name="_stateID")


_PEER_EVENT: Final = b"42/tricks,"
_decode_peer_update: Final = msgspec.json.Decoder(tuple[str, str, _PeerState, msgspec.Raw]).decode


class PeerSeat(Seat):
    """boardgame.io's protocol: Socket.IO, straight over a WebSocket with no polling."""

    def _connect(self, poller: Poller) -> None:
        path = "/socket.io/?EIO=4&transport=websocket"
        self._socket = WebSocket(
            poller, self.ticket.port, path, b"40/tricks,", self._on_text, self._ended
        )

    def _emit(self, *arguments: object) -> None:
        self._socket.send(_PEER_EVENT + msgspec.json.encode(arguments))

    def _on_text(self, text: bytes) -> None:
        body = text[len(_PEER_EVENT) :]
        if body.startswith(b'["update"'):
            self._on_state(_decode_peer_update(body)[2])
        elif body.startswith(b'["sync"'):
            self._on_state(msgspec.convert(json.loads(body)[2]["state"], _PeerState))
        elif text.startswith(b"40"):
            _, match_id, seat, credentials = self.ticket
            self._emit("sync", match_id, str(seat), credentials, 4)
        elif text == b"2":
            self._socket.send(b"3")

    def _on_state(self, state: _PeerState) -> None:
        game = state.game
        decision = state.moves + 1 if game.deals_left and game.turn == self.ticket.seat else 0
        self._saw(game, state.moves - self.moves_seen, decision, not game.deals_left)

    def _send_move(self, decision: int, view: _PeerGame) -> None:
        _, match_id, seat, credentials = self.ticket
        following = [card for card in view.hand if view.trick and card // 13 == view.trick[0] // 13]
        payload = {
            "type": "play",
            "args": (following or view.hand)[:1],
            "playerID": str(seat),
            "credentials": credentials,
        }
        move = {"type": "MAKE_MOVE", "payload": payload}
        self._emit("update", move, decision - 1, match_id, str(seat))
