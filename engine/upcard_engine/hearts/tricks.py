"""Tricks: who wins one, and the record of those that a deal has seen."""

from typing import Final, NamedTuple

from upcard_engine.cards import RANK_VALUE, STANDARD_PACK, SUITS, Card, Cards
from upcard_engine.hearts.variant import Variant

# For each suit led, a card's power to win. Other suits have none.
_POWER: Final = {
    led: {card: RANK_VALUE[card[0]] if card[1] == led else 0 for card in STANDARD_PACK}
    for led in SUITS
}


class Play(NamedTuple):
    seat: int
    card: Card


class Trick(NamedTuple):
    """A full trick, led card first. ``winner`` is ``None`` if it was carried."""

    plays: tuple[Play, ...]
    winner: int | None


class History(NamedTuple):
    """The full tricks of this deal."""

    tricks: tuple[Trick, ...]
    # Outlives its deal, so that the last card of a deal can be shown.
    last_trick: Trick | None
    carried: Cards
    # The stored form of ``tricks``, kept ready because every move is saved.
    text: str


def winning_play(plays: tuple[Play, ...], has_twins: bool) -> Play | None:
    """The highest card of the suit led. Twins cancel each other, which may leave none."""
    power = _POWER[plays[0].card[1]]
    if has_twins:
        cards = [play.card for play in plays]
        plays = tuple(play for play in plays if cards.count(play.card) == 1)
    best, best_power = None, 0
    for play in plays:
        if power[play.card] > best_power:
            best, best_power = play, power[play.card]
    return best


def trick_text(trick: Trick) -> str:
    """The leader, the winner (``-`` if carried) and the cards, such as ``032C5C9CKC``."""
    winner = "-" if trick.winner is None else trick.winner
    return f"{trick.plays[0].seat}{winner}{''.join([card for _, card in trick.plays])}"


def parse_trick(text: str) -> Trick:
    leader, winner = int(text[0]), None if text[1] == "-" else int(text[1])
    cards = [text[start : start + 2] for start in range(2, len(text), 2)]
    plays = [Play((leader + turn) % len(cards), card) for turn, card in enumerate(cards)]
    return Trick(tuple(plays), winner)


def taken_cards(variant: Variant, tricks: tuple[Trick, ...]) -> tuple[list[list[Card]], Cards]:
    """The cards that each seat has won, and those still carried."""
    taken: list[list[Card]] = [[] for _ in range(variant.seat_count)]
    carried: list[Card] = []
    for plays, winner in tricks:
        carried += [card for _, card in plays]
        if winner is not None:
            taken[winner] += carried
            carried = []
    return taken, tuple(carried)
