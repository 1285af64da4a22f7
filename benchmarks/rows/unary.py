"""Unary ``ApplyAction``, against a ``grpc.aio`` call that does nothing."""

from collections import deque
from functools import partial
from itertools import count
from typing import Final, NamedTuple

from benchmarks import lobby
from benchmarks.contenders import Contender
from benchmarks.errors import BenchmarkError
from benchmarks.lab import Lab, Rows, Series, committing, expect, record
from benchmarks.load.http2 import GrpcConnection
from benchmarks.load.seats import Ticket, UnarySeat
from benchmarks.load.sockets import Poller
from benchmarks.servers import EmptyGrpc, Redis, Server, Upcard
from upcard.v1 import event_pb2, table_service_pb2
from upcard_engine.actions import Action
from upcard_engine.hearts import HEARTS
from upcard_engine.shuffle import Deals

# The row with watchers is the slowest, and has no target.
_MOST_WATCHED_DEALS: Final = 2


class _Game(NamedTuple):
    tickets: list[Ticket]
    # Each move's seat and request.
    calls: list[tuple[int, bytes]]


def _scripted_game(server: Upcard, number: int, deals: int) -> _Game:
    """With no watch, a seat cannot see its turn come: the moves are worked out from the seed."""
    seed = lobby.seed_of(number)
    tickets = lobby.upcard_table(
        server, lobby.hearts_of(deals) | {"test_deal": {"seed": seed.hex()}}
    )
    rules = HEARTS.rules(**lobby.hearts_of(deals)["rules"]["hearts"])
    state = HEARTS.start(rules, Deals(seed, ("",) * lobby.SEATS)).state
    decisions, calls = [0] * lobby.SEATS, []
    while awaited := HEARTS.awaited(state):
        seat = awaited[0]
        verb, cards, size, _, _ = HEARTS.legal_actions(state, seat)[0]
        state = HEARTS.apply(state, seat, Action(verb, cards[:size])).state
        decisions[seat] += 1
        request = table_service_pb2.ApplyActionRequest(
            table_id=tickets[0].table_id,
            decision=decisions[seat],
            action={"verb": f"VERB_{verb.name}", "cards": cards[:size]},
        )
        calls.append((seat, request.SerializeToString()))
    return _Game(tickets, calls)


def _call(lab: Lab, server: Server, games: list[_Game], counts: bool) -> dict[str, float]:
    """Each table makes its next call when the last is answered."""
    left = moves = sum(len(game.calls) for game in games)
    has_views = isinstance(server, Upcard)

    def send_next(seats: list[GrpcConnection], calls: deque[tuple[int, bytes]]) -> None:
        if calls:
            seat, request = calls.popleft()
            seats[seat].call("ApplyAction", request, partial(on_reply, seats, calls))

    def on_reply(seats: list[GrpcConnection], calls: deque[tuple[int, bytes]], data: bytes) -> None:
        nonlocal left
        reply = event_pb2.Update.FromString(data)
        if has_views and not (reply.events and reply.table.HasField("hearts")):
            raise BenchmarkError("a move was answered without its events or a view")
        left -= 1
        send_next(seats, calls)

    port = server.ports["grpc_port"]
    with Poller() as poller, committing([server], moves):
        tables = [[GrpcConnection(poller, port, one.token) for one in g.tickets] for g in games]
        with lab.meter([server], counts) as cost:
            for seats, game in zip(tables, games, strict=True):
                send_next(seats, deque(game.calls))
            poller.run_until_none(lambda: left, "unary calls")
    return cost.per_move(moves)


def measure(lab: Lab, rows: list[str]) -> Rows:
    series: Series = {}
    size = lab.size
    # No deal comes twice, or the server would find its views in a cache.
    seeds = count()
    with EmptyGrpc() as empty, Redis() as store, Upcard(store, "--allow-test-deals") as server:
        watched = Contender("unary-watched", UnarySeat, [server])
        games = [_scripted_game(server, next(seeds), 1) for _ in range(size.tables)]
        _call(lab, empty, games, counts=False)
        _call(lab, server, games, counts=False)
        for _ in range(size.rounds):
            games = [_scripted_game(server, next(seeds), size.deals) for _ in range(size.tables)]
            expect("moves scripted", len(games[0].calls), lobby.hearts_moves(size.deals))
            record(series, "empty", _call(lab, empty, games, counts=True))
            if "unary" in rows:
                record(series, "unary", _call(lab, server, games, counts=True))
            if watched.name in rows:
                deals = min(size.deals, _MOST_WATCHED_DEALS)
                record(series, watched.name, watched.play_games(lab, deals))
    yield dict.fromkeys(rows, series)
