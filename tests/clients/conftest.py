import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.support.servers import PATIENCE_SECONDS, ROOT, tool


@pytest.fixture(scope="module")
def browser():
    # Not for the session: Playwright's event loop would be in the way of other modules' tests.
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=tool("chromium"))


@pytest.fixture
def page(browser):
    with browser.new_page(viewport={"width": 1280, "height": 900}) as opened:
        opened.set_default_timeout(PATIENCE_SECONDS * 1000)
        yield opened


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
