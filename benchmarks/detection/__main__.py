"""Fraud caught for each false alarm: `./run benchmark detection`. docs/detection.md has the method and the figures."""

import argparse
from pathlib import Path

import pandas as pd

from benchmarks.detection import handbook
from benchmarks.detection.components import components
from benchmarks.detection.methods import PEERS, with_methods
from benchmarks.detection.simulated import TRAIN_UNTIL, World, world
from benchmarks.traffic import records_of
from scoring.backtest import backtest
from scoring.learn.evaluation import BLEND, Evaluation
from scoring.reading import Reading
from scoring.streams import CALLS

SEEDS = (101, 102, 103)
"""Not for tuning: use any others for that."""
FALSE_RATE = 1.0
WORKS = {
    "calls": ("calls", True),
    "calls-unlabelled": ("calls", False),
    "logins": ("logins", True),
    "payments": ("payments", True),
}


def measure(each: World, labelled: bool, with_components: bool) -> dict[str, int]:
    result = each.run(labelled)
    outcomes, methods = with_methods(result)
    evaluation = Evaluation(outcomes, each.truth, TRAIN_UNTIL)
    queue = evaluation.at_the_cut()
    if with_components:
        print(components(result.history).round(2).to_string(), flush=True)
    counts = {
        "incidents": queue.incidents,
        "account-days": queue.account_days,
        "at the cut": queue.caught,
        "false at the cut": queue.false_cases,
    }
    return counts | {name: evaluation.at_rate(FALSE_RATE, name).caught for name in methods}


def report(work: str, by_seed: pd.DataFrame) -> None:
    total = by_seed.sum()
    incidents, false_rate = total["incidents"], 1000 * total["false at the cut"] / total["account-days"]
    print(f"\n{work}: {incidents:,.0f} incidents in {total['account-days']:,.0f} account-days")
    for name in by_seed.columns[4:]:
        print(f"  {'blend' if name == BLEND else name:20} {total[name] / incidents:6.1%}  {by_seed[name].tolist()}")
    best = total.reindex(PEERS).max()
    print(f"  misses: {incidents - total[BLEND]:.0f}, and {incidents - best:.0f} for the best of the four")
    print(
        f"  at the default cut: {total['at the cut'] / incidents:.1%}, {false_rate:.2f} false cases per 1,000",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--works", nargs="*", choices=WORKS, default=list(WORKS))
    parser.add_argument("--seeds", nargs="+", type=int, default=SEEDS)
    parser.add_argument("--components", action="store_true", help="also rank the signature's components")
    parser.add_argument("--handbook", type=Path, metavar="FOLDER", help="the Handbook's daily .pkl files")
    parser.add_argument("--nodobo", type=Path, metavar="FILE", help="the Nodobo calls, with user, other and timestamp")
    options = parser.parse_args()

    rows: dict[str, list[dict[str, int]]] = {work: [] for work in options.works}
    for stream in dict.fromkeys(WORKS[work][0] for work in rows):
        own = [work for work in rows if WORKS[work][0] == stream]
        for seed in options.seeds:
            each = world(stream, seed)
            for work in own:
                rows[work].append(
                    measure(each, WORKS[work][1], options.components and work == own[0] and not rows[work])
                )
        for work in own:
            report(work, pd.DataFrame(rows[work]))
    if options.handbook:
        found = handbook.average_precisions(handbook.transactions(options.handbook, handbook.TEST_WEEK))
        print("\nHandbook, average precision:", ", ".join(f"{name} {value:.3f}" for name, value in found.items()))
    if options.nodobo:
        reading = Reading("calls", mapping={"account": "user", "number": "other", "time": "timestamp"}, region="GB")
        result = backtest(CALLS, records_of(options.nodobo.read_bytes(), reading))
        figures = Evaluation(result.outcomes, result.history.labels).at_the_cut()
        print(f"\nNodobo: {figures.cases} cases in {figures.account_days:,} account-days")


if __name__ == "__main__":
    main()
