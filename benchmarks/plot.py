"""Draws latency against load."""

from pathlib import Path
from typing import Final

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

_SERVERS: Final = (("grpc", "Upcard, gRPC", "#0b6e4f"), ("peer", "boardgame.io", "#b5482a"))


def draw(medians: dict[str, float], path: Path) -> None:
    figure = Figure(figsize=(7.5, 4.2), layout="constrained")
    axes = figure.subplots()
    for name, title, colour in _SERVERS:
        points = [
            key.removesuffix(".offered_rate")
            for key in medians
            if key.startswith(f"{name}@") and key.endswith(".offered_rate")
        ]
        rates = [medians[f"{point}.offered_rate"] for point in points]
        for share, style in (("p99", "o-"), ("p50", ".--")):
            times = [medians[f"{point}.{share}_ms"] for point in points]
            axes.plot(rates, times, style, color=colour, label=f"{title}: {share}")
    axes.set(xlabel="Moves offered a second", ylabel="From a move to its last watcher (ms)")
    axes.set_xlim(left=0)
    axes.set_yscale("log")
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.grid(which="both", alpha=0.2)
    axes.legend()
    path.parent.mkdir(parents=True, exist_ok=True)
    # The same figures give the same file, with its text kept as text.
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "upcard"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})
