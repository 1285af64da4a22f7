"""Tricks: who wins one, and the record of those that a deal has seen."""

from collections.abc import Callable, Iterable
from operator import itemgetter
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


card_of: Final[Callable[[Play], Card]] = itemgetter(1)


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
    # By seat. The points are what its tricks hold, moon or not.
    tricks_won: tuple[int, ...]
    points: tuple[int, ...]
    # The stored form of ``tricks``, kept ready because every move is saved.
    text: str


def no_tricks(seat_count: int, last_trick: Trick | None = None) -> History:
    zeros = (0,) * seat_count
    return History((), last_trick, (), zeros, zeros, "")


def winning_card(cards: Cards, has_twins: bool) -> Card | None:
    """The highest card of the suit led. Twins cancel each other, which may leave none."""
    power = _POWER[cards[0][1]]
    best, best_power = None, 0
    for card in cards:
        if power[card] > best_power and not (has_twins and cards.count(card) > 1):
            best, best_power = card, power[card]
    return best


def winning_play(plays: tuple[Play, ...], has_twins: bool) -> Play | None:
    cards = tuple(map(card_of, plays))
    best = winning_card(cards, has_twins)
    return plays[cards.index(best)] if best else None


def trick_text(leader: int, winner: int | None, cards: Iterable[Card]) -> str:
    """The leader, the winner (``-`` if carried) and the cards, such as ``032C5C9CKC``."""
    return f"{leader}{'-' if winner is None else winner}{''.join(cards)}"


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
        carried += map(card_of, plays)
        if winner is not None:
            taken[winner] += carried
            carried = []
    return taken, tuple(carried)
