"""Connect and gRPC-Web byte by byte, to send what no client library would."""

import base64
import json
import struct
from urllib.parse import unquote

from google.rpc import code_pb2, status_pb2

from tests.support.clients import Refused, Rest, grpc_path, reply_type

CONNECT_END, GRPC_WEB_END = 0x02, 0x80


def frame(data, flags=0):
    return struct.pack(">BI", flags, len(data)) + data


def _frames(chunks):
    buffer = b""
    for chunk in chunks:
        buffer += chunk
        while len(buffer) >= 5 and len(buffer) >= (end := 5 + int.from_bytes(buffer[1:5])):
            yield buffer[0], buffer[5:end]
            buffer = buffer[end:]
    assert not buffer


def _unpadded(text):
    return base64.b64decode(text + "==")


def connect_status(error):
    details = [
        {"type_url": f"type.googleapis.com/{each['type']}", "value": _unpadded(each["value"])}
        for each in error.get("details", [])
    ]
    code = code_pb2.Code.Value(error["code"].upper())
    return status_pb2.Status(code=code, message=error["message"], details=details)


def grpc_web_status(trailers):
    if packed := trailers.get("grpc-status-details-bin"):
        return status_pb2.Status.FromString(_unpadded(packed))
    message = unquote(trailers.get("grpc-message", ""))
    return status_pb2.Status(code=int(trailers["grpc-status"]), message=message)


def status_at_end(flags, data):
    if flags == GRPC_WEB_END:
        return grpc_web_status(dict(line.split(": ", 1) for line in data.decode().splitlines()))
    assert flags == CONNECT_END
    error = json.loads(data).get("error")
    return connect_status(error) if error else status_pb2.Status()


class Connect(Rest):
    unary_type, stream_type = "application/proto", "application/connect+proto"

    def send(self, method, headers, request):
        (reply,) = self.stream(method, headers, request)
        return reply

    def stream(self, method, headers, request):
        """The request may be bytes."""
        data = request if isinstance(request, bytes) else request.SerializeToString()
        kind = self.stream_type if method.descriptor.server_streaming else self.unary_type
        body = data if kind == Connect.unary_type else frame(data)
        for item in self.exchange(method, {"content-type": kind} | headers, body):
            if isinstance(item, bytes):
                yield reply_type(method).FromString(item)
            elif item.code:
                raise Refused(item)

    def exchange(self, method, headers, body):
        """Each message of the reply as bytes, then its Status."""
        with self.http.stream("POST", grpc_path(method), headers=headers, content=body) as reply:
            if reply.status_code == 415:
                yield status_pb2.Status(code=code_pb2.INVALID_ARGUMENT, message="content-type")
            elif reply.is_error:
                yield connect_status(json.loads(reply.read()))
            elif "grpc-status" in reply.headers:
                yield grpc_web_status(reply.headers)
            elif "+" in reply.headers["content-type"]:
                for flags, data in _frames(reply.iter_bytes()):
                    yield status_at_end(flags, data) if flags else data
            else:
                yield from (reply.read(), status_pb2.Status())


class GrpcWeb(Connect):
    unary_type = stream_type = "application/grpc-web+proto"
