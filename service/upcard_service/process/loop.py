"""The event loop."""

import socket
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, Final

import uvloop

_MOST_CALLS_PER_TURN: Final = 512


class Loop(uvloop.Loop):
    """gRPC sends itself a byte for each finished read or write, and reads one in each callback.

    That would take five turns of the loop for a move, so its reader runs for all bytes in one.
    """

    def add_reader(self, fd: Any, callback: Callable[..., Any], *args: Any) -> None:  # type: ignore[override]
        def read_all() -> None:
            # A reader that takes more than a byte only finds the socket empty sooner.
            with suppress(BlockingIOError):
                waiting = len(fd.recv(_MOST_CALLS_PER_TURN, socket.MSG_PEEK))
                for _ in range(max(1, waiting)):
                    callback(*args)

        is_pair = isinstance(fd, socket.socket) and fd.family == socket.AF_UNIX
        super().add_reader(fd, read_all if is_pair else partial(callback, *args))
