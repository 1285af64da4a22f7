import os
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def rest(server):
    """A REST client with a new guest's token."""
    with httpx.Client(base_url=server.http_url, timeout=60, trust_env=False) as client:
        token = client.post("/v1/guests", json={"displayName": "Ada"}).json()["token"]
        client.headers["authorization"] = f"Bearer {token}"
        yield client


@pytest.fixture(scope="session")
def typescript(tmp_path_factory):
    """A copy of the TypeScript example, with its packages installed and fresh stubs."""
    folder = tmp_path_factory.mktemp("typescript")
    leftovers = shutil.ignore_patterns("node_modules", "gen")
    shutil.copytree(ROOT / "examples/typescript", folder, ignore=leftovers, dirs_exist_ok=True)
    shutil.copy(Path(__file__).with_name("connect_web.ts"), folder)
    install = ["npm", "install", "--no-audit", "--no-fund", "--prefer-offline"]
    subprocess.run(install, cwd=folder, check=True, timeout=600)
    path = f"{folder / 'node_modules/.bin'}{os.pathsep}{os.environ['PATH']}"
    generate = [sys.executable, ROOT / "tools/stubs.py", "typescript", "--out", "gen"]
    subprocess.run(generate, cwd=folder, check=True, env=os.environ | {"PATH": path})
    return folder
