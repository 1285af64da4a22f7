"""What fits on the pile."""

import pytest

from tests.engine.shithead.positions import after, offers, playable, position, refusal, verbs
from upcard_engine.actions import LegalAction, Reason, Verb
from upcard_engine.cards import cards
from upcard_engine.shithead import SHITHEAD

EVERY_RANK = "2C 3C 4C 5C 6C 7C 8C 9C TC JC QC KC AC XR"


def ranks_that_fit(pile, **options):
    return "".join(card[0] for card in playable(position(EVERY_RANK, pile=pile, **options)).split())


@pytest.mark.parametrize(
    ("pile", "ranks"),
    [
        ("", "23456789TJQKAX"),
        ("AH 2H", "23456789TJQKAX"),
        ("2H 3H", "23456789TJQKAX"),
        ("4H", "2456789TJQKAX"),
        ("5H", "256789TJQKAX"),
        ("6H", "26789TJQKAX"),
        ("7H", "2345679X"),
        ("8H", "289TJQKAX"),
        ("9H", "23456789TJQKAX"),
        ("JH", "29JQKAX"),
        ("QH", "29QKAX"),
        ("KH", "29KAX"),
        ("AH", "29AX"),
        ("XB", "23456789TJQKAX"),
        ("KH 9H XB 9D", "29KAX"),
        ("7H 4H", "2456789TJQKAX"),
    ],
)
def test_what_fits_on_each_card(pile, ranks):
    state = position(EVERY_RANK, "AS", pile=pile)
    assert "".join(card[0] for card in playable(state).split()) == ranks


def test_a_seven_may_go_on_a_seven():
    assert after(position("7D KS", pile="7C"), "7D").pile == cards("7C 7D")


def test_a_seven_still_binds_under_transparent_cards():
    state = position("4S 8H", pile="7C 9D XR")
    assert playable(state) == "4S"
    refused = refusal(state, "8H")
    assert (refused.reason, refused.details) == ("MUST_PLAY_LOWER", {"card": "8H", "rank": "7"})
    view = SHITHEAD.view(state, 1)
    assert (view.effective_top, view.must_play_lower) == ("7C", True)


def test_a_pile_of_transparent_cards_has_no_effective_top():
    view = SHITHEAD.view(position("4S", pile="9D XR", lower_rank=""), None)
    assert (view.effective_top, view.must_play_lower) == (None, False)


@pytest.mark.parametrize(
    ("ten", "lower_rank", "tops"),
    [
        ("TEN_BY_RANK", "7", "68"),
        ("TEN_ALWAYS", "7", "678QA"),
        ("TEN_EXCEPT_ON_LOWER", "7", "68QA"),
        ("TEN_BY_RANK", "Q", "678Q"),
        ("TEN_ALWAYS", "Q", "678QA"),
        ("TEN_EXCEPT_ON_LOWER", "Q", "678A"),
        ("TEN_EXCEPT_ON_LOWER", "", "678QA"),
    ],
)
def test_where_a_ten_fits(ten, lower_rank, tops):
    options = {"ten": ten, "lower_rank": lower_rank}
    assert "".join(top for top in "678QA" if "T" in ranks_that_fit(top + "H", **options)) == tops


def test_another_rank_may_be_the_transparent_one():
    assert ranks_that_fit("KH 8H", transparent_rank="8") == "28KAX"
    assert ranks_that_fit("9H", transparent_rank="8") == "289TJQKAX"


def test_jokers_stay_transparent_without_a_transparent_rank():
    assert ranks_that_fit("KH XB", transparent_rank="") == "2KAX"


def test_another_rank_may_be_the_lower_one():
    assert ranks_that_fit("5H", lower_rank="5") == "23459X"
    assert ranks_that_fit("7H", lower_rank="5") == "2789TJQKAX"


def test_each_rank_that_fits_is_one_family_of_any_size():
    assert offers(position("4C 8C 8D 8H KS", pile="6C")) == (
        LegalAction(Verb.PLAY, cards("8C 8D 8H"), 1, 3),
        LegalAction(Verb.PLAY, cards("KS"), 1, 1),
    )


def test_jokers_are_one_rank_and_one_held_twice_is_listed_twice():
    state = position("XR XR XB 9C", pile="AC", jokers=3)
    assert offers(state)[-1] == LegalAction(Verb.PLAY, cards("XR XR XB"), 1, 3)
    assert after(state, "XR XB XR").pile == cards("AC XR XR XB")
    assert refusal(state, "XB XB").reason is Reason.CARD_NOT_AVAILABLE
    assert refusal(state, "XB 9C").reason is Reason.MIXED_RANKS


def test_four_alike_go_together_where_a_ten_would():
    state = position("4C 4D 4H 4S", pile="8C")
    assert offers(state) == (LegalAction(Verb.PLAY, cards("4C 4D 4H 4S"), 4, 4),)
    assert refusal(state, "4C 4D 4H").reason is Reason.MUST_PLAY_HIGHER
    assert refusal(state, "pick_up").reason is Reason.MUST_PLAY


@pytest.mark.parametrize(
    ("four", "pile", "options", "fits"),
    [
        ("4", "JC", {}, False),
        ("8", "7C", {}, False),
        ("4", "7C", {}, True),
        ("K", "JC", {}, True),
        ("4", "JC", {"ten": "TEN_ALWAYS"}, True),
        ("8", "7C", {"ten": "TEN_ALWAYS"}, True),
        ("8", "7C", {"ten": "TEN_EXCEPT_ON_LOWER"}, False),
        ("4", "8C", {"four_as_ten": False}, False),
    ],
)
def test_four_alike_fit_by_their_own_rank_or_as_a_ten(four, pile, options, fits):
    state = position(" ".join(four + suit for suit in "CDHS"), pile=pile, **options)
    assert verbs(state) == {"play" if fits else "pick_up"}


@pytest.mark.parametrize(
    ("pile", "unplayable"),
    [("7C", [("KS", "MUST_PLAY_LOWER")]), ("8C", [("4S", "MUST_PLAY_HIGHER")]), ("", [])],
)
def test_each_unplayable_card_of_the_active_zone_has_a_reason(pile, unplayable):
    assert list(SHITHEAD.unplayable(position("4S KS / 5S AS", pile=pile), 0)) == unplayable
    assert list(SHITHEAD.unplayable(position("/ 4S KS", pile=pile), 0)) == unplayable


def test_no_card_is_playable_out_of_turn():
    assert SHITHEAD.unplayable(position("4S", "2C"), 1) == (("2C", Reason.NOT_YOUR_TURN),)
