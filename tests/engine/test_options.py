"""Options as data, in every game."""

import dataclasses
import json

import pytest

from upcard_engine.catalog import GAMES
from upcard_engine.hearts import HEARTS
from upcard_engine.options import RulesError
from upcard_engine.shithead import SHITHEAD

every_game = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)


@every_game
def test_the_standard_preset_is_every_default(game):
    assert dataclasses.asdict(game.rules()) == {each.name: each.default for each in game.options}


@every_game
def test_rules_survive_json(game):
    for rules in game.presets.values():
        assert game.rules(**json.loads(json.dumps(dataclasses.asdict(rules)))) == rules


@every_game
def test_no_option_takes_a_value_of_another_type(game):
    for option in game.options:
        for value in (None, 1.0, [], 1 if option.kind == "bool" else True, "?"):
            with pytest.raises(RulesError, match=f"{option.name} must be") as caught:
                game.rules(**{option.name: value})
            assert caught.value.options == (option.name,)


@every_game
def test_both_bounds_of_a_number_are_allowed(game):
    for option in game.options:
        for bound in option.bounds or ():
            assert getattr(game.rules(**{option.name: bound}), option.name) == bound


def test_options_change_a_preset_without_touching_it():
    rules = HEARTS.rules(" Omnibus ", target_score=50)
    assert (rules.jack_of_diamonds, rules.target_score) == (True, 50)
    assert HEARTS.rules("omnibus").target_score == 100


def test_choices_are_read_in_any_case_and_a_rank_may_be_a_number():
    rules = SHITHEAD.rules(ten=" ten_always", skip_rank=8, reverse_rank="q")
    assert (rules.ten.name, rules.skip_rank, rules.reverse_rank) == ("ALWAYS", "8", "Q")


def test_an_unknown_preset_or_option_is_named():
    with pytest.raises(RulesError, match="no preset 'house'; it has standard, classic"):
        SHITHEAD.rules("house")
    with pytest.raises(RulesError, match="no option teams") as caught:
        SHITHEAD.rules(teams=True)
    assert caught.value.options == ("teams",)
