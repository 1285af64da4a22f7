"""A bad network between a client and a test's own server."""

import contextlib
import select
import socket
import socketserver
import threading


class CuttingProxy(socketserver.ThreadingTCPServer):
    """Drops every open connection after each `every` bytes of replies, `cuts` times in all.

    The reply that crosses the mark is swallowed, so the server has acted and the client can't know.
    """

    daemon_threads = True

    def __init__(self, target, *, every=6000, cuts=4):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.target = ("127.0.0.1", int(target.rpartition(":")[2]))
        self.address = f"127.0.0.1:{self.server_address[1]}"
        self.cuts_left = cuts
        self.clients = set()
        self._every = self._allowance = every
        self._lock = threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def lets_through(self, size):
        with self._lock:
            self._allowance -= size
            if self._allowance > 0 or not self.cuts_left:
                return True
            self._allowance, self.cuts_left = self._every, self.cuts_left - 1
            for client in list(self.clients):
                with contextlib.suppress(OSError):
                    client.shutdown(socket.SHUT_RDWR)
            return False


class _Relay(socketserver.BaseRequestHandler):
    def handle(self):
        client, proxy = self.request, self.server
        proxy.clients.add(client)
        with contextlib.suppress(OSError), socket.create_connection(proxy.target) as server:
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while True:
                source = select.select([client, server], [], [])[0][0]
                data = source.recv(65536)
                if not data or (source is server and not proxy.lets_through(len(data))):
                    break
                (client if source is server else server).sendall(data)
        proxy.clients.discard(client)
