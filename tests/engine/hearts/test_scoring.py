import pytest

from tests.engine.hearts.positions import event, last_trick, refusal
from upcard_engine.actions import Reason
from upcard_engine.game import EndReason
from upcard_engine.hearts import HEARTS
from upcard_engine.hearts.events import DealScored, TrickWon
from upcard_engine.hearts.view import Phase

HARMLESS = "AD 2D 3D 4D"
ALL_PENALTIES = "2H 3H 4H 5H 6H 7H 8H 9H TH JH QH KH AH QS 2C 3C"
# Seats 0 to 3 take 0, 9, 16 and 1.
SPREAD = {1: "2H 3H 4H 5H 6H 7H 8H 9H TH 2C 3C 4C", 2: "JH QH KH QS", 3: "AH 5C 6C 8C"}


def scored(trick=HARMLESS, **details):
    result = event(last_trick(trick, **details), DealScored)
    return result.points, result.moon


def ending(sheet, **options):
    return HEARTS.outcome(last_trick(HARMLESS, won=SPREAD, sheet=sheet, **options).state)


def test_a_seat_scores_the_penalty_cards_that_it_took():
    step = last_trick(HARMLESS, won=SPREAD, sheet="20,3,2,1")
    assert event(step, DealScored) == (2, (0, 9, 16, 1), (20, 12, 18, 2), None)
    assert HEARTS.view(step.state, None).sheet == (((20, 3, 2, 1), None), ((0, 9, 16, 1), None))


def test_taking_every_penalty_card_gives_their_sum_to_each_opponent():
    assert scored(won={2: ALL_PENALTIES}) == ((26, 26, 0, 26), 2)


@pytest.mark.parametrize(
    ("pack", "seats", "size", "total"),
    [
        ("PACK_STANDARD", 3, 51, 26),
        ("PACK_STANDARD", 5, 50, 26),
        ("PACK_SHORT", 4, 36, 14),
        ("PACK_BELMONT", 6, 78, 56),
        ("PACK_BELMONT", 8, 104, 86),
    ],
)
def test_the_moon_is_worth_the_sum_of_the_packs_penalty_cards(pack, seats, size, total):
    whole = HEARTS.pack(HEARTS.rules(pack=pack), seats)
    assert len(whole) == size
    won = {0: " ".join(whole[seats:])}
    points, moon = scored(" ".join(reversed(whole[:seats])), won=won, pack=pack, seats=seats)
    assert (points[1:], moon) == ((total,) * (seats - 1), 0)


def test_a_total_of_zero_with_the_jack_is_no_moon():
    assert scored("AD JD 3D 4D", won=SPREAD, jack_of_diamonds=True) == ((-10, 9, 16, 1), None)
    assert scored("2D 3D AD JD", won=SPREAD, jack_of_diamonds=True) == ((0, 9, 6, 1), None)


def test_twenty_six_points_with_the_seven_of_clubs_are_no_moon():
    won = {0: "QS 2H 3H 4H 5H 6H 7H 7C", 1: "8H 9H TH JH QH KH AH 2C"}
    assert scored(won=won, seven_of_clubs=True) == ((26, 7, 0, 0), None)


def test_a_moon_needs_no_side_score_and_leaves_each_with_its_taker():
    won = {1: "7C 4C 5C 6C", 2: ALL_PENALTIES}
    options = {"jack_of_diamonds": True, "seven_of_clubs": True}
    assert scored("AD JD 3D 4D", won=won, **options) == ((16, 33, 0, 26), 2)
    assert scored("2D JD AD 4D", won=won, **options) == ((26, 33, -10, 26), 2)


def test_each_copy_of_a_side_score_counts():
    won = {1: "2H 2C 3C 4C 5C 6C", 2: "3H 8C 9C TC JC QC"}
    options = {"pack": "PACK_BELMONT", "seats": 6, "jack_of_diamonds": True}
    assert scored("AD JD JD 2D 3D 4D", won=won, **options) == ((-20, 1, 1, 0, 0, 0), None)


def test_the_short_packs_last_trick_scores_one_even_against_a_moon():
    won = {2: "6H 7H 8H 9H TH JH QH KH AH QS 6C 7C"}
    step = last_trick("AD 6D 7D 8D", won=won, pack="PACK_SHORT")
    assert event(step, TrickWon).points == 1
    assert event(step, DealScored).points == (15, 14, 0, 14)


def test_the_shooters_partner_is_no_opponent():
    assert scored(won={2: ALL_PENALTIES}, teams=True) == ((0, 26, 0, 26), 2)


def test_partners_cannot_share_a_moon():
    won = {0: "2H 3H 4H 5H 6H 7H 8H 9H", 2: "TH JH QH KH AH QS 2C 3C"}
    assert scored(won=won, teams=True) == ((8, 0, 18, 0), None)


def test_there_is_no_bonus_for_no_tricks_in_a_deal_with_a_moon():
    assert scored(won={2: ALL_PENALTIES}, no_tricks_bonus=True) == ((26, 26, 0, 26), 2)


def test_the_game_ends_when_a_total_reaches_the_target():
    assert ending("0,0,83,0") is None
    assert ending("0,0,84,0") == ((1, 3, 4, 2), EndReason.PLAYED_OUT)


def test_equal_totals_share_a_place():
    assert ending("102,51,44,89").places == (4, 1, 1, 3)


def test_teams_reach_the_target_and_are_placed_together():
    step = last_trick(HARMLESS, won=SPREAD, sheet="60,50,0,40", teams=True)
    assert HEARTS.view(step.state, None).team_scores == (76, 100)
    assert HEARTS.outcome(step.state).places == (1, 2, 1, 2)


def test_partners_with_equal_totals_are_no_tie():
    assert ending("16,50,0,40", teams=True, play_on_ties=True).places == (1, 2, 1, 2)


def test_the_deal_limit_ends_even_a_tied_game():
    outcome = ending("102,51,44,89", play_on_ties=True, max_deals=2)
    assert outcome == ((4, 1, 1, 3), EndReason.DEAL_LIMIT)


def test_reaching_the_target_in_the_last_deal_is_playing_the_game_out():
    assert ending("0,0,84,0", max_deals=2).reason is EndReason.PLAYED_OUT


def test_a_finished_game_shows_its_last_deal_and_takes_no_move():
    state = last_trick(HARMLESS, won=SPREAD, max_deals=1).state
    view = HEARTS.view(state, 0)
    assert (view.phase, view.deal_number, view.scores) == (Phase.OVER, 1, (0, 9, 16, 1))
    assert HEARTS.awaited(state) == HEARTS.legal_actions(state, 0) == ()
    assert refusal(state, "2C").reason is Reason.NOT_YOUR_TURN
