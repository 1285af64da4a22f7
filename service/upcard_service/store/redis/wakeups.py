"""Hears of other replicas' commits, over one subscribing connection for each node."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Final

import structlog
from redis.asyncio.connection import AbstractConnection
from redis.exceptions import NoPermissionError, RedisError

from upcard_service.background import Tasks
from upcard_service.store.redis.address import Node
from upcard_service.store.redis.link import TIMEOUT_SECONDS, pack_command
from upcard_service.store.redis.topology import Standalone

log = structlog.get_logger()

_PING_SECONDS: Final = 2.0


class Wakeups:
    """Messages can be lost, so each confirmed subscription counts as a wake-up too."""

    def __init__(self, topology: Standalone, origin: bytes, wake: Callable[[str], None]) -> None:
        self._topology = topology
        self._origin = origin
        self._wake = wake
        self._homes: dict[str, _Subscriber] = {}
        self._subscribers: dict[Node, _Subscriber] = {}
        self._tasks = Tasks()

    def add(self, channel: str) -> None:
        node = self._topology.node_of(channel)
        if node not in self._subscribers:
            self._subscribers[node] = _Subscriber()
            self._tasks.spawn(self._listen(node, self._subscribers[node]))
        self._homes[channel] = self._subscribers[node]
        self._homes[channel].add(channel)

    def remove(self, channel: str) -> None:
        self._homes.pop(channel).remove(channel)

    async def close(self) -> None:
        await self._tasks.close()

    async def _listen(self, node: Node, subscriber: "_Subscriber") -> None:
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                connection = await self._topology.dial(node)
            try:
                await self._receive(connection, subscriber)
            finally:
                await connection.disconnect(nowait=True)
        except NoPermissionError as error:
            # Streams still work, seconds late, so nothing else would show the mistake.
            log.warning("redis_refused_subscription", cause=str(error))
            await asyncio.sleep(30)
        except Exception as error:
            log.debug("subscription_lost", cause=f"{type(error).__name__}: {error}")
        await asyncio.sleep(0.25)
        del self._subscribers[node]
        # After a failover or a resharding, the channels may belong to other nodes.
        for channel in subscriber.channels:
            self.add(channel)

    async def _receive(self, connection: AbstractConnection, subscriber: "_Subscriber") -> None:
        loop = asyncio.get_running_loop()
        sending = asyncio.create_task(subscriber.send(connection))
        try:
            # A frozen server closes nothing: only its silence after a ping gives it away.
            async with asyncio.timeout(3 * _PING_SECONDS) as silence:
                while True:
                    message: Any = await connection.read_response()
                    if message == b"PONG" or message[0] == b"pong":
                        if self._topology.is_outdated(connection):
                            return
                        silence.reschedule(loop.time() + 3 * _PING_SECONDS)
                    elif message[0] == b"sunsubscribe":
                        subscriber.confirm_removal(message[1].decode())
                    elif message[2] != self._origin:
                        self._wake(message[1].decode())
        finally:
            sending.cancel()


class _Subscriber:
    """The channels of one connection, and the commands that it has yet to send."""

    def __init__(self) -> None:
        self.channels: set[str] = set()
        self._leaving: list[str] = []
        self._unsent: list[bytes] = []
        self._has_work = asyncio.Event()

    def add(self, channel: str) -> None:
        self.channels.add(channel)
        self._queue("SSUBSCRIBE", channel)

    def remove(self, channel: str) -> None:
        self.channels.remove(channel)
        self._leaving.append(channel)
        self._queue("SUNSUBSCRIBE", channel)

    def confirm_removal(self, channel: str) -> None:
        if channel not in self._leaving:
            raise RedisError("a slot has moved to another node")
        self._leaving.remove(channel)

    def _queue(self, *command: str) -> None:
        self._unsent.append(pack_command(command))
        self._has_work.set()

    async def send(self, connection: AbstractConnection) -> None:
        loop = asyncio.get_running_loop()
        # The reading side notices a broken connection, and ends this task.
        with suppress(RedisError, OSError):
            while True:
                self._queue("PING")
                with suppress(TimeoutError):
                    async with asyncio.timeout_at(loop.time() + _PING_SECONDS):
                        while True:
                            await self._has_work.wait()
                            self._has_work.clear()
                            packed, self._unsent = b"".join(self._unsent), []
                            await connection.send_packed_command(packed, check_health=False)
