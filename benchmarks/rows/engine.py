"""The engine alone, against OpenSpiel."""

from benchmarks.lab import Lab, Rows, Series, record


def measure(lab: Lab, rows: list[str]) -> Rows:
    # Only this row needs OpenSpiel, which is slow to load.
    from benchmarks import engine_speed

    series: Series = {}
    for _ in range(lab.size.rounds):
        speeds = engine_speed.measure(rounds=1, games=lab.size.engine_games)
        record(series, "upcard", {"rate": speeds.upcard})
        record(series, "open_spiel", {"rate": speeds.open_spiel})
    yield {"engine": series}
