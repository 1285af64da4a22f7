"""Tables for tests that hurt the store under a running server."""

from tests.support.clients import Refused
from tests.support.servers import wait_until

ONE_DEAL = {"hearts": {"max_deals": 1}}


def against_bots(player, **request):
    """A started table that waits for the player for ever, unless the request says otherwise."""
    defaults = {"rules": ONE_DEAL, "turn_timeout": {}, "bot_delay": {}}
    return player.CreateTable(bots=["BOT_LEVEL_RANDOM"] * 3, **defaults | request)


def at_rest(player, **request):
    """Such a table once its bots have passed, so that nothing changes by itself."""
    table_id = against_bots(player, **request).id
    return player.wait_for(table_id, lambda table: sum(s.awaited for s in table.seats) == 1)


def retried(call):
    def attempt():
        try:
            return call()
        except Refused as error:
            assert error.reason == "STORE_UNAVAILABLE", error
            return None

    return wait_until(attempt, "the store to answer")


def logged(server, event):
    return [line for line in server.logs() if line["event"] == event]
