"""Matches between bots, with confidence intervals.

Each shuffle is played once per rotation of the bots through the seats, so that every bot gets
the same cards. The rotations of one shuffle are not independent, so together they are one sample.
"""

import dataclasses
import math
import statistics
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any, Final, NamedTuple

from upcard_engine.actions import Action
from upcard_engine.bots import Bot
from upcard_engine.game import AnyGame, EndReason, Outcome, Step
from upcard_engine.hearts.events import DealScored
from upcard_engine.shuffle import SEED_BYTES, Deals

_Z_95: Final = statistics.NormalDist().inv_cdf(0.975)


class Estimate(NamedTuple):
    """A mean and its 95% interval. Formatting applies the same format to all three numbers."""

    mean: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        spec = spec or ".2f"
        return f"{self.mean:{spec}} ({self.low:{spec}} to {self.high:{spec}})"

    def __str__(self) -> str:
        return format(self)


class Figures(NamedTuple):
    # None in a game without points.
    points_per_deal: Estimate | None
    # A first place shared by several seats counts as a win for each.
    win_rate: Estimate
    mean_place: Estimate


@dataclasses.dataclass(frozen=True)
class Report:
    samples: int
    games: int
    # By name. Seats that share a name are averaged.
    bots: dict[str, Figures]
    # The first name's figures less the second's, paired by shuffle.
    differences: dict[tuple[str, str], Figures]
    stalemate_share: Estimate


class Turn(NamedTuple):
    seat: int
    action: Action
    step: Step[Any]


def play_out(game: AnyGame, state: Any, bots: Sequence[Bot], rng: Random) -> Iterator[Turn]:
    """Let one bot per seat play from a state to the end. A bot's illegal action raises."""
    while awaited := game.awaited(state):
        seat = awaited[0]
        action = bots[seat](game.view(state, seat), game.legal_actions(state, seat), rng)
        step = game.apply(state, seat, action)
        yield Turn(seat, action, step)
        state = step.state


def simulate(
    game: AnyGame,
    rules: Any,
    lineup: Sequence[tuple[str, Bot]],
    samples: int,
    *,
    seed: int = 0,
    progress: Callable[[int], object] | None = None,
) -> Report:
    """Play ``samples`` shuffles, each once per rotation of ``lineup``: a named bot per seat.

    ``progress`` gets the number of games played so far, out of ``samples * len(lineup)``.
    """
    count = len(lineup)
    game.check_seat_count(rules, count)
    if samples < 2:
        raise ValueError(f"an interval needs at least 2 samples, not {samples}")
    names = [name for name, _ in lineup]
    tallies = {name: [_Tally() for _ in range(samples)] for name in names}
    stalemates = [0.0] * samples

    for sample in range(samples):
        deals = Deals(Random(f"deals {seed} {sample}").randbytes(SEED_BYTES), ("",) * count)
        for rotation in range(count):
            seated = [lineup[(seat - rotation) % count] for seat in range(count)]
            rng = Random(f"bots {seed} {sample} {rotation}")
            outcome, scored = _play(game, rules, deals, [bot for _, bot in seated], rng)
            stalemates[sample] += (outcome.reason is EndReason.STALEMATE) / count
            for seat, (name, _) in enumerate(seated):
                tallies[name][sample].add(outcome.places[seat], [deal[seat] for deal in scored])
            if progress:
                progress(sample * count + rotation + 1)

    series = {name: _series(each) for name, each in tallies.items()}
    return Report(
        samples=samples,
        games=samples * count,
        bots={name: _figures(each) for name, each in series.items()},
        differences={
            (first, second): _difference(series[first], series[second])
            for first in series
            for second in series
            if first != second
        },
        stalemate_share=estimate_share(stalemates),
    )


def estimate(values: Sequence[float]) -> Estimate:
    """The mean of independent values, with Student's interval."""
    mean = statistics.fmean(values)
    margin = _student_95(len(values) - 1) * statistics.stdev(values) / math.sqrt(len(values))
    return Estimate(mean, mean - margin, mean + margin)


def estimate_share(shares: Sequence[float]) -> Estimate:
    """The mean of independent shares, with Wilson's interval, which stays within 0 and 1."""
    mean, variance = statistics.fmean(shares), statistics.variance(shares)
    # The number of single games that would tell as much. With no spread, assume the worst.
    size = len(shares) * (mean * (1 - mean) / variance if variance else 1)
    pull = _Z_95**2 / size
    centre = (mean + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * mean * (1 - mean) + pull**2 / 4) / (1 + pull)
    return Estimate(mean, max(0.0, centre - margin), min(1.0, centre + margin))


def _student_95(degrees: int) -> float:
    """Student's two-sided 95% quantile: tabulated at first, then by its series in 1/degrees."""
    if degrees <= 4:
        return (12.706, 4.303, 3.182, 2.776)[degrees - 1]
    return _Z_95 + 2.3723 / degrees + 2.8225 / degrees**2 + 2.5559 / degrees**3


def _play(
    game: AnyGame, rules: Any, deals: Deals, bots: Sequence[Bot], rng: Random
) -> tuple[Outcome, list[tuple[int, ...]]]:
    """The outcome of one game, and the seats' points in each scored deal."""
    state = game.start(rules, deals).state
    scored = []
    for turn in play_out(game, state, bots, rng):
        state = turn.step.state
        scored += [event.points for event in turn.step.events if type(event) is DealScored]
    outcome = game.outcome(state)
    assert outcome is not None, "a game that awaits nobody is over"
    return outcome, scored


@dataclasses.dataclass
class _Tally:
    """One name's results in one sample."""

    seats: int = 0
    wins: int = 0
    places: int = 0
    deals: int = 0
    points: int = 0

    def add(self, place: int, points_by_deal: list[int]) -> None:
        self.seats += 1
        self.wins += place == 1
        self.places += place
        self.deals += len(points_by_deal)
        self.points += sum(points_by_deal)


class _Series(NamedTuple):
    """One value per sample."""

    points: list[float]
    wins: list[float]
    places: list[float]


def _series(tallies: list[_Tally]) -> _Series:
    points = []
    if deals := statistics.fmean(each.deals for each in tallies):
        # Games differ in length. These values have the mean of all deals, and the spread that
        # the delta method gives that ratio.
        ratio = statistics.fmean(each.points for each in tallies) / deals
        points = [ratio + (each.points - ratio * each.deals) / deals for each in tallies]
    wins = [each.wins / each.seats for each in tallies]
    return _Series(points, wins, [each.places / each.seats for each in tallies])


def _figures(series: _Series) -> Figures:
    points = estimate(series.points) if series.points else None
    return Figures(points, estimate_share(series.wins), estimate(series.places))


def _difference(first: _Series, second: _Series) -> Figures:
    points, wins, places = (
        [a - b for a, b in zip(*pair, strict=True)] for pair in zip(first, second, strict=True)
    )
    return Figures(estimate(points) if points else None, estimate(wins), estimate(places))
