"""The set-ups that the fault run is made on, for the tests and for the long form."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from tests.faults.run import fault_run
from tests.faults.strikes import (
    cut_pub_sub,
    kill_cut_off_primary,
    kill_primary,
    kill_redis,
    kill_replica,
)
from tests.support.redis_setups import DURABLE, RedisCluster, RedisSentinel, RedisStandalone

_CRASHES = (kill_replica, cut_pub_sub, kill_redis)
_FAILOVERS = (kill_replica, cut_pub_sub, kill_cut_off_primary)
_SENTINEL = partial(RedisSentinel, down_after_ms=3000)


class Scenario(NamedTuple):
    setup: Callable
    short: tuple = _CRASHES
    long: tuple = _CRASHES * 3
    flags: tuple = ()
    may_lose_moves: bool = False

    def run(self, faults, tables, **options):
        with self.setup(*DURABLE) as redis:
            if isinstance(redis, RedisSentinel):
                redis.wait_until_watched()
            return fault_run(redis, faults, tables, flags=self.flags, **options)


_FAILING_OVER = Scenario(
    _SENTINEL, _FAILOVERS, (kill_replica, cut_pub_sub, kill_primary, *_FAILOVERS, kill_replica)
)
SCENARIOS = {
    "redis": Scenario(RedisStandalone),
    "cluster": Scenario(RedisCluster),
    "valkey": Scenario(partial(RedisStandalone, program="valkey-server")),
    "sentinel": _FAILING_OVER._replace(may_lose_moves=True),
    "sentinel-wait": _FAILING_OVER._replace(flags=("--redis-wait-replicas=1",)),
}
