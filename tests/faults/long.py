"""The long fault run, on each set-up in turn. It exits with 1 if a promise was broken."""

import argparse
import sys

from tests.faults.scenarios import SCENARIOS


def run_one(name, tables, seed):
    """Prints the figures, and says whether all was well."""
    scenario = SCENARIOS[name]
    report = scenario.run(scenario.long, tables, seed=seed)
    lost, breaches = report.lost(), report.breaches()
    figures = {
        "tables": len(report.evidence),
        "faults": ", ".join(fault.__name__ for fault in scenario.long),
        "replies dropped": report.dropped_replies,
        "client retries": report.retries,
        "moves in the logs": sum(bool(entry.move) for one in report.evidence for entry in one.log),
        "moves acknowledged": report.acknowledged(),
        "acknowledged, then lost": dict(lost) or 0,
        "resets": report.resets(),
        "broken promises": dict(breaches) or "none",
    }
    print(name, *(f"  {label:24}{each}" for label, each in figures.items()), sep="\n", flush=True)
    return not breaches and (scenario.may_lose_moves or not lost)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SCENARIOS, default=list(SCENARIOS))
    parser.add_argument("--tables", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0, help="of deals, moves and victims")
    args = parser.parse_args()
    if args.tables < 8:
        parser.error("--tables must be at least 8, so that each fault meets moves")
    results = [run_one(name, args.tables, args.seed) for name in args.only]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
