"""Hypothesis strategies for ways to spoil a good request. None depends on the server's state."""

import base64
import copy
import json
from functools import cache

from hypothesis import strategies as st

_EDGES = [0, -1, 500, 501, 2**31 - 1, 2**31, -(2**31), 2**32 - 1, 2**32, 2**63 - 1, 2**64, 10**400]
_ODD_TEXTS = [
    *("", " ", "\0", "\n", "\ud800", "\ufeff", "\u202e", "İ", "ß", "²", "٣", "%", "%s", "{0}"),
    *("*", "{a}", "a:b", "../..", "NaN", "1e999", "-0", "9" * 5000, "é" * 20_000, "x" * 70_000),
]
_CARDS = [rank + suit for rank in "23456789TJQKA" for suit in "CDHS"]
_CURSORS = st.from_regex(r"[0-9]{1,10}-[0-9a-f]{12}", fullmatch=True)
_TEXTS_BY_FIELD = {
    "cards": st.sampled_from([*_CARDS, "XR", "XB", "10♥️", " qs ", "1C", "X", "QSS"]),
    "rank": st.sampled_from([*"23456789TJQKAX", "10", "t", ""]),
    "preset": st.sampled_from(["standard", "Standard ", "belmont", "omnibus", "none"]),
    "game": st.sampled_from(["hearts", " Shithead"]),
    "cursor": _CURSORS,
    "page_token": st.from_regex(r"[0-9]{1,15}-[0-9a-z]{8}", fullmatch=True),
    "table_id": st.text("0123456789abcdefghjkmnpqrstvwxyz", min_size=24, max_size=24),
    "invite_code": st.text("0123456789ABCDEFGHIJKLOU -", min_size=8, max_size=9),
    "seed": st.binary(min_size=32, max_size=32).map(bytes.hex),
}

numbers = st.integers(-2, 14) | st.sampled_from(_EDGES)
texts = st.sampled_from(_ODD_TEXTS) | st.text(max_size=50)
_scalars = st.none() | st.booleans() | numbers | st.floats() | texts
_anything = st.recursive(
    _scalars, lambda inner: st.lists(inner) | st.dictionaries(texts, inner), max_leaves=4
)
_durations = (
    st.sampled_from(["0s", "0.000000001s", "60s", "604800s", "604801s", "-1s", "99999999999s"])
    # JSON has no such form, but protobuf's encoding does.
    | st.fixed_dictionaries({"seconds": numbers, "nanos": numbers})
)


def _fitting(field):
    """Values of the field's own type, which the reader lets through to the handlers."""
    if field.message_type:
        value = _durations if field.message_type.name == "Duration" else st.just({})
    elif field.enum_type:
        value = st.sampled_from([each.name for each in field.enum_type.values]) | numbers
    elif field.type == field.TYPE_STRING:
        likely = [each for name, each in _TEXTS_BY_FIELD.items() if field.name.endswith(name)]
        value = st.booleans().flatmap(lambda odd: likely[0] if likely and not odd else texts)
    else:
        value = st.booleans() if field.type == field.TYPE_BOOL else numbers
    return st.lists(value, max_size=9) if field.is_repeated else value


@cache
def _edit(message):
    """A path of keys into the message, and the value to put there."""

    def of_field(field):
        own = st.tuples(st.just((field.name,)), _fitting(field))
        if not field.message_type or field.message_type.file.package != message.file.package:
            return own
        within = _edit(field.message_type).map(lambda edit: ((field.name, *edit[0]), edit[1]))
        return _mostly(within, own)

    names = [name for field in message.fields for name in (field.name, field.json_name)]
    misfit = st.tuples(st.tuples(_mostly(st.sampled_from(names or [""]), texts)), _anything)
    return _mostly(st.one_of([*map(of_field, message.fields)] or [misfit]), misfit)


def _mostly(usual, rare):
    # one_of would flatten both, and weigh them by their numbers of branches.
    return st.integers(0, 5).flatmap(lambda roll: rare if roll == 5 else usual)


def edits(message):
    return _mostly(st.lists(_edit(message), min_size=1, max_size=3), st.just([]))


def edited(request, changes):
    request = copy.deepcopy(request)
    for (*parents, key), value in changes:
        place = request
        for parent in parents:
            if not isinstance(place.get(parent), dict):
                # Changing the game, or the kind of message, replaces the other one.
                if parent in ("hearts", "shithead", "open", "act"):
                    place.clear()
                place[parent] = {}
            place = place[parent]
        place[key] = copy.deepcopy(value)
    return request


_DEEP = [b"[" * 30_000, b'{"rules":' * 6000, b"\x0b" * 30_000, b"\xff\xfe", b"\0\0\xfe\xff"]
_splice = st.tuples(
    st.floats(0, 1),
    st.integers(0, 9) | st.just(10**6),
    st.binary(max_size=6) | st.sampled_from(_DEEP),
)
# Where to cut into the encoded request, how many bytes to drop, and what to put there.
splices = _mostly(st.none(), _splice)


def spliced(data, splice):
    if splice is None:
        return data
    share, dropped, inserted = splice
    at = int(share * len(data))
    return data[:at] + inserted + data[at + dropped :]


def _as_token(header, claims):
    parts = (json.dumps(each).encode() for each in (header, claims, "signature"))
    return ".".join(base64.urlsafe_b64encode(part).decode().rstrip("=") for part in parts)


_token_headers = st.fixed_dictionaries(
    {"alg": st.sampled_from(["HS256", "RS256", "none"]) | _anything},
    optional=dict.fromkeys(("kid", "crit", "b64"), _anything),
)
# What every transport can carry in a header.
_header_texts = st.text(st.characters(min_codepoint=32, max_codepoint=126), max_size=60)
tokens = st.builds(_as_token, _token_headers, _anything).filter(lambda token: len(token) < 4000)
_HEADER_VALUES = {
    "authorization": tokens.map("Bearer {}".format),
    "last-event-id": _CURSORS,
    "x-forwarded-for": st.sampled_from(["[", "[::1]:x", ":", "::ffff:1.2.3.4", "fe80::1%1", ",,"]),
    "x-request-id": _header_texts,
    "traceparent": _header_texts,
    "origin": _header_texts,
}
headers = _mostly(
    st.just({}),
    st.one_of(
        st.fixed_dictionaries({name: (value | _header_texts).map(str.strip)})
        for name, value in _HEADER_VALUES.items()
    ),
)
