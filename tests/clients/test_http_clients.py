"""What some common HTTP clients do, and uvicorn alone would get wrong."""

import http.client
import json
import socket
import subprocess

import pytest

from tests.support.servers import PATIENCE_SECONDS, tool

OFFER = {"connection": "Upgrade, HTTP2-Settings", "upgrade": "h2c", "http2-settings": "AAMAAABk"}


@pytest.fixture
def connection(server):
    opened = http.client.HTTPConnection("127.0.0.1", server.http_port, timeout=PATIENCE_SECONDS)
    yield opened
    opened.close()


def test_curl_keeps_its_body_when_it_offers_http2(server):
    command = [tool("curl"), "-s", "--http2", "-d", '{"displayName": "Ada"}']
    reply = subprocess.check_output([*command, f"{server.http_url}/v1/guests"])
    assert json.loads(reply)["player"]["displayName"] == "Ada"


@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_sent_after_the_offer_is_read_on_a_kept_connection(connection, chunked):
    for name in ("Ada", "Bob"):
        body = json.dumps({"displayName": name}).encode()
        connection.request("POST", "/v1/guests", [body] if chunked else body, OFFER)
        assert json.load(connection.getresponse())["player"]["displayName"] == name


def test_a_request_for_a_tunnel_is_refused(connection):
    connection.request("CONNECT", "/v1/games", headers=OFFER)
    assert connection.getresponse().status == 405


def test_headers_have_a_limit(server):
    with socket.create_connection(("127.0.0.1", server.http_port), PATIENCE_SECONDS) as client:
        client.sendall(b"GET /v1/games HTTP/1.1\r\nx-long: ".ljust(64 * 1024 + 1, b"x"))
        assert b"Headers may have at most" in client.recv(1000)
