"""Many loopback connections on one thread."""

import select
import socket
import struct
import time
from collections.abc import Callable
from typing import Final, Self

from benchmarks.errors import BenchmarkError

_SO_TIMESTAMPNS: Final = 35
_TIMESPEC: Final = struct.Struct("ll")
_STAMP_SPACE: Final = socket.CMSG_SPACE(_TIMESPEC.size)
_READ_BYTES: Final = 65536
_PATIENCE_SECONDS: Final = 30.0


class Poller:
    def __init__(self) -> None:
        self._epoll = select.epoll()
        self._connections: dict[int, Connection] = {}
        # When the bytes now being handled reached their socket, by the clock of time.time().
        self.arrival = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        for connection in list(self._connections.values()):
            self.drop(connection)
        self._epoll.close()

    def add(self, connection: "Connection") -> None:
        self._connections[connection.socket.fileno()] = connection
        self._epoll.register(connection.socket, select.EPOLLIN)

    def drop(self, connection: "Connection") -> None:
        del self._connections[connection.socket.fileno()]
        self._epoll.unregister(connection.socket)
        connection.socket.close()

    def poll(self, seconds: float) -> None:
        """Handle what has arrived, after waiting for at most so long."""
        # epoll rounds its wait up to a millisecond, which would send paced moves late.
        ready = self._epoll.poll(0)
        if not ready and seconds > 0 and select.select([self._epoll], [], [], seconds)[0]:
            ready = self._epoll.poll(0)
        for descriptor, _ in ready:
            connection = self._connections[descriptor]
            try:
                data, stamps, _, _ = connection.socket.recvmsg(_READ_BYTES, _STAMP_SPACE)
            except ConnectionResetError:
                data = b""
            if not data:
                self.drop(connection)
                connection.on_close("the server closed the connection")
                continue
            if stamps:
                whole, nanoseconds = _TIMESPEC.unpack(stamps[0][2])
                self.arrival = whole + nanoseconds * 1e-9
            else:
                self.arrival = time.time()
            connection.unread = connection.read(connection.unread + data)

    def run_until_none(self, left: Callable[[], int], what: str) -> None:
        """Poll until ``left`` gives 0. Heartbeats keep coming in a stall, so only it counts."""
        least, since = left(), time.monotonic()
        while count := left():
            if count != least:
                least, since = count, time.monotonic()
            elif time.monotonic() - since > _PATIENCE_SECONDS:
                raise BenchmarkError(f"nothing happened for {_PATIENCE_SECONDS:.0f} s in {what}")
            self.poll(1.0)


class Connection:
    def __init__(self, poller: Poller, port: int) -> None:
        self.socket = socket.socket()
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket.setsockopt(socket.SOL_SOCKET, _SO_TIMESTAMPNS, 1)
        self.socket.connect(("127.0.0.1", port))
        self.unread = b""
        poller.add(self)

    def read(self, data: bytes) -> bytes:
        """Handle every whole frame, and return the rest."""
        raise NotImplementedError

    def on_close(self, why: str) -> None:
        raise NotImplementedError
