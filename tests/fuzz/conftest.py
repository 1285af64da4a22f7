from contextlib import ExitStack

import pytest

from tests.fuzz.scenes import Scenes
from tests.support.servers import RedisServer, Server


@pytest.fixture(scope="module", params=["sqlite", pytest.param("redis", marks=pytest.mark.slow)])
def store(request):
    return request.param


@pytest.fixture(scope="module")
def scenes(store):
    """A server of its own: its log is checked, and odd tables play on in it."""
    with ExitStack() as stack:
        redis_url = stack.enter_context(RedisServer()).url if store == "redis" else None
        server = stack.enter_context(Server("--trusted-proxies=127.0.0.1", redis_url=redis_url))
        made = Scenes(server)
        stack.enter_context(made.door)
        yield made
