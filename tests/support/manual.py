"""Reads the manual's examples, so that tests can run them."""

import re

from tests.support.servers import ROOT


def blocks(page, language):
    """The code blocks in one language. The page's path is from the project's root."""
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
