"""Starts the servers on loopback, and reads what they cost from the operating system."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing, suppress
from http.client import HTTPConnection
from pathlib import Path
from typing import Any, Final, Self
from urllib.parse import urlsplit

import psutil
import redis
from prometheus_client.parser import text_string_to_metric_families

from benchmarks.errors import BenchmarkError

ROOT: Final = Path(__file__).parent.parent
_PEER: Final = ROOT / "benchmarks" / "peer"
_PATIENCE_SECONDS: Final = 120


def wait_for(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise BenchmarkError(f"waited {_PATIENCE_SECONDS} s in vain for {what}")
        time.sleep(0.05)


def program(name: str) -> str:
    found = shutil.which(name) or shutil.which(name, path=Path(sys.executable).parent)
    if not found:
        raise BenchmarkError(f"{name} is not installed")
    return found


def _connect(port: int) -> HTTPConnection:
    return HTTPConnection("127.0.0.1", port, timeout=_PATIENCE_SECONDS)


def _request(connection: HTTPConnection, path: str, body: object = None, token: str = "") -> bytes:
    """POST the body as JSON, or GET without one."""
    headers = {"content-type": "application/json"}
    if token:
        headers["authorization"] = f"Bearer {token}"
    if body is None:
        connection.request("GET", path, headers=headers)
    else:
        connection.request("POST", path, json.dumps(body).encode(), headers)
    response = connection.getresponse()
    reply = response.read()
    if response.status != 200:
        raise BenchmarkError(f"{urlsplit(path).path} gave {response.status}: {reply[:300]!r}")
    return reply


class Server:
    """A program in a scratch folder, which also takes its log."""

    def __init__(self, *command: str, **variables: str) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="upcard-benchmark-")
        self._log = Path(self._folder.name, "log")
        # Stray settings must not change what is measured.
        foreign = ("UPCARD_", "OTEL_", "NODE_", "FLATFILE_")
        kept = {name: value for name, value in os.environ.items() if not name.startswith(foreign)}
        with self._log.open("wb") as log:
            self.process = psutil.Popen(
                command, cwd=self._folder.name, env=kept | variables, stdout=log, stderr=log
            )
        self.ports: dict[str, int] = {}

    def __enter__(self) -> Self:
        try:
            wait_for(self._has_started, f"{type(self).__name__} to start")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error: object) -> None:
        # Nothing here is worth a drain or a last save.
        for process in self._family():
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.wait()
        self._folder.cleanup()

    def _has_started(self) -> bool:
        log = self._log.read_text(errors="replace")
        if self.process.poll() is not None:
            raise BenchmarkError(f"{type(self).__name__} stopped while starting:\n{log[-2000:]}")
        return self._is_ready(log)

    def _is_ready(self, log: str) -> bool:
        for line in log.splitlines():
            if '"serving"' in line and line.endswith("}"):
                self.ports = json.loads(line)
        return bool(self.ports)

    def _family(self) -> list[psutil.Process]:
        try:
            return [self.process, *self.process.children(recursive=True)]
        except psutil.NoSuchProcess:
            return []

    def cpu_seconds(self, only_children: bool = False) -> float:
        """User and system time of every thread and every child, living or ended."""
        total = 0.0
        for process in self._family()[only_children:]:
            with suppress(psutil.NoSuchProcess):
                total += sum(process.cpu_times()[:4])
        return total

    def resident_bytes(self) -> int:
        return sum(process.memory_info().rss for process in self._family())


class Redis(Server):
    def __init__(self) -> None:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        self.url = f"redis://127.0.0.1:{port}"
        self.client: Any = redis.Redis.from_url(self.url, socket_timeout=_PATIENCE_SECONDS)
        address = ("--bind", "127.0.0.1", "--port", str(port))
        durability = ("--appendonly", "yes", "--appendfsync", "everysec", "--save", "")
        super().__init__(program("redis-server"), *address, *durability)

    def __exit__(self, *error: object) -> None:
        self.client.close()
        super().__exit__(*error)

    def _is_ready(self, log: str) -> bool:
        return "Ready to accept connections" in log


class Upcard(Server):
    def __init__(self, store: Redis, *flags: str) -> None:
        self.store = store
        serve = (sys.executable, "-m", "upcard_service", "serve", "--redis-url", store.url)
        ports = ("--grpc-port", "0", "--http-port", "0", "--metrics-port", "0")
        super().__init__(*serve, *ports, *flags, UPCARD_RATE_LIMITS="off")
        # Kept open: a connection for each call would use up the ports that the watchers need.
        self._http: HTTPConnection | None = None

    def __exit__(self, *error: object) -> None:
        if self._http:
            self._http.close()
        super().__exit__(*error)

    def call(self, path: str, body: object = None, token: str = "") -> Any:
        self._http = self._http or _connect(self.ports["http_port"])
        return json.loads(_request(self._http, path, body, token))

    def metric(self, name: str, **labels: str) -> int:
        with closing(_connect(self.ports["metrics_port"])) as connection:
            text = _request(connection, "/metrics").decode()
        return sum(
            round(sample.value)
            for family in text_string_to_metric_families(text)
            for sample in family.samples
            if sample.name == name and labels.items() <= sample.labels.items()
        )


class Peer(Server):
    def __init__(self) -> None:
        if not (_PEER / "node_modules" / "boardgame.io").exists():
            install = (program("npm"), "install", "--ignore-scripts", "--no-audit", "--no-fund")
            done = subprocess.run(install, cwd=_PEER, capture_output=True, text=True)
            if done.returncode:
                raise BenchmarkError(f"npm could not install boardgame.io:\n{done.stderr}")
        super().__init__(program("node"), str(_PEER / "server.js"), NODE_ENV="production")

    def call(self, path: str, body: object = None) -> Any:
        with closing(_connect(self.ports["http_port"])) as connection:
            return json.loads(_request(connection, f"/games/tricks/{path}", body))


class EmptyGrpc(Server):
    def __init__(self) -> None:
        super().__init__(sys.executable, str(ROOT / "benchmarks" / "empty_grpc.py"))
