"""gRPC, REST with server-sent events, and WebSocket, behind the one interface that players use."""

import json
import ssl
from contextlib import asynccontextmanager, contextmanager
from functools import cache

import grpc
import httpx
import websockets
from google.protobuf.json_format import MessageToJson, Parse

from tests.support.clients import Refused
from upcard.v1 import table_service_pb2 as messages
from upcard.v1.event_pb2 import Update
from upcard.v1.player_service_pb2 import CreateGuestRequest
from upcard.v1.player_service_pb2_grpc import PlayerServiceStub
from upcard.v1.table_pb2 import Table
from upcard.v1.table_service_pb2_grpc import TableServiceStub

PATIENCE = 120


class Unavailable(Exception):
    """What a client is told to retry. Any other error of the server is a ``Refused``."""


@cache
def trusting(certificate_file):
    if certificate_file is None:
        return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    return ssl.create_default_context(cafile=certificate_file)


class Grpc:
    def __init__(self, target, certificate_file=None, host=None, options=()):
        # Channels to one address would otherwise share a connection.
        options = [("grpc.use_local_subchannel_pool", 1), ("grpc.enable_http_proxy", 0), *options]
        options += [("grpc.max_reconnect_backoff_ms", 1000)]
        if host:
            options += [("grpc.ssl_target_name_override", host)]
        if certificate_file:
            credentials = grpc.ssl_channel_credentials(certificate_file.read_bytes())
            self._channel = grpc.aio.secure_channel(target, credentials, options)
        else:
            self._channel = grpc.aio.insecure_channel(target, options)
        self._tables = TableServiceStub(self._channel)

    @contextmanager
    def _errors(self):
        try:
            yield
        except grpc.aio.AioRpcError as error:
            if error.code() is grpc.StatusCode.UNAVAILABLE:
                raise Unavailable(error.details()) from error
            raise Refused.from_grpc(error) from None

    async def log_in(self):
        with self._errors():
            request = CreateGuestRequest(display_name="Ada")
            guest = await PlayerServiceStub(self._channel).CreateGuest(request, timeout=PATIENCE)
        self.use(guest.token)

    def use(self, token):
        self._metadata = (("authorization", f"Bearer {token}"),)

    async def create(self, request):
        with self._errors():
            return await self._tables.CreateTable(request, metadata=self._metadata)

    async def act(self, move):
        """Gives the reply, which a WebSocket passes to its ``on_answer`` instead."""
        with self._errors():
            return await self._tables.ApplyAction(move, metadata=self._metadata, timeout=PATIENCE)

    @asynccontextmanager
    async def watch(self, table_id, cursor):
        request = messages.WatchTableRequest(table_id=table_id, cursor=cursor)
        call = self._tables.WatchTable(request, metadata=self._metadata)
        try:
            with self._errors():
                yield aiter(call)
        finally:
            call.cancel()

    async def aclose(self):
        await self._channel.close()


class Rest:
    def __init__(self, url, certificate_file=None, host=None):
        self._url, self._tls, self._host = httpx.URL(url), trusting(certificate_file), host
        self._http = httpx.AsyncClient(
            base_url=url,
            verify=self._tls,
            headers={"host": host} if host else {},
            timeout=PATIENCE,
            trust_env=False,
        )
        self._extensions = {"sni_hostname": host} if host else {}

    @asynccontextmanager
    async def _request(self, method, path, **options):
        options["extensions"] = self._extensions
        try:
            async with self._http.stream(method, path, **options) as reply:
                if reply.status_code in (502, 503):
                    raise Unavailable(f"HTTP {reply.status_code}")
                if reply.status_code != 200:
                    raise Refused.from_json(await reply.aread())
                yield reply
        except (httpx.NetworkError, httpx.RemoteProtocolError) as error:
            raise Unavailable(repr(error)) from error

    async def _post(self, path, request):
        async with self._request("POST", path, content=MessageToJson(request)) as reply:
            return await reply.aread()

    async def log_in(self):
        guest = await self._post("/v1/guests", CreateGuestRequest(display_name="Ada"))
        self.use(json.loads(guest)["token"])

    def use(self, token):
        self.token = token
        self._http.headers["authorization"] = f"Bearer {token}"

    async def create(self, request):
        return Parse(await self._post("/v1/tables", request), Table())

    async def act(self, move):
        return Parse(await self._post(f"/v1/tables/{move.table_id}:act", move), Update())

    @asynccontextmanager
    async def watch(self, table_id, cursor):
        path = f"/v1/tables/{table_id}:watch"
        async with self._request("GET", path, params={"cursor": cursor}) as reply:
            yield self._updates(reply)

    async def _updates(self, reply):
        async for line in reply.aiter_lines():
            if line.startswith("data:"):
                if error := json.loads(line[5:]).get("error"):
                    if error["status"] != "UNAVAILABLE":
                        raise Refused.from_json(line[5:])
                    raise Unavailable(error["message"])
                yield Parse(line[5:], Update())

    async def aclose(self):
        await self._http.aclose()


class WebSocket(Rest):
    def on_answer(self, result):
        """Gets the ``Update`` or ``Refused`` that answers an act."""
        if isinstance(result, Refused):
            raise result

    async def act(self, move):
        act = messages.PlayAct(decision=move.decision, action=move.action)
        await self._socket.send(messages.PlayRequest(act=act).SerializeToString())

    @asynccontextmanager
    async def watch(self, table_id, cursor):
        secure = self._url.scheme == "https"
        origin = f"{'wss' if secure else 'ws'}://{self._host or self._url.netloc.decode()}"
        connecting = websockets.connect(
            f"{origin}/v1/tables/{table_id}:play",
            host=self._url.host,
            port=self._url.port,
            ssl=self._tls if secure else None,
            proxy=None,
            open_timeout=PATIENCE,
            ping_interval=None,
        )
        opening = messages.PlayRequest(open=messages.PlayOpen(cursor=cursor, token=self.token))
        try:
            async with connecting as self._socket:
                await self._socket.send(opening.SerializeToString())
                yield self._updates(self._socket)
        except websockets.InvalidStatus as error:
            assert error.response.status_code in (502, 503), error
            raise Unavailable(str(error)) from error
        except (websockets.ConnectionClosed, websockets.InvalidMessage, ConnectionError) as error:
            raise Unavailable(repr(error)) from error

    async def _updates(self, socket):
        async for frame in socket:
            response = messages.PlayResponse.FromString(frame)
            refusal = Refused(response.refusal) if response.HasField("refusal") else None
            if refusal and refusal.status == "UNAVAILABLE":
                raise Unavailable(refusal.message)
            if response.decision:
                self.on_answer(refusal or response.update)
            elif refusal:
                raise refusal
            yield response.update
