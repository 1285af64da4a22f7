"""An estimate for a million players at once, from the measured costs."""

import math
from typing import Final

from benchmarks.report import markdown_table
from benchmarks.results import Results

NEEDED_ROWS: Final = ("grpc", "replicas", "latency", "watchers", "storage")

# The assumptions, which the page states beside the estimate.
_PLAYERS: Final = 1_000_000
_TABLES: Final = _PLAYERS // 4
_SECONDS_PER_MOVE: Final = 3
_CORE_USE: Final = 0.5


def estimate(results: Results) -> str:
    one, two, paced, idle, storage = (results[row]["medians"] for row in NEEDED_ROWS)
    rate = _TABLES / _SECONDS_PER_MOVE

    def on_four_replicas(key: str) -> float:
        alone, spread = one[f"grpc.{key}"], two[f"replicas.{key}"]
        # A server with time to spare batches less, and so pays more for a move.
        return max(alone, paced[f"grpc.{key}"]) + 3 * max(0, spread - alone)

    redis_us = on_four_replicas("redis_us")
    server_us = on_four_replicas("cpu_us") - redis_us
    server_cores = (rate * server_us + _PLAYERS * idle["grpc.server_us_per_second"]) / 1e6
    redis_cores = (rate * redis_us + _PLAYERS * idle["grpc.redis_us_per_second"]) / 1e6
    replicas = math.ceil(server_cores / _CORE_USE)
    players_each = _PLAYERS / replicas
    replica_mb = idle["grpc.base_mb"] + players_each * idle["grpc.kb"] / 1000
    game_gb = storage["game.kb"] / 1e6
    games_a_day = rate * 86_400 / storage["game.moves"]
    lines = [
        ("Moves a second", f"{rate:,.0f}", f"{_TABLES:,} tables, {_SECONDS_PER_MOVE} s a move"),
        (
            "Replicas of one core",
            f"{replicas:,}",
            f"{server_us:,.0f} µs a move and {idle['grpc.server_us_per_second']:.0f} µs a second"
            f" for each watcher, at {_CORE_USE:.0%} use",
        ),
        (
            "Memory of each replica",
            f"{replica_mb:,.0f} MB",
            f"{idle['grpc.base_mb']:.0f} MB at rest, and {players_each:,.0f} watchers",
        ),
        ("Memory of all replicas", f"{replicas * replica_mb / 1000:,.0f} GB", ""),
        (
            "Redis shards",
            f"{math.ceil(redis_cores / _CORE_USE)}",
            f"{redis_us:,.0f} µs a move and {idle['grpc.redis_us_per_second']:.1f} µs a second"
            f" for each watcher, at {_CORE_USE:.0%} use",
        ),
        (
            "Redis memory for running games",
            f"{_TABLES * game_gb:,.1f} GB",
            "each as large as a finished one",
        ),
        (
            "Redis memory for each day that finished games are kept",
            f"{games_a_day * game_gb:,.0f} GB",
            f"{games_a_day / 1e6:.1f} million games of {storage['game.moves']:.0f} moves",
        ),
    ]
    return markdown_table(("need", "estimate", "from"), lines)
