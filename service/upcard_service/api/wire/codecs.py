"""The two encodings.

Both can build a message from parts, each holding some of its fields. That lets a reply reuse the
bytes of whatever is the same for every viewer, or has not changed since the last move.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any, Final, TypeAlias, TypeVar

import msgspec
from google.protobuf.message import DecodeError, Message

from upcard_service.api.wire.json_printer import printer_of
from upcard_service.api.wire.json_reader import from_json, parse_json
from upcard_service.api.wire.unknown import refuse_unknown
from upcard_service.errors import invalid

_M = TypeVar("_M", bound=Message)
# A generated message class.
Kind: TypeAlias = Any


class Codec(ABC):
    @abstractmethod
    def read(self, kind: type[_M], data: Any) -> _M:
        """Raises an ``UpcardError`` for anything malformed or unknown."""

    @abstractmethod
    def write(self, message: Message) -> bytes: ...

    @abstractmethod
    def part(self, kind: Kind, **fields: Any) -> bytes:
        """These fields of a message. No field may be in two of its parts."""

    @abstractmethod
    def nested(self, kind: Kind, field: str, parts: bytes) -> bytes:
        """The part for a field that holds the message made of these joined parts."""

    @abstractmethod
    def repeated(self, kind: Kind, field: str, messages: Iterable[bytes]) -> bytes:
        """The part for a field that lists these whole messages."""

    @abstractmethod
    def whole(self, parts: bytes) -> bytes:
        """The message made of these joined parts."""


class _Binary(Codec):
    def read(self, kind: type[_M], data: Any) -> _M:
        try:
            message = kind.FromString(data)
        except DecodeError:
            raise invalid("body", f"is no {kind.__name__} in protobuf's encoding") from None
        refuse_unknown(message)
        return message

    def write(self, message: Message) -> bytes:
        return message.SerializeToString()

    def part(self, kind: Kind, **fields: Any) -> bytes:
        message: Message = kind(**fields)
        return message.SerializeToString()

    def nested(self, kind: Kind, field: str, parts: bytes) -> bytes:
        return _tag_and_length(kind, field, len(parts)) + parts

    def repeated(self, kind: Kind, field: str, messages: Iterable[bytes]) -> bytes:
        return b"".join([_tag_and_length(kind, field, len(each)) + each for each in messages])

    def whole(self, parts: bytes) -> bytes:
        return parts


@lru_cache(maxsize=8192)
def _tag_and_length(kind: Kind, field: str, length: int) -> bytes:
    encoded = bytearray()
    for varint in (kind.DESCRIPTOR.fields_by_name[field].number << 3 | 2, length):
        while varint > 0x7F:
            encoded.append(varint & 0x7F | 0x80)
            varint >>= 7
        encoded.append(varint)
    return bytes(encoded)


_encode: Final = msgspec.json.Encoder().encode


class _Json(Codec):
    """A part is an object's members, each followed by a comma."""

    def read(self, kind: type[_M], data: Any) -> _M:
        return from_json(kind, parse_json(data))

    def write(self, message: Message) -> bytes:
        return _encode(printer_of(message.DESCRIPTOR)(message))

    def part(self, kind: Kind, **fields: Any) -> bytes:
        printed = printer_of(kind.DESCRIPTOR, tuple(fields))(kind(**fields))
        return _encode(printed)[1:-1] + b"," if printed else b""

    def nested(self, kind: Kind, field: str, parts: bytes) -> bytes:
        return b"%b{%b}," % (_key(kind, field), parts[:-1])

    def repeated(self, kind: Kind, field: str, messages: Iterable[bytes]) -> bytes:
        return b"%b[%b]," % (_key(kind, field), b",".join(messages))

    def whole(self, parts: bytes) -> bytes:
        return b"{%b}" % parts[:-1]


@cache
def _key(kind: Kind, field: str) -> bytes:
    return _encode(kind.DESCRIPTOR.fields_by_name[field].json_name) + b":"


BINARY: Final[Codec] = _Binary()
JSON: Final[Codec] = _Json()
