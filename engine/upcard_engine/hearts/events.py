"""The events of Hearts, and what each viewer is shown of them."""

from typing import Final, NamedTuple

from upcard_engine.cards import Cards
from upcard_engine.game import Dealt, Event, Played


class Passed(NamedTuple):
    """Only ``seat`` sees ``cards``."""

    seat: int
    cards: Cards
    size: int
    to_seat: int


class Received(NamedTuple):
    """Only ``seat`` sees ``cards``."""

    seat: int
    cards: Cards
    size: int
    from_seat: int


class TrickWon(NamedTuple):
    """``cards`` start with any carried ones. ``points`` include side scores."""

    seat: int
    cards: Cards
    points: int


class TrickCarried(NamedTuple):
    leader: int
    cards: Cards


class DealScored(NamedTuple):
    deal_number: int
    points: tuple[int, ...]
    totals: tuple[int, ...]
    moon: int | None


EVENT_TYPES: Final[tuple[type[Event], ...]] = (
    Dealt,
    Played,
    Passed,
    Received,
    TrickWon,
    TrickCarried,
    DealScored,
)


def event_view(event: Event, seat: int | None) -> Event:
    if type(event) is Dealt and event.seat != seat:
        return Dealt(event.seat, (), event.size, event.deal_number)
    if type(event) is Passed and event.seat != seat:
        return Passed(event.seat, (), event.size, event.to_seat)
    if type(event) is Received and event.seat != seat:
        return Received(event.seat, (), event.size, event.from_seat)
    return event
