"""How well the Shithead bots play: ``python -m benchmarks.bots [MATCH ...]``.

Every shuffle is played once per rotation of the bots through the seats, as ``upcard simulate``
plays it. This adds what a move costs.
"""

import argparse
import math
import statistics
import sys
import time
from collections.abc import Sequence
from random import Random
from typing import Final, NamedTuple

from upcard_engine.actions import Action, LegalAction
from upcard_engine.bots import Level, bot
from upcard_engine.shithead import SHITHEAD
from upcard_engine.shithead.view import View
from upcard_engine.simulation import MIN_SAMPLES, Match

INTERIM_SECONDS: Final = 60


class Pairing(NamedTuple):
    preset: str
    levels: tuple[str, ...]
    games: int


MATCHES: Final = {
    "standard-random": [
        Pairing(preset, ("standard", "random"), 4_000) for preset in SHITHEAD.presets
    ],
    "stalemates": [
        Pairing(preset, ("standard",) * seats, 1_000 * seats)
        for preset in SHITHEAD.presets
        for seats in SHITHEAD.all_seat_counts
    ],
    "strong-standard": [Pairing("standard", ("strong", "standard"), 1_000)],
}


class Timed:
    """A bot that notes the CPU time of each of its moves."""

    def __init__(self, level: str) -> None:
        self.bot = bot(SHITHEAD, Level(level))
        self.seconds: list[float] = []

    def __call__(self, view: View, legal: Sequence[LegalAction], rng: Random) -> Action:
        started = time.thread_time()
        action = self.bot(view, legal, rng)
        self.seconds.append(time.thread_time() - started)
        return action


def run(pairing: Pairing, seed: int) -> None:
    preset, levels, games = pairing
    bots = {level: Timed(level) for level in levels}
    match = Match(SHITHEAD, SHITHEAD.rules(preset), [(each, bots[each]) for each in levels], seed)
    last_shown = time.monotonic()
    while match.samples < max(MIN_SAMPLES, math.ceil(games / len(levels))):
        match.play_sample()
        if match.samples >= MIN_SAMPLES and time.monotonic() > last_shown + INTERIM_SECONDS:
            so_far, last_shown = match.report(), time.monotonic()
            wins = so_far.bots[levels[0]].win_rate
            print(f"after {so_far.games} games, {levels[0]} wins {wins:.1%}", file=sys.stderr)

    report = match.report()
    print(f"{preset} rules, {' '.join(levels)}: {report.games} games, seed {seed}")
    for level, timed in bots.items():
        figures = report.bots[level]
        mean, p99 = statistics.fmean(timed.seconds), statistics.quantiles(timed.seconds, n=100)[-1]
        print(
            f"  {level:9} wins {figures.win_rate:.1%}, place {figures.mean_place}, "
            f"{1000 * mean:.3f} ms a move (99th percentile {1000 * p99:.3f})"
        )
    print(f"  stalemates {report.stalemate_share:.2%}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("matches", nargs="*", metavar="MATCH", help=", ".join(MATCHES))
    parser.add_argument("--games", type=int, help="instead of each match's own number")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.matches if name not in MATCHES]:
        parser.error(f"there is no match {unknown[0]}; choose from {', '.join(MATCHES)}")
    for name in arguments.matches or MATCHES:
        for pairing in MATCHES[name]:
            run(pairing._replace(games=arguments.games or pairing.games), arguments.seed)


if __name__ == "__main__":
    main()
