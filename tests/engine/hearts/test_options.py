import pytest

from tests.engine.hearts.positions import dealt, last_trick, playable, position, reloaded
from tests.engine.hearts.test_scoring import ALL_PENALTIES, HARMLESS, SPREAD
from upcard_engine.hearts import HEARTS
from upcard_engine.options import RulesError


def offers(hand, **details):
    return lambda **options: playable(reloaded(position(hand, **details, **options)))


def ends(look, trick=HARMLESS, won=SPREAD, **details):
    return lambda **options: look(reloaded(last_trick(trick, won=won, **details, **options).state))


def starts(look):
    return lambda **options: look(HEARTS.view(reloaded(dealt(**options)), 0))


def totals(state):
    return HEARTS.view(state, None).scores


def is_over(state):
    return HEARTS.outcome(state) is not None


# For each option: another value, a position, what it gives by default, and what with that value.
CHANGES = {
    "pack": ("PACK_SHORT", starts(lambda view: len(view.hand)), 13, 9),
    "target_score": (16, ends(is_over), False, True),
    "moon": (
        "MOON_SHOOTER_SUBTRACTS",
        ends(totals, won={2: ALL_PENALTIES}),
        (26, 26, 0, 26),
        (0, 0, -26, 0),
    ),
    "jack_of_diamonds": (True, ends(totals, "AD JD 3D 4D"), (0, 9, 16, 1), (-10, 9, 16, 1)),
    "seven_of_clubs": (True, ends(totals, "AD 7C 3D 4D"), (0, 9, 16, 1), (7, 9, 16, 1)),
    "teams": (True, ends(is_over, sheet="0,50,0,40"), False, True),
    "no_ace_leads": (True, offers("9C AD"), "9C AD", "9C"),
    "max_deals": (1, ends(is_over), False, True),
    "passing": (False, starts(lambda view: view.phase), "passing", "playing"),
    "points_on_first_trick": (True, offers("4D 5H QS", trick="2C", won={}), "4D", "4D 5H QS"),
    "any_club_opens": (True, offers("2C KC 4D", won={}), "2C", "2C KC"),
    "must_break_hearts": (False, offers("9C 4H"), "9C", "9C 4H"),
    "queen_breaks_hearts": (True, offers("9C 4H", won={0: "AS QS 2S 3S"}), "9C", "9C 4H"),
    "hearts_instead_of_queen": (True, offers("4H QS"), "QS", "4H QS"),
    "no_tricks_bonus": (True, ends(totals, "2D AD 3D 4D"), (0, 9, 16, 1), (-5, 9, 16, 1)),
    "play_on_ties": (True, ends(is_over, sheet="102,51,44,89"), True, False),
}


@pytest.mark.parametrize("name", [option.name for option in HEARTS.options])
def test_each_option_changes_a_position_also_after_saving_and_loading(name):
    value, observe, by_default, changed = CHANGES[name]
    assert observe() == by_default
    assert observe(**{name: value}) == changed


def test_hearts_instead_of_queen_does_not_excuse_a_hand_with_another_card():
    assert playable(position("4H 2S QS", hearts_instead_of_queen=True)) == "2S QS"


def test_no_ace_leads_also_binds_the_opener():
    assert playable(position("2C KC AC", won={}, any_club_opens=True, no_ace_leads=True)) == "2C KC"


@pytest.mark.parametrize(("seats", "missing"), [(3, {"2D"}), (5, {"2C", "2D"})])
def test_three_and_five_seats_play_without_the_lowest_cards(seats, missing):
    rules = HEARTS.rules()
    assert set(HEARTS.pack(rules, 4)) - set(HEARTS.pack(rules, seats)) == missing


@pytest.mark.parametrize(
    ("preset", "seats", "at_fault", "allowed"),
    [
        ("teams", 5, "teams", "4"),
        ("teams", 7, "pack teams", "4"),
        ("short", 3, "pack", "4"),
        ("belmont", 4, "pack", "6 or 8"),
        ("standard", 6, "pack", "3 or 4 or 5"),
    ],
)
def test_an_impossible_seat_count_names_the_option_at_fault(preset, seats, at_fault, allowed):
    with pytest.raises(RulesError, match=f"must be {allowed}, not {seats}") as caught:
        HEARTS.check_seat_count(HEARTS.rules(preset), seats)
    assert caught.value.options == ("seat_count", *at_fault.split())


@pytest.mark.parametrize(
    ("name", "value"),
    [("target_score", 0), ("target_score", 501), ("max_deals", 201), ("pack", "PACK_TAROT")],
)
def test_a_value_out_of_range_is_refused_by_name(name, value):
    with pytest.raises(RulesError) as caught:
        HEARTS.rules(**{name: value})
    assert caught.value.options == (name,)
