"""The browser's own check of the shuffle, against honest and dishonest answers."""

import hashlib
import re

import pytest
from playwright.sync_api import expect

from tests.web import deals

pytestmark = pytest.mark.slow


def finish(mara):
    mara["#autoplay"].click()
    expect(mara["#proof"]).to_have_attribute("data-verdict", re.compile(".+"))
    return mara["#proof"].get_attribute("data-verdict")


def test_every_pack_checks_out(visit):
    mara = visit()
    tables = [
        ("hearts", {"maxDeals": 2}, 3),
        ("hearts", {"maxDeals": 2}, 5),
        ("hearts", {"maxDeals": 2, "pack": "PACK_SHORT"}, 4),
        ("hearts", {"maxDeals": 2, "pack": "PACK_BELMONT"}, 6),
        ("hearts", {"maxDeals": 2, "pack": "PACK_BELMONT"}, 8),
        ("shithead", {"jokers": 0, "firstOutEnds": True}, 5),
        ("shithead", {"jokers": 4, "firstOutEnds": True}, 2),
    ]
    for game, rules, seats in tables:
        mara.sit_at(rules={game: rules}, bots=seats - 1, testDeal=None, entropy="abc")
        expect(mara[".seat"]).to_have_count(seats)
        assert finish(mara) == "passed", (game, rules, seats)


def test_a_dishonest_server_is_caught(visit):
    mara = visit().sit_at(**deals.hearts())
    assert finish(mara) == "passed"
    expect(mara["#proof"]).to_contain_text("This was a test deal")
    table = mara.table()

    def complaints_about(**fairness):
        forged = table | {"fairness": table["fairness"] | fairness}
        mara.page.route(f"**/v1/tables/{table['id']}", lambda route: route.fulfill(json=forged))
        mara.page.reload()
        expect(mara["#proof summary"]).to_have_text("The shuffle does not check out")
        return " ".join(mara["#proof li[data-verdict=failed]"].all_inner_texts())

    other_seed = bytes([1] * 32)
    swapped = {"seed": other_seed.hex(), "commitment": hashlib.sha256(other_seed).hexdigest()}
    assert "The seed does not match" in complaints_about(**swapped)
    assert "other cards than you saw" in complaints_about(topCards=[])
    assert "other cards than you saw" in complaints_about(testDeal=False)
