"""The bots' choices. How often they win is measured in benchmarks/bots.py."""

from itertools import count
from random import Random

import pytest

from tests.engine.shithead.positions import after, dealt, position, turn
from upcard_engine.bots import random_bot
from upcard_engine.shithead import SHITHEAD
from upcard_engine.shithead.bots import strong
from upcard_engine.shithead.bots.model import model_of
from upcard_engine.shithead.bots.sampling import Sampler
from upcard_engine.simulation import simulate


def searching(guesses):
    return lambda view, legal, rng: strong.search(view, legal, rng, guesses)


def choice(bot, state, seed=0):
    seat = SHITHEAD.awaited(state)[0]
    return str(bot(SHITHEAD.view(state, seat), SHITHEAD.legal_actions(state, seat), Random(seed)))


@pytest.mark.parametrize(
    ("state", "expected"),
    [
        pytest.param(position("4C 8C 8D KC", pile="6C"), "play 8C 8D", id="all of the lowest rank"),
        pytest.param(position("2C 9C XR AC", pile="KC"), "play AC", id="saves what always fits"),
        pytest.param(position("2C 2D 4C", pile="KC"), "play 2C", id="spends those one by one"),
        pytest.param(position("2C 2D", pile="KC"), "play 2C 2D", id="unless they are its last"),
        pytest.param(position("AC", pile="KC", preset="classic"), "play AC", id="plays if it can"),
        pytest.param(
            position("/ 4C JC", pile="KC", preset="classic"), "pick_up 4C", id="takes its worst"
        ),
        pytest.param(
            dealt("2C AC XR / 3C 4C 5C / 6C 6D 6H", "7D 8D 9D / JD QD KD / 4D 4H 4S").state,
            "arrange 2C AC XR",
            id="lays its best face up",
        ),
    ],
)
def test_the_standard_bots_habits(state, expected):
    assert choice(SHITHEAD.standard_bot, state) == expected


def test_the_standard_bot_varies_only_when_a_game_goes_round_in_circles():
    def choices(idle):
        state = position("4C 8C KC", idle=idle)
        return {choice(SHITHEAD.standard_bot, state, seed) for seed in range(60)}

    assert choices(idle=5) == {"play 4C"}
    assert choices(idle=50) == {"play 4C", "play 8C", "play KC"}


def test_the_strong_bot_stops_a_seat_that_is_about_to_go_out():
    state = position("4C KC", "/ 8C")
    assert choice(SHITHEAD.standard_bot, state) == "play 4C"
    assert choice(searching(60), state) == "play KC"


def test_the_strong_bot_uses_a_seven_against_high_cards():
    state = position("4C 7C", "/ AC")
    assert choice(SHITHEAD.standard_bot, state) == "play 4C"
    assert choice(searching(60), state) == "play 7C"


def test_guesses_give_a_seat_no_card_that_would_have_spared_it_a_pick_up():
    state = after(position("4C", "AH / / AC AD 2C 5C 6C", pile="KC"), "pick_up")
    model = model_of(state.variant.rules)
    sampler, rng = Sampler(model, SHITHEAD.view(state, turn(state))), Random(0)
    hands = {sampler.guess(rng).hands[0] for _ in range(60)}
    assert hands == {model.bag(["KC", card]) for card in ("4C", "5C", "6C")}


@pytest.mark.parametrize("budget", [0, 0.05])
def test_the_strong_bot_stops_when_its_time_is_spent(monkeypatch, budget):
    ticks, playouts = count(), []
    monkeypatch.setattr(strong.time, "thread_time", lambda: next(ticks) / 100)
    monkeypatch.setattr(strong, "place_after", lambda *details: playouts.append(details) or 1)
    state = position("4C 8C KC")

    def bot(view, legal, rng):
        return SHITHEAD.strong_bot(view, legal, rng, budget)

    assert choice(bot, state) == "play 4C"
    assert len(playouts) == (4 if budget else 0)


@pytest.mark.parametrize("preset", SHITHEAD.presets)
def test_the_standard_bot_beats_random_play(preset):
    lineup = [("standard", SHITHEAD.standard_bot), ("random", random_bot)]
    report = simulate(SHITHEAD, SHITHEAD.rules(preset), lineup, 40, seed=1)
    assert report.bots["standard"].win_rate.low > 0.75


def test_even_a_short_search_beats_the_standard_bot():
    lineup = [("strong", searching(20)), ("standard", SHITHEAD.standard_bot)]
    report = simulate(SHITHEAD, SHITHEAD.rules(), lineup, 8, seed=1)
    assert report.bots["strong"].win_rate.low > 0.5
