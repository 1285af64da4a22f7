"""A load balancer on loopback that loses replies."""

import asyncio
from contextlib import asynccontextmanager, suppress


class Balancer:
    """Sends each connection to a random port that accepts it.

    With the chance `loss`, it swallows what a server sent and ends that connection. The server has
    then acted, and the client cannot know.
    """

    def __init__(self, rng):
        self.loss = 0.0
        self.dropped = 0
        self._rng = rng

    @asynccontextmanager
    async def in_front_of(self, ports):
        """Gives its own address."""
        relays = set()

        def accept(reader, writer):
            relays.add(relay := asyncio.create_task(self._relay(ports, reader, writer)))
            relay.add_done_callback(relays.discard)

        listener = await asyncio.start_server(accept, "127.0.0.1", 0, backlog=1024)
        try:
            yield f"127.0.0.1:{listener.sockets[0].getsockname()[1]}"
        finally:
            listener.close()
            for relay in relays:
                relay.cancel()
            await asyncio.gather(*relays, return_exceptions=True)

    async def _relay(self, ports, from_client, to_client):
        try:
            for port in self._rng.sample(ports, len(ports)):
                with suppress(OSError):
                    from_server, to_server = await asyncio.open_connection("127.0.0.1", port)
                    await asyncio.gather(
                        self._copy(from_client, to_server, lossy=False),
                        self._copy(from_server, to_client, lossy=True),
                    )
                    return
        finally:
            to_client.close()

    async def _copy(self, reader, writer, lossy):
        try:
            with suppress(OSError):
                while (data := await reader.read(65_536)) and not writer.is_closing():
                    if lossy and self._rng.random() < self.loss:
                        self.dropped += 1
                        break
                    writer.write(data)
        finally:
            writer.close()
