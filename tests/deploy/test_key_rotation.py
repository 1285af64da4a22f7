"""The manual's three steps, each rolled over two replicas that differ for a while."""

import httpx
import pytest

from tests.support.servers import RedisServer, Server

NEW_KEY = "a-new-key-of-at-least-32-characters"


def post(server, path, token=None, **body):
    headers = {"authorization": f"Bearer {token}"} if token else {}
    return httpx.post(f"{server.http_url}/v1/{path}", json=body, headers=headers, timeout=60)


def new_guest(server):
    return post(server, "guests", displayName="Ada").json()


def refreshed(server, guest):
    again = post(server, "guests:refresh", guest["token"]).raise_for_status().json()
    assert again["player"] == guest["player"]
    return again


def restart(server, keys):
    assert server.stop() == 0
    server.env["UPCARD_SIGNING_KEYS"] = keys
    server.start()


@pytest.mark.slow
def test_nobody_is_logged_out_until_the_old_key_is_dropped():
    with (
        RedisServer() as redis,
        Server(redis_url=redis.url) as first,
        Server(redis_url=redis.url) as second,
    ):
        replicas = (first, second)
        sleeper = new_guest(first)
        guests = [sleeper]
        for keys in (f"store,{NEW_KEY}", f"{NEW_KEY},store"):
            for replica in replicas:
                restart(replica, keys)
                guests += map(new_guest, replicas)
                renewed = [refreshed(each, guest) for each in replicas for guest in guests]

        restart(first, NEW_KEY)
        for guest in renewed:
            refreshed(first, guest)
        refusal = post(first, "guests:refresh", sleeper["token"]).json()["error"]
        assert refusal["details"][0]["reason"] == "TOKEN_INVALID"
        assert NEW_KEY not in first.output() + second.output()
