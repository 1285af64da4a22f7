"""The real @connectrpc/connect-web client in Chromium, on a page of another origin."""

import subprocess

import pytest

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def bundle(typescript):
    build = ["node_modules/.bin/esbuild", "connect_web.ts", "--bundle", "--global-name=client"]
    return subprocess.check_output(build, cwd=typescript, text=True)


@pytest.mark.parametrize("encoding", ["json", "binary"])
@pytest.mark.parametrize("protocol", ["connect", "grpc-web"])
def test_a_browser_plays_through_generated_stubs(server, page, bundle, protocol, encoding):
    # The metrics port serves only as a second origin, so that every call needs CORS.
    page.goto(server.metrics_url)
    page.add_script_tag(content=bundle)
    seen = page.evaluate("(all) => client.report(...all)", [server.http_url, protocol, encoding])
    assert seen == {
        "games": ["hearts", "shithead"],
        "name": "Zoë",
        "refusals": [
            "InvalidArgument INVALID_CARD",
            "Unauthenticated TOKEN_MISSING",
            "InvalidArgument REQUEST_TOO_LARGE",
        ],
        "everyEventOnce": True,
        "places": 2,
    }
