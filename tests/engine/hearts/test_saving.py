import json
from random import Random

from tests.engine.hearts.positions import choices, deals, random_game, reloaded
from upcard_engine.bots import random_bot
from upcard_engine.hearts import HEARTS

STORED = [
    "0,9,16,1 26,26,0,26*2 ",
    [["2C", "3C", "4C"], ["2D", "3D", "4D"], ["2H", "3H", "4H"], ["2S", "3S", "4S"]],
    [["9C"], ["9D"], ["9H", "TH"], ["9S", "TS"]],
    "202C5CAC5H ",
    [[0, "6D"], [1, "7D"]],
    "",
    [2],
]


def test_the_stored_form_keeps_its_meaning():
    state = HEARTS.load(HEARTS.rules(), deals(), STORED)
    view = HEARTS.view(state, 2)
    assert (view.deal_number, view.scores, view.sheet[1].moon) == (3, (26, 35, 16, 27), 2)
    assert (view.hand, view.received) == (("9H", "TH"), ("2C", "3C", "4C"))
    assert view.last_trick == (((2, "2C"), (3, "5C"), (0, "AC"), (1, "5H")), 0)
    assert (view.seats[0], view.hearts_broken, HEARTS.awaited(state)) == ((1, 1, 1), True, (2,))
    assert json.loads(json.dumps(HEARTS.save(state))) == STORED


def test_every_state_of_every_variant_loads_as_it_was():
    rng = Random(1)
    for _ in range(25):
        for state, seat, action in choices(random_game(rng, max_deals=4), random_bot, rng):
            after = HEARTS.apply(state, seat, action).state
            assert reloaded(after) == after
