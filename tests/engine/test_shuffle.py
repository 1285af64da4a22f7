"""The shuffle is public, and others repeat it: these vectors never change."""

from collections import Counter

import pytest

from upcard_engine.cards import JOKERS, STANDARD_PACK, cards
from upcard_engine.shuffle import Deals, commitment

ZERO = bytes(32)
FOUR = ("",) * 4


@pytest.mark.parametrize(
    ("deal", "entropy", "pack", "first_eight"),
    [
        (1, FOUR, STANDARD_PACK, "QD JD 3D QH 8D 6C JH TH"),
        (2, ("ab", "", "01", ""), STANDARD_PACK, "5D JH 5S AS 9C 3H KH 5C"),
        (1, ("", ""), STANDARD_PACK + JOKERS, "3H 3S JS QH AD 2C 4S 9S"),
    ],
)
def test_the_published_vectors(deal, entropy, pack, first_eight):
    shuffled = Deals(ZERO, entropy).shuffled(pack, deal)
    assert shuffled[:8] == cards(first_eight)
    assert sorted(shuffled) == sorted(pack)


def test_the_commitment_is_the_seeds_sha_256():
    assert commitment(ZERO) == "66687aadf862bd776c8fc18b8e9f8e20089714856ee233b3902a591d0d5f2925"


def test_the_seed_the_deal_and_each_seats_entropy_change_the_order():
    by_seat = [Deals(ZERO, (*FOUR[:seat], "a", *FOUR[seat + 1 :])) for seat in range(4)]
    sources = [Deals(ZERO, FOUR), Deals(b"\1" * 32, FOUR), *by_seat]
    orders = {deals.shuffled(STANDARD_PACK, deal) for deals in sources for deal in (1, 2)}
    assert len(orders) == 12


def test_all_orders_of_a_small_pack_are_about_equally_common():
    deals = Deals(ZERO, FOUR)
    counts = Counter(deals.shuffled(STANDARD_PACK[:4], deal) for deal in range(1, 4801))
    assert len(counts) == 24
    # Chi-squared with 23 degrees of freedom passes 49.7 once in a thousand.
    assert sum((count - 200) ** 2 / 200 for count in counts.values()) < 49.7


def test_top_cards_come_first_in_deal_one_and_the_rest_keep_their_order():
    deals = Deals(ZERO, FOUR, cards("3D AS"))
    assert deals.shuffled(STANDARD_PACK, 1)[:6] == cards("3D AS QD JD QH 8D")
    assert deals.shuffled(STANDARD_PACK, 2) == Deals(ZERO, FOUR).shuffled(STANDARD_PACK, 2)


def test_a_top_card_replaces_the_first_of_its_copies():
    plain = Deals(ZERO, FOUR).shuffled(STANDARD_PACK * 2, 1)
    first = plain.index("QS")
    stacked = Deals(ZERO, FOUR, ("QS",)).shuffled(STANDARD_PACK * 2, 1)
    assert stacked == ("QS", *plain[:first], *plain[first + 1 :])


@pytest.mark.parametrize("top_cards", ["XR", "2C QS QS"])
def test_a_top_card_that_the_pack_lacks_is_named(top_cards):
    with pytest.raises(ValueError, match=f"{top_cards[-2:]} more often than the pack"):
        Deals(ZERO, FOUR, cards(top_cards)).shuffled(STANDARD_PACK, 1)
