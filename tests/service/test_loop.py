"""The event loop calls a reader for each byte, as any loop would, but in fewer turns."""

import asyncio
import socket

import pytest

from upcard_service.process.loop import Loop


@pytest.mark.parametrize(("size", "reads"), [(1, [b"a", b"b", b"c"]), (2, [b"ab", b"c"])])
def test_a_reader_gets_all_that_is_waiting_in_one_turn(size, reads):
    async def first_turn():
        loop, got, errors, called = asyncio.get_running_loop(), [], [], asyncio.Event()
        loop.set_exception_handler(lambda loop, context: errors.append(context))
        reader, writer = socket.socketpair()
        with reader, writer:
            reader.setblocking(False)
            loop.add_reader(
                reader, lambda most: (got.append(reader.recv(most)), called.set()), size
            )
            writer.send(b"abc")
            async with asyncio.timeout(20):
                await called.wait()
            loop.remove_reader(reader)
        return got, errors

    with asyncio.Runner(loop_factory=Loop) as runner:
        assert runner.run(first_turn()) == (reads, [])
