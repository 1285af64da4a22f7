"""A ``grpc.aio`` server whose ApplyAction does nothing, on the event loop that Upcard uses."""

import json

import grpc
import uvloop


async def _nothing(request: bytes, context: object) -> bytes:
    return b""


async def _serve() -> None:
    methods = {"ApplyAction": grpc.unary_unary_rpc_method_handler(_nothing)}
    service = grpc.method_handlers_generic_handler("upcard.v1.TableService", methods)
    server = grpc.aio.server(handlers=[service])
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    print(json.dumps({"event": "serving", "grpc_port": port}), flush=True)
    await server.wait_for_termination()


if __name__ == "__main__":
    uvloop.run(_serve())
