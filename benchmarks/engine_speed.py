"""Random Hearts moves a second, against OpenSpiel: ``python -m benchmarks.engine_speed``.

Both engines are driven from Python by the same loop: ask who moves and what is legal, choose at
random, apply it. Dealing is timed but is no move. A move is one card passed or played, because
OpenSpiel passes card by card. The engines take turns, and time is this thread's CPU time.
"""

import argparse
import statistics
import time
from collections.abc import Callable
from random import Random
from typing import Final, NamedTuple

import pyspiel

from upcard_engine.actions import Action
from upcard_engine.hearts import HEARTS
from upcard_engine.shuffle import SEED_BYTES, Deals

# One game has a deal for each pass direction.
_DEALS_PER_GAME: Final = 4


class Speeds(NamedTuple):
    """Medians over the rounds, in moves per second of CPU."""

    upcard: float
    open_spiel: float

    @property
    def ratio(self) -> float:
        return self.upcard / self.open_spiel


def _upcard_moves(games: int, rng: Random) -> int:
    rules = HEARTS.rules(max_deals=_DEALS_PER_GAME, target_score=500)
    moves = 0
    for _ in range(games):
        state = HEARTS.start(rules, Deals(rng.randbytes(SEED_BYTES), ("",) * 4)).state
        while awaited := HEARTS.awaited(state):
            verb, cards, size, _, _ = HEARTS.legal_actions(state, awaited[0])[0]
            chosen = (rng.choice(cards),) if size == 1 else tuple(rng.sample(cards, size))
            state = HEARTS.apply(state, awaited[0], Action(verb, chosen)).state
            moves += size
    return moves


def _open_spiel_moves(games: int, rng: Random) -> int:
    game = pyspiel.load_game("hearts(qs_breaks_hearts=False)")
    pack = list(range(52))
    moves = 0
    for deal in range(games * _DEALS_PER_GAME):
        state = game.new_initial_state()
        state.apply_action(deal % _DEALS_PER_GAME)
        # Its quickest way to deal: asking for each card's chance outcomes would be far slower.
        rng.shuffle(pack)
        for card in pack:
            state.apply_action(card)
        while state.current_player() >= 0:
            state.apply_action(rng.choice(state.legal_actions()))
            moves += 1
    return moves


def _speed(play: Callable[[int, Random], int], games: int, seed: int) -> float:
    started = time.thread_time()
    moves = play(games, Random(seed))
    return moves / (time.thread_time() - started)


def measure(rounds: int = 7, games: int = 200) -> Speeds:
    pairs = [
        (_speed(_upcard_moves, games, seed), _speed(_open_spiel_moves, games, seed))
        for seed in range(rounds)
    ]
    return Speeds(*map(statistics.median, zip(*pairs, strict=True)))


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    speeds = measure()
    print(f"Upcard     {speeds.upcard:9,.0f} moves a second")
    print(f"OpenSpiel  {speeds.open_spiel:9,.0f} moves a second")
    print(f"ratio      {speeds.ratio:9.3f}")


if __name__ == "__main__":
    main()
