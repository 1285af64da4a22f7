"""TLS as a setting, on both ports."""

import ssl

import httpx
import pytest

from tests.deploy.players import by_each_transport, play_a_game
from tests.support.certificates import self_signed
from tests.support.servers import Server
from tests.support.transports import Grpc, Unavailable, trusting


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    return self_signed(tmp_path_factory.mktemp("tls"))


@pytest.fixture(scope="module")
def secure(certificate):
    files = f"--tls-cert-file={certificate.file}", f"--tls-key-file={certificate.key_file}"
    with Server(*files) as server:
        server.https_url = server.http_url.replace("http:", "https:")
        yield server


async def test_games_are_played_over_tls_by_each_transport(secure, certificate):
    for each in by_each_transport(
        secure.https_url, secure.grpc_target, certificate_file=certificate.file
    ):
        assert not (await play_a_game(each)).breaks


async def test_neither_port_answers_in_the_clear(secure):
    with pytest.raises(httpx.TransportError):
        httpx.get(f"{secure.http_url}/healthz")
    plain = Grpc(secure.grpc_target)
    with pytest.raises(Unavailable):
        await plain.log_in()
    await plain.aclose()


async def test_both_ports_show_the_configured_certificate(secure, tmp_path):
    other = self_signed(tmp_path).file
    with pytest.raises(httpx.ConnectError, match="CERTIFICATE_VERIFY_FAILED"):
        httpx.get(f"{secure.https_url}/healthz", verify=trusting(other))
    doubting = Grpc(secure.grpc_target, other)
    with pytest.raises(Unavailable, match="CERTIFICATE_VERIFY_FAILED"):
        await doubting.log_in()
    await doubting.aclose()


@pytest.mark.parametrize("version", [ssl.TLSVersion.TLSv1_2, ssl.TLSVersion.TLSv1_3])
def test_older_and_newer_phones_can_connect(secure, certificate, version):
    context = ssl.create_default_context(cafile=certificate.file)
    context.minimum_version = context.maximum_version = version
    assert httpx.get(f"{secure.https_url}/readyz", verify=context).status_code == 200


def test_a_key_of_another_certificate_stops_the_start(certificate, tmp_path):
    stray = self_signed(tmp_path).key_file
    server = Server(f"--tls-cert-file={certificate.file}", f"--tls-key-file={stray}")
    with pytest.raises(AssertionError, match=r"--tls-key-file .* cannot be loaded"), server:
        pass
