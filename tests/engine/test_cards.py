import pytest

from upcard_engine.cards import (
    JOKERS,
    STANDARD_PACK,
    InvalidCardError,
    cards,
    in_pack_order,
    parse_card,
    without,
)


def test_the_pack_runs_from_clubs_to_spades_and_from_low_to_high():
    assert len(set(STANDARD_PACK)) == 52
    assert STANDARD_PACK[:14] == cards("2C 3C 4C 5C 6C 7C 8C 9C TC JC QC KC AC 2D")
    assert STANDARD_PACK[::13] == cards("2C 2D 2H 2S")


def test_every_card_reads_as_itself_in_either_case():
    for card in STANDARD_PACK + JOKERS:
        assert parse_card(card) == parse_card(card.lower()) == card


@pytest.mark.parametrize(
    ("text", "card"),
    [
        (" qS\t", "QS"),
        ("10h", "TH"),
        ("10♦", "TD"),
        *[(f"A{symbol}", f"A{suit}") for symbol, suit in zip("♣♦♥♠♧♢♡♤", "CDHS" * 2, strict=True)],
        ("K♥\ufe0f", "KH"),
        ("K♠\ufe0e ", "KS"),
    ],
)
def test_ordinary_spellings_are_accepted(text, card):
    assert parse_card(text) == card


@pytest.mark.parametrize(
    "text",
    [
        "",
        " ",
        "Q",
        "SQ",
        "1S",
        "11S",
        "010S",
        "Q S",
        "QSS",
        "XS",
        "JR",
        "Q\u017f",
        "\uff12C",
        "Q\0",
    ],
)
def test_anything_else_is_no_card(text):
    with pytest.raises(InvalidCardError, match="such as QS") as caught:
        parse_card(text)
    assert caught.value.text == text


def test_the_error_quotes_little_and_no_control_character():
    message = str(InvalidCardError("\x1b[2J" * 1000))
    assert message.isprintable()
    assert len(message) < 200


def test_several_cards_keep_their_order_and_their_copies():
    assert cards("qs,2c  10d, qs") == ("QS", "2C", "TD", "QS")


def test_pack_order_puts_jokers_last():
    assert in_pack_order(cards("XB 2S XR AC 2S")) == cards("AC 2S 2S XR XB")


def test_without_drops_one_copy_for_each_mention():
    assert without(cards("2C QS 2C"), cards("2C")) == cards("QS 2C")
    with pytest.raises(ValueError):
        without(cards("2C QS"), cards("2C 2C"))
