"""The stored form. Stored tables hold it, so this text must load for ever."""

import json

from tests.engine.shithead.positions import deals
from upcard_engine.actions import LegalAction, Verb
from upcard_engine.shithead import SHITHEAD, events

STORED = """[
    "playing", [1],
    [[0, [], [], 1], [2, ["KC"], [0, 2], 0], [0, [], [1], 0]],
    [[], ["4C", "8D"], []],
    [[[], []], [["8D"], ["29AKX"]], [[], []]],
    [["2C", "2D", "2H"], ["5C", "5D", "5H"], ["6C", "6D", "6H"]],
    [], ["7C", "9C"], ["3C", "TC"], -1, 12
]"""


def test_the_stored_form_keeps_its_meaning():
    state = SHITHEAD.load(SHITHEAD.rules(), deals(3), json.loads(STORED))
    view = SHITHEAD.view(state, 1)
    assert (view.hand, view.pile, view.burned) == (("4C", "8D"), ("7C", "9C"), ("3C", "TC"))
    assert (view.direction, view.idle_moves, view.stock_size) == (-1, 12, 0)
    assert view.seats[1]._asdict() == {
        "hand_size": 2,
        "face_up": ("KC",),
        "face_down_slots": (0, 2),
        "place": 0,
    }
    assert view.memory[1]._asdict() == {"seen": ("8D",), "ruled_out": ("29AKX",)}
    assert state.face_down[2][1] == "6D"
    assert SHITHEAD.legal_actions(state, 1) == (LegalAction(Verb.PLAY, ("4C",), 1, 1),)
    assert json.loads(json.dumps(SHITHEAD.save(state))) == json.loads(STORED)


def test_stored_logs_keep_the_numbers_and_fields_of_their_events():
    stored = [(kind.__name__, *kind._fields) for kind in events.EVENT_TYPES]
    assert stored[:10] == [
        ("Dealt", "seat", "cards", "size", "deal_number", "face_up"),
        ("Played", "seat", "cards"),
        ("Arranged", "seat", "face_up"),
        ("Drew", "seat", "cards", "size"),
        ("Flipped", "seat", "slot", "card", "fits"),
        ("PickedUp", "seat", "cards"),
        ("Burned", "seat", "size"),
        ("WentOut", "seat", "place"),
        ("Skipped", "seat"),
        ("Reversed", "direction"),
    ]
