"""Encodes any JSON value as a request, whether or not it fits the message."""

import json
import re
import struct
import zlib
from decimal import Decimal
from urllib.parse import quote

_VARINT, _FIXED64, _DELIMITED = 0, 1, 2


def utf8(text):
    return text.encode(errors="surrogatepass")


def as_json(request):
    return json.dumps(request).encode()


def as_query(request):
    pairs = (
        f"{in_url(key)}={in_url(each)}"
        for key, value in request.items()
        for each in (value if isinstance(value, list) else [value])
    )
    return "&".join(pairs).encode()


def in_url(value):
    """Kept short, because the HTTP client refuses to send a very long URL."""
    return quote(utf8(value if isinstance(value, str) else json.dumps(value))[:5000], safe="")


def as_protobuf(request, message=None):
    """A value's own type chooses its wire type, and an unknown name becomes some field number."""
    data, fields = b"", {field.name: field for field in message.fields} if message else {}
    for key, value in request.items():
        field = fields.get(key)
        number = field.number if field else zlib.crc32(utf8(key)) % 40
        for each in value if isinstance(value, list) else [value]:
            if each is not None:
                kind, payload = _wire_value(each, field)
                data += _varint(number << 3 | kind) + payload
    return data


def _wire_value(value, field):
    message = field and field.message_type
    if isinstance(value, str) and field:
        if field.enum_type:
            value = {each.name: each.number for each in field.enum_type.values}.get(value, value)
        elif message and (seconds := re.fullmatch(r"(-?[0-9]+(\.[0-9]+)?)s", value)):
            whole, fraction = divmod(Decimal(seconds[1]), 1)
            value = {"seconds": int(whole), "nanos": int(fraction * 10**9)}
    if isinstance(value, int):
        return _VARINT, _varint(value % 2**64)
    if isinstance(value, float):
        return _FIXED64, struct.pack("<d", value)
    if isinstance(value, dict):
        data = as_protobuf(value, message)
    else:
        data = utf8(value) if isinstance(value, str) else as_json(value)
    return _DELIMITED, _varint(len(data)) + data


def _varint(number):
    low, rest = number & 0x7F, number >> 7
    return bytes([low | 0x80]) + _varint(rest) if rest else bytes([low])
