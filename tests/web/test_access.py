"""Keyboards, screen readers, small screens and German."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.web import deals
from tests.web.visitor import DESKTOP, PHONE, PLAYABLE, RESULT

pytestmark = pytest.mark.slow

SCREENS = [
    PHONE,
    {"width": 320, "height": 568},
    {"width": 740, "height": 360},
    {"width": 820, "height": 1100},
    {"width": 1366, "height": 640},
    DESKTOP,
]


def press_until_focused(visitor, key, selector):
    for _ in range(30):
        if visitor[f"{selector}:focus"].count():
            return
        visitor.page.keyboard.press(key)
    raise AssertionError(f"{key} never reaches {selector}")


def test_a_whole_game_by_keyboard(visit):
    mara = visit().choose("hearts", "short", option_max_deals=1)
    mara.page.reload()
    keys = mara.page.keyboard
    expect(mara["#play-bots"]).to_be_visible()
    press_until_focused(mara, "Tab", "#play-bots")
    keys.press("Enter")

    mara.wait_for_turn()
    keys.press("ArrowRight")
    keys.press("Space")
    expect(mara['[aria-pressed="true"]']).to_have_count(1)
    keys.press("Escape")
    expect(mara['[aria-pressed="true"]']).to_have_count(0)
    for key in ("End", "ArrowLeft", "Home"):
        keys.press(key)
        keys.press("Space")
    hand = mara.cards()
    assert mara.cards('[aria-pressed="true"]') == [hand[0], *hand[-2:]]
    expect(mara[".sprite.focused"]).to_have_attribute("data-card", hand[0])
    keys.press("Tab")
    expect(mara["#do-VERB_PASS"]).to_be_focused()
    keys.press("Enter")

    while mara.wait_for_turn():
        expect(mara[f"{PLAYABLE}:focus"]).to_have_count(1)
        keys.press("Enter")
    press_until_focused(mara, "Tab", "#rematch")
    keys.press("Escape")
    expect(mara[RESULT]).to_have_count(0)


def test_a_screen_reader_is_told_the_cards_the_seats_and_the_moves(visit):
    mara = visit().sit_at(**deals.shithead())
    cards = mara.page.get_by_role("toolbar", name="Your cards")
    cards.get_by_role("button", name="King of spades").click()
    expect(cards.get_by_role("button", pressed=True)).to_have_accessible_name("King of spades")
    expect(cards.get_by_role("button", name="6 of hearts, face up")).to_be_visible()
    seats = mara.page.get_by_role("list", name="Players").get_by_role("listitem")
    expect(seats.first).to_contain_text("You. To move. Face up: ")

    mara["#do-VERB_ARRANGE"].click()
    expect(mara.page.get_by_role("status").filter(has_text="Your turn")).to_be_visible()
    mara.card("KS").click()
    expect(mara.page.get_by_role("log")).to_contain_text("plays King of spades.")


def test_german_follows_the_browser_and_can_be_switched_in_mid_game(visit):
    mara = visit(locale="de-AT")
    expect(mara["#play-bots"]).to_have_text("Gegen Bots spielen")
    mara.choose("hearts", option_pack="PACK_SHORT", seats=5)["#play-bots"].click()
    expect(mara["#toast"]).to_contain_text("Diese Regeln passen nicht zusammen.")
    mara.forgive("status of 400")

    mara.sit_at(**deals.hearts(passing=False))
    mara.page.get_by_role("button", name="Pik-Dame").click(force=True)
    expect(mara["#prompt"]).to_have_text("Der erste Stich beginnt mit dem niedrigsten Kreuz.")
    expect(mara["html"]).to_have_attribute("lang", "de")

    mara["#language"].select_option("en")
    expect(mara["#prompt"]).to_have_text("Your lead")
    mara.page.reload()
    expect(mara.card("QS")).to_have_accessible_name("Queen of spades")


BOXES = """(selector) => [...document.querySelectorAll(selector)].map((element) => {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  return { left, top, right, bottom, name: element.dataset.card || element.textContent };
})"""
FILLS_THE_SCREEN = """() =>
  Math.abs(document.querySelector(".stage").getBoundingClientRect().width - innerWidth) < 2"""


def overlap(a, b):
    wide = min(a["right"], b["right"]) - max(a["left"], b["left"])
    high = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
    return min(wide, high) > 2


@pytest.mark.parametrize(
    ("rules", "seat_counts"),
    [
        ({"hearts": {}}, (3, 4, 5)),
        ({"hearts": {"pack": "PACK_BELMONT"}}, (6, 8)),
        ({"shithead": {}}, (2, 3, 4, 5)),
    ],
    ids=["hearts", "belmont", "shithead"],
)
def test_every_table_fits_every_screen(visit, rules, seat_counts):
    mara = visit("Maximiliane von Hohenstein", locale="de")
    for seats in seat_counts:
        mara.sit_at(rules=rules, bots=seats - 1)
        expect(mara[".seat"]).to_have_count(seats)
        for screen in SCREENS:
            mara.page.set_viewport_size(screen)
            mara.page.wait_for_function(FILLS_THE_SCREEN)
            case = f"{seats} seats on {screen}"
            words = mara.page.evaluate(BOXES, ".plate, #prompt, .bar button")
            faces = mara.page.evaluate(BOXES, '.sprite:not([data-card=""])')
            pairs = [*combinations(words, 2), *((word, face) for word in words for face in faces)]
            assert [(a["name"], b["name"]) for a, b in pairs if overlap(a, b)] == [], case
            for box in words + faces:
                assert -4 < box["left"] < box["right"] < screen["width"] + 4, (case, box)
                assert 0 < box["top"] < screen["height"] - 16, (case, box)
