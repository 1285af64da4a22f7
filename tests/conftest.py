import os

import pytest

from tests.support.servers import ROOT, RedisServer, Server

os.environ["PATH"] = f"{ROOT / '.tools/bin'}{os.pathsep}{os.environ['PATH']}"
# Everything here is on loopback, which a proxy of the machine's must not get to see.
os.environ["no_proxy"] = ",".join(filter(None, [os.environ.get("no_proxy"), "127.0.0.1,localhost"]))


@pytest.fixture(scope="session")
def redis_server():
    with RedisServer() as running:
        yield running


@pytest.fixture(scope="session")
def server():
    """A server with the embedded store."""
    with Server() as running:
        yield running
