"""Functions that give a message's parts, and remember them.

Building a protobuf message costs more than a move's rules do. But most of a reply was in the
last one, or in another table's, so looking its parts up and joining them is enough.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, Final, TypeAlias

from upcard_service.api.wire.codecs import Codec, Kind

# A dict of a message's fields. Protobuf takes one wherever it takes a message, and sooner.
Fields: TypeAlias = Any

# More than a busy process has tables in play.
CACHED_PARTS: Final = 16_384
# A time is needed only by the moves of the same millisecond.
_CACHED_TIMES: Final = 64


def time_fields(milliseconds: int) -> Fields:
    """A Timestamp or a Duration."""
    return {"seconds": milliseconds // 1000, "nanos": milliseconds % 1000 * 1_000_000}


def _unchanged(value: Any) -> Any:
    return value


class Parts:
    """Of one type of message, in one encoding."""

    def __init__(self, codec: Codec, kind: Kind) -> None:
        self._codec, self._kind = codec, kind

    def cached(self, fields_of: Callable[..., Fields]) -> Callable[..., bytes]:
        """The part with the fields that ``fields_of`` makes of its arguments."""

        # Typed, because named tuples of two classes can be equal.
        @lru_cache(CACHED_PARTS, typed=True)
        def part(*values: Any) -> bytes:
            return self._codec.part(self._kind, **fields_of(*values))

        return part

    def field(self, name: str, convert: Callable[[Any], Any] = _unchanged) -> Callable[..., bytes]:
        return lru_cache(CACHED_PARTS)(self._single(name, convert))

    def time(self, name: str) -> Callable[[int], bytes]:
        return lru_cache(_CACHED_TIMES)(self._single(name, time_fields))

    def _single(self, name: str, convert: Callable[[Any], Any]) -> Callable[[Any], bytes]:
        return lambda value: self._codec.part(self._kind, **{name: convert(value)})

    def listed(
        self, name: str, convert: Callable[[Any], Any] = _unchanged
    ) -> Callable[[Iterable[Any]], bytes]:
        """A repeated field, whose items are remembered one by one."""
        join = self._codec.joiner(self._kind, name)

        @lru_cache(CACHED_PARTS)
        def item(value: Any) -> bytes:
            return self._codec.item(self._kind, name, convert(value))

        return lambda values: join(map(item, values))
