"""Matches between bots, and the intervals of their figures."""

import dataclasses
import math
from random import Random

import pytest

from upcard_engine.actions import Action, Verb
from upcard_engine.bots import random_bot
from upcard_engine.estimates import estimate, estimate_share
from upcard_engine.game import EndReason
from upcard_engine.hearts import HEARTS
from upcard_engine.options import RulesError
from upcard_engine.shithead import SHITHEAD
from upcard_engine.simulation import BotError, Match, simulate

ONE_DEAL = HEARTS.rules(max_deals=1)


def first_offer(view, legal, rng):
    verb, cards, size, _, slots = legal[0]
    return Action(verb, cards[:size], slots[0] if slots else None)


def lineup(bot, names="abcd"):
    return [(name, bot) for name in names]


def test_every_bot_gets_every_hand_of_each_shuffle():
    hands = {name: [] for name in "abcd"}

    def noting(name):
        def bot(view, legal, rng):
            if legal[0].verb is Verb.PASS:
                hands[name].append((view.seat, view.hand))
            return random_bot(view, legal, rng)

        return name, bot

    assert simulate(HEARTS, ONE_DEAL, [noting(name) for name in hands], 3).games == 12
    assert len(set(hands["a"])) == 12
    assert all(set(held) == set(hands["a"]) for held in hands.values())


def test_equal_bots_without_chance_do_exactly_as_well_as_each_other():
    report = simulate(HEARTS, ONE_DEAL, lineup(first_offer), 5)
    assert set(report.differences["a", "c"]) == {(0, 0, 0)}


def test_points_are_the_mean_of_all_deals_in_games_of_any_length():
    rules, sheets = HEARTS.rules(target_score=30), []

    def outcome(state):
        sheets.append(HEARTS.view(state, None).sheet)
        return HEARTS.outcome(state)

    game = dataclasses.replace(HEARTS, outcome=outcome)
    report = simulate(game, rules, lineup(random_bot, "aaaa"), 10)
    points = [each for sheet in sheets for row in sheet for each in row.points]
    assert len(set(map(len, sheets))) > 1
    assert report.bots["a"].points_per_deal.mean == pytest.approx(sum(points) / len(points))


def test_the_seed_decides_the_report():
    def report(seed):
        return simulate(HEARTS, ONE_DEAL, lineup(random_bot), 3, seed=seed)

    assert report(1) == report(1) != report(2)


def test_stalemates_are_counted():
    reasons = []

    def outcome(state):
        reasons.append(SHITHEAD.outcome(state).reason)
        return SHITHEAD.outcome(state)

    game = dataclasses.replace(SHITHEAD, outcome=outcome)
    report = simulate(game, game.rules(stalemate_moves=60), lineup(random_bot, "ab"), 10)
    assert set(reasons) == {EndReason.STALEMATE, EndReason.PLAYED_OUT}
    assert report.stalemate_share.mean == pytest.approx(reasons.count(EndReason.STALEMATE) / 20)
    assert report.bots["a"].points_per_deal is None


def test_progress_counts_every_game():
    counts = []
    simulate(HEARTS, ONE_DEAL, lineup(random_bot), 2, progress=counts.append)
    assert counts == list(range(1, 9))


def test_an_interrupted_shuffle_counts_for_nothing():
    def interrupt(played):
        if played == 11:
            raise KeyboardInterrupt

    match = Match(HEARTS, ONE_DEAL, lineup(random_bot))
    with pytest.raises(KeyboardInterrupt):
        while True:
            match.play_sample(interrupt)
    assert match.report() == simulate(HEARTS, ONE_DEAL, lineup(random_bot), 2)


@pytest.mark.parametrize(
    ("bot", "problem"),
    [
        (lambda *_: 1 / 0, "raised ZeroDivisionError"),
        (lambda *_: None, "returned None, not an action"),
        (lambda *_: Action(Verb.PASS, "QS"), "not an action"),
        (lambda *_: Action(Verb.PASS, (1, 2, 3)), "not an action"),
        (lambda *_: Action(Verb.FLIP, slot=1.0), "not an action"),
        (lambda *_: Action(Verb.PLAY, ("QS",)), r"'play QS', which is refused \(WRONG_VERB\)"),
    ],
)
def test_a_faulty_bot_is_named(bot, problem):
    with pytest.raises(BotError, match=f"seat 3 .*{problem}") as caught:
        simulate(HEARTS, ONE_DEAL, [*lineup(random_bot, "abc"), ("mine", bot)], 2)
    assert caught.value.__notes__ == ["That is mine, in game 1."]


def test_a_match_needs_a_possible_table_and_two_samples():
    with pytest.raises(RulesError, match="seat_count"):
        simulate(HEARTS, ONE_DEAL, lineup(random_bot, "ab"), 2)
    with pytest.raises(ValueError, match="at least 2 samples"):
        simulate(HEARTS, ONE_DEAL, lineup(random_bot), 1)


@pytest.mark.parametrize(
    ("size", "quantile"), [(2, 12.706), (5, 2.776), (6, 2.571), (11, 2.228), (101, 1.984)]
)
def test_a_mean_has_students_interval(size, quantile):
    mean, low, high = estimate(range(size))
    error = math.sqrt((size + 1) / 12)
    margins = [(mean - low) / error, (high - mean) / error]
    assert margins == pytest.approx([quantile] * 2, abs=0.005)


def test_an_interval_stays_within_what_is_possible():
    assert estimate([1, 2], 1, 2) == (1.5, 1, 2)


def test_a_share_that_never_occurred_has_wilsons_upper_limit():
    assert estimate_share([0] * 100) == pytest.approx((0, 0, 0.037), abs=0.0005)


@pytest.mark.parametrize("games_are_twins", [False, True])
def test_a_shares_interval_holds_the_truth_about_95_times_in_100(games_are_twins):
    rng = Random(0)

    def sample():
        first, second = rng.random() < 0.6, rng.random() < 0.6
        return first if games_are_twins else (first + second) / 2

    intervals = [estimate_share([float(sample()) for _ in range(60)]) for _ in range(600)]
    assert 0.92 < sum(low < 0.6 < high for _, low, high in intervals) / 600 < 0.98
