"""What a view remembers of other hands is true, and all of it was public."""

import pytest

from tests.engine.games import random_setup
from tests.engine.shithead.positions import after, dealt, position
from upcard_engine.cards import cards, without
from upcard_engine.shithead import SHITHEAD


def memory(state):
    return SHITHEAD.view(state, None).memory[0]


def test_a_face_up_card_that_is_taken_into_the_hand_is_remembered():
    state = dealt("4C 5C 6C / JC QC KC / 2C 2D 2H", "7D 8D 9D / JD QD KD / AC AD AH").state
    assert memory(after(state, "arrange 4C QC KC")).seen == cards("JC")


def test_cards_picked_up_are_remembered_until_they_are_played():
    state = after(position("4C", pile="8C KC"), "pick_up")
    assert memory(state).seen == cards("8C KC")
    assert memory(after(state, "3S", "8C")).seen == cards("KC")


def test_only_a_forced_pick_up_shows_that_nothing_fitted():
    forced = memory(after(position("4C 5C", pile="KC"), "pick_up"))
    assert [set(ranks) for ranks in forced.ruled_out] == [set("29KAX")] * 2
    free = position("4C 5C", pile="KC", voluntary_pick_up=True)
    assert memory(after(free, "pick_up")).ruled_out == ()


@pytest.mark.parametrize("number", range(30))
def test_what_is_remembered_is_true(number):
    for _, seat, _, (state, _) in random_setup(SHITHEAD, number).turns():
        seen, ruled_out = state.memory[seat]
        unseen = without(state.hands[seat], seen)
        # Each entry includes the next, so the nth needs n cards that it allows.
        for needed, ranks in enumerate(ruled_out, start=1):
            assert sum(card[0] not in ranks for card in unseen) >= needed
