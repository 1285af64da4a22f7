"""The server's memory for an idle watcher, and Redis's for a finished game."""

import resource
import time

from benchmarks import lobby
from benchmarks.contenders import Contender
from benchmarks.errors import BenchmarkError
from benchmarks.lab import Lab, Rows, Series, expect, record
from benchmarks.load import play
from benchmarks.load.seats import GrpcSeat, JsonSeat, Ticket
from benchmarks.load.sockets import Poller
from benchmarks.servers import Redis, Upcard


def measure_watchers(lab: Lab, rows: list[str]) -> Rows:
    series: Series = {}
    needed = lab.size.watchers + 500
    if (most := resource.getrlimit(resource.RLIMIT_NOFILE)[0]) < needed:
        raise BenchmarkError(f"the watchers need {needed} open files, but `ulimit -n` is {most}")
    request = {"rules": {"hearts": {}}, **lobby.PATIENT}
    with Redis() as store:
        with Upcard(store) as server:
            count = lab.size.watchers // lobby.SEATS
            first, *tables = (lobby.upcard_table(server, request) for _ in range(count + 1))
        for _ in range(lab.size.rounds):
            for name, seat in (("grpc", GrpcSeat), ("websocket", JsonSeat)):
                # A used process would take the watchers' memory from what it has freed.
                with Upcard(store) as server:
                    watchers = Contender(name, seat, [server])
                    record(series, name, _idle(lab, server, watchers, first, tables))
    yield {"watchers": series}


def _idle(
    lab: Lab, server: Upcard, watchers: Contender, first: list[Ticket], tables: list[list[Ticket]]
) -> dict[str, float]:
    count = len(tables) * lobby.SEATS
    with Poller() as poller:
        # What the first stream loads is no watcher's own memory.
        play.sit_down(poller, watchers.seat, watchers.seated([first]))
        before = server.resident_bytes()
        play.sit_down(poller, watchers.seat, watchers.seated(tables))
        with lab.meter([server]) as cost:
            end = time.monotonic() + lab.size.idle_seconds
            while (left := end - time.monotonic()) > 0:
                poller.poll(left)
        after = server.resident_bytes()
        expect("open streams", server.metric("upcard_open_streams"), count + lobby.SEATS)
    return {
        "kb": (after - before) / count / 1000,
        "base_mb": before / 1e6,
        "server_us_per_second": cost.server / cost.wall / count * 1e6,
        "redis_us_per_second": cost.redis / cost.wall / count * 1e6,
        "watchers": count,
    }


def measure_storage(lab: Lab, rows: list[str]) -> Rows:
    series: Series = {}
    with Redis() as store, Upcard(store) as server:
        players = Contender("game", GrpcSeat, [server])
        request = {"rules": {"hearts": {"target_score": 100}}}
        games = lab.size.finished_games
        for _ in range(lab.size.rounds):
            before = _stored_bytes(store)
            tickets = [lobby.upcard_table(server, request) for _ in range(games)]
            with Poller() as poller:
                tables = play.sit_down(poller, GrpcSeat, players.seated(tickets))
                play.play_flat_out(poller, tables)
            for (_, table_id, _, token), *_ in tickets:
                scores = server.call(f"/v1/tables/{table_id}", token=token)["hearts"]["scores"]
                if max(scores) < 100:
                    raise BenchmarkError(f"a 100-point game ended at {scores}")
            values = {
                "kb": (_stored_bytes(store) - before) / games / 1000,
                "moves": play.work_done(tables).moves / games,
            }
            record(series, players.name, values)
    yield {"storage": series}


def _stored_bytes(store: Redis) -> int:
    """Of every key, so that the log and the players' indexes count too."""
    keys = store.client.keys("*")
    return sum(store.client.memory_usage(key, samples=0) or 0 for key in keys)
