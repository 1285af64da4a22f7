"""One connection that all calls to a node share, their commands sent in batches."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, Final, TypeAlias, cast

import hiredis
from msgspec import Struct
from redis.asyncio.connection import AbstractConnection
from redis.exceptions import ReadOnlyError, RedisError, ResponseError

from upcard_service.background import Tasks
from upcard_service.store.outage import Outage

Command: TypeAlias = tuple[bytes | str | int, ...]
Dial: TypeAlias = Callable[[], Awaitable[AbstractConnection]]
IsOutdated: TypeAlias = Callable[[AbstractConnection], bool]

# Its stub takes only tuples of one item.
pack_command: Final = cast(Callable[[Command], bytes], hiredis.pack_command)

TIMEOUT_SECONDS: Final = 2.5
_WAIT_MILLISECONDS: Final = 1000
# gRPC takes several turns of the loop to hand over each call. Idle turns cost microseconds.
_QUIET_TURNS: Final = 12
_MOST_GROWING_SECONDS: Final = 0.003


class _Pending(Struct, frozen=True):
    packed: bytes
    durable: bool
    reply: asyncio.Future[Any]


class Link:
    """Never repeats a command. What arrives during one round trip goes out in the next."""

    def __init__(self, dial: Dial, is_outdated: IsOutdated, wait_replicas: int) -> None:
        self._dial = dial
        self._is_outdated = is_outdated
        self._wait_replicas = wait_replicas
        self._connection: AbstractConnection | None = None
        self._loop = asyncio.get_running_loop()
        self._queue: list[_Pending] = []
        self._deadline = 0.0
        self._has_work = asyncio.Event()
        self._outage = Outage()
        self._tasks = Tasks()
        self._tasks.spawn(self._run())

    def send(self, command: Command, durable: bool = False) -> asyncio.Future[Any]:
        """The reply is a value, Redis's ``ResponseError``, or a ``StoreUnavailable``."""
        if not self._queue:
            self._deadline = self._loop.time() + TIMEOUT_SECONDS
            self._has_work.set()
        reply = self._loop.create_future()
        self._queue.append(_Pending(pack_command(command), durable, reply))
        return reply

    async def close(self) -> None:
        await self._tasks.close()
        await self._hang_up()

    async def _hang_up(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            await connection.disconnect(nowait=True)

    async def _run(self) -> None:
        while True:
            await self._has_work.wait()
            await self._let_batch_grow()
            self._has_work.clear()
            batch, self._queue = self._queue, []
            started = self._loop.time()
            try:
                # A socket_timeout would swallow cancellation on Python 3.11.
                async with asyncio.timeout_at(self._deadline):
                    replies = await self._exchange(batch)
                self._outage.answered(self._loop.time() - started)
            except Exception as error:
                replies = [self._outage.failed(error)] * len(batch)
                await self._hang_up()
            for pending, reply in zip(batch, replies, strict=True):
                if not pending.reply.done():
                    pending.reply.set_result(reply)

    async def _let_batch_grow(self) -> None:
        """Wait while calls keep arriving: a round trip costs far more than one more command."""
        until, quiet = self._loop.time() + _MOST_GROWING_SECONDS, 0
        while quiet < _QUIET_TURNS and self._loop.time() < until:
            size = len(self._queue)
            await asyncio.sleep(0)
            quiet = quiet + 1 if len(self._queue) == size else 0

    async def _exchange(self, batch: list[_Pending]) -> list[Any]:
        if self._connection and self._is_outdated(self._connection):
            await self._hang_up()
        connection = self._connection = self._connection or await self._dial()
        packed = [pending.packed for pending in batch]
        # WAIT covers only its own connection's writes, so it travels with them.
        waits = self._wait_replicas and any(pending.durable for pending in batch)
        if waits:
            packed.append(pack_command(("WAIT", self._wait_replicas, _WAIT_MILLISECONDS)))
        await connection.send_packed_command(b"".join(packed), check_health=False)
        replies: list[Any] = []
        for _ in packed:
            try:
                replies.append(await connection.read_response())
            except ReadOnlyError:
                # This node is no longer the primary; the next connection looks for the new one.
                raise
            except ResponseError as error:
                replies.append(error)
        if waits:
            copies = replies.pop()
            if not isinstance(copies, int) or copies < self._wait_replicas:
                short = self._outage.failed(RedisError(f"WAIT answered {copies}"))
                return [
                    short if pending.durable and not isinstance(reply, Exception) else reply
                    for pending, reply in zip(batch, replies, strict=True)
                ]
        return replies
