"""Fills the marked parts of docs/performance.md from the results."""

import re
from pathlib import Path
from typing import Final

from benchmarks import report, sizing
from benchmarks.errors import BenchmarkError
from benchmarks.results import Results

_FEWEST_ROUNDS: Final = 3
_PLOT: Final = "images/latency.svg"


def write(results: Results, page: Path) -> None:
    if not results:
        raise BenchmarkError("there are no results: run the benchmark first")
    for name, row in results.items():
        if row["size"]["rounds"] < _FEWEST_ROUNDS:
            raise BenchmarkError(f"{name} has fewer than {_FEWEST_ROUNDS} rounds: run it again")
    parts = {"figures": report.figures(results), "hardware": _hardware(results)}
    if costs := _costs(results):
        parts["costs"] = costs
    if "latency" in results or "thinking" in results:
        parts["latency"] = _latency(results)
    if all(row in results for row in sizing.NEEDED_ROWS):
        parts["sizing"] = sizing.estimate(results)
    if "curve" in results:
        # Loading matplotlib takes a second that most runs can save.
        from benchmarks import plot

        plot.draw(results["curve"]["medians"], page.parent / _PLOT)
        parts["plot"] = f"![Latency against load, for Upcard and boardgame.io]({_PLOT})"
    text = page.read_text()
    for name, part in parts.items():
        marked = re.search(f"<!-- {name} -->\n(.*?)<!-- /{name} -->", text, re.DOTALL)
        if not marked:
            raise BenchmarkError(f"{page.name} has lost its <!-- {name} --> markers")
        text = f"{text[: marked.start(1)]}\n{part}\n\n{text[marked.end(1) :]}"
    page.write_text(text)


def _hardware(results: Results) -> str:
    """One paragraph, unless the rows come from different runs."""
    runs: dict[str, list[str]] = {}
    for name, row in results.items():
        text = (
            f"{row['machine']['hardware']}; {row['machine']['software']}. Measured on"
            f" {row['date']}, in {row['size']['rounds']} rounds."
        )
        runs.setdefault(text, []).append(f"`{name}`")
    paragraphs = [
        f"{', '.join(rows)}: {text}" if len(runs) > 1 else text for text, rows in runs.items()
    ]
    if loads := [row["other_load"] for row in results.values() if row["other_load"] is not None]:
        paragraphs.append(f"In the most disturbed row, other programs used {max(loads):.2f} cores.")
    return "\n\n".join(paragraphs)


def _costs(results: Results) -> str:
    cases = [(row, row, f"`{row}`") for row in ("grpc", "websocket", "replicas", "unary")]
    lines = []
    for row, name, title in (*cases, ("grpc", "peer", "boardgame.io")):
        if row in results:
            cpu, redis, generator, rate, moves, views = (
                results[row]["medians"].get(f"{name}.{key}")
                for key in ("cpu_us", "redis_us", "generator_us", "wall_rate", "moves", "views")
            )
            shown = (f"{value:,.0f}" for value in (cpu - redis, redis, generator, rate))
            lines.append((title, *shown, f"{views / moves:.2f}" if views else ""))
    header = ("", "server µs", "Redis µs", "generator µs", "moves a second by the clock", "views")
    return report.markdown_table(header, lines) if lines else ""


def _latency(results: Results) -> str:
    cases = (
        ("latency", "peer", "boardgame.io"),
        ("latency", "grpc", "Upcard, gRPC"),
        ("latency", "websocket", "Upcard, WebSocket with JSON"),
        ("thinking", "standard", "Upcard, gRPC, beside standard bots"),
        ("thinking", "strong", "Upcard, gRPC, beside strong bots"),
    )
    keys = ("p50_ms", "generator_lag_p99_ms")
    lines = [
        (title, *(f"{results[row]['medians'][f'{name}.{key}']:.2f}" for key in keys))
        for row, name, title in cases
        if row in results
    ]
    text = report.markdown_table(("", "median latency (ms)", "generator's p99 lag (ms)"), lines)
    if "thinking" in results:
        moves, fallbacks, seconds = (
            results["thinking"]["medians"][f"strong.{key}"]
            for key in ("bot_moves", "bot_fallbacks", "thinking_seconds")
        )
        text += (
            f"\n\nIn a round, the strong bots thought for {seconds:.1f} s of CPU. Of their"
            f" {moves:.0f} moves, {fallbacks:.0f} fell back to the standard bot."
        )
    return text
