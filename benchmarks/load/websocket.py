"""A WebSocket client for unfragmented text, without compression."""

import base64
import os
from collections.abc import Callable
from typing import Final

from benchmarks.errors import BenchmarkError
from benchmarks.load.sockets import Connection, Poller

_TEXT: Final = 0x81
_CLOSE: Final = 0x88
_PING: Final = 0x89
_PONG: Final = 0x8A
# A mask of zeros costs the client nothing, and the server as much as any other.
_MASK: Final = bytes(4)


class WebSocket(Connection):
    def __init__(
        self,
        poller: Poller,
        port: int,
        path: str,
        greeting: bytes,
        on_text: Callable[[bytes], None],
        on_end: Callable[[str], None],
    ) -> None:
        super().__init__(poller, port)
        self._greeting: bytes | None = greeting
        self._on_text = on_text
        self._on_end = on_end
        key = base64.b64encode(os.urandom(16)).decode()
        self.socket.sendall(
            f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nConnection: Upgrade\r\n"
            f"Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
            f"Sec-WebSocket-Key: {key}\r\n\r\n".encode()
        )

    def send(self, payload: bytes, kind: int = _TEXT) -> None:
        size = len(payload)
        head = bytes((kind, 0x80 | size) if size < 126 else (kind, 0xFE, size >> 8, size & 0xFF))
        self.socket.sendall(head + _MASK + payload)

    def on_close(self, why: str) -> None:
        self._on_end(why)

    def read(self, data: bytes) -> bytes:
        if self._greeting is not None:
            head, complete, rest = data.partition(b"\r\n\r\n")
            if not complete:
                return data
            if not head.startswith(b"HTTP/1.1 101"):
                raise BenchmarkError(f"the server refused a WebSocket: {data[:300]!r}")
            self.send(self._greeting)
            self._greeting, data = None, rest
        at = 0
        while len(data) - at >= 2:
            kind, size, start = data[at], data[at + 1], at + 2
            if size >= 126:
                start += 2 if size == 126 else 8
                size = int.from_bytes(data[at + 2 : start])
            if start + size > len(data):
                break
            at = start + size
            payload = data[start:at]
            if kind == _TEXT:
                self._on_text(payload)
            elif kind == _PING:
                self.send(payload, _PONG)
            elif kind == _CLOSE:
                self._on_end(f"the server closed the WebSocket: {payload[2:]!r}")
                self.send(payload[:2], _CLOSE)
            else:
                raise BenchmarkError(f"unexpected WebSocket frame {kind:#x}")
        return data[at:]
