"""The events of Shithead, and what each viewer is shown of them."""

from typing import Final, NamedTuple

from upcard_engine.cards import Card, Cards
from upcard_engine.game import Dealt, Event, Played


class Arranged(NamedTuple):
    seat: int
    face_up: Cards


class Drew(NamedTuple):
    """Only ``seat`` sees ``cards``."""

    seat: int
    cards: Cards
    size: int


class Flipped(NamedTuple):
    """A card that fits counts as played. Otherwise ``PickedUp`` follows."""

    seat: int
    slot: int
    card: Card
    fits: bool


class PickedUp(NamedTuple):
    """The pile from bottom to top, then any flipped or face-up card that went with it."""

    seat: int
    cards: Cards


class Burned(NamedTuple):
    seat: int
    size: int


class WentOut(NamedTuple):
    seat: int
    place: int


class Skipped(NamedTuple):
    seat: int


class Reversed(NamedTuple):
    direction: int


EVENT_TYPES: Final[tuple[type[Event], ...]] = (
    Dealt,
    Played,
    Arranged,
    Drew,
    Flipped,
    PickedUp,
    Burned,
    WentOut,
    Skipped,
    Reversed,
)


def event_view(event: Event, seat: int | None) -> Event:
    if type(event) is Drew and event.seat != seat:
        return Drew(event.seat, (), event.size)
    if type(event) is Dealt and event.seat != seat:
        return Dealt(event.seat, (), event.size, event.deal_number, event.face_up)
    return event
