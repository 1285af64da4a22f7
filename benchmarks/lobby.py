"""Makes full tables on either server, through its own REST API."""

import hashlib
from collections.abc import Iterable
from typing import Any, Final

from benchmarks.load.seats import Ticket
from benchmarks.servers import Peer, Upcard

SEATS: Final = 4
# For tables that are left unfinished: on autoplay they would disturb later measurements.
PATIENT: Final = {"turn_timeout": "86400s"}


def hearts_of(deals: int, **options: object) -> dict[str, Any]:
    """A request for a game that ends after so many deals, unless someone reaches 500."""
    return {"rules": {"hearts": {"max_deals": deals, "target_score": 500, **options}}}


def hearts_moves(deals: int) -> int:
    """52 cards a deal, and four passes in three deals of four."""
    return 52 * deals + SEATS * (deals - deals // 4)


def seed_of(number: int) -> bytes:
    return hashlib.sha256(str(number).encode()).digest()


def guest(server: Upcard) -> str:
    return server.call("/v1/guests", {"display_name": "Player"})["token"]


def upcard_table(server: Upcard, request: dict[str, Any]) -> list[Ticket]:
    tokens = [guest(server) for _ in range(SEATS)]
    table_id = server.call("/v1/tables", request, tokens[0])["id"]
    for token in tokens[1:]:
        server.call(f"/v1/tables/{table_id}:join", {}, token)
    return [Ticket(0, table_id, seat, token) for seat, token in enumerate(tokens)]


def seated_at(tables: Iterable[list[Ticket]], ports: list[int]) -> list[list[Ticket]]:
    """Deal each table's seats out over the ports, so that neighbours use different ones."""
    return [
        [ticket._replace(port=ports[ticket.seat % len(ports)]) for ticket in table]
        for table in tables
    ]


def peer_table(server: Peer, deals: int) -> list[Ticket]:
    created = server.call("create", {"numPlayers": SEATS, "setupData": {"deals": deals}})
    match_id, tickets = created["matchID"], []
    for seat in range(SEATS):
        joined = server.call(f"{match_id}/join", {"playerID": str(seat), "playerName": "Player"})
        port = server.ports["http_port"]
        tickets.append(Ticket(port, match_id, seat, joined["playerCredentials"]))
    return tickets
