"""Does feedback make the queue better? ./run benchmark learning [--stream calls] [--accounts 600] [--seeds 5 6 7 8]

For each seed, two installs get the same simulated records. In one, every case gets a simulated verdict each day,
victims' reports are imported each week, and the weekly challenger is promoted unless it did worse. The other gets no
feedback. The seeds are pooled, with one cut for each side. Seeds 1 to 4 are for development.
"""

from argparse import ArgumentParser
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

from benchmarks.learning.measures import Ranks, false_cases_at_recall, interval_of_ratio
from benchmarks.learning.process import JUDGED_FROM_WEEK, run_install
from benchmarks.learning.world import WEEKS

RECALLS = (0.8, 0.9, 0.95, 0.98)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--stream", choices=["calls", "logins", "payments"], default="calls")
    parser.add_argument("--accounts", type=int, default=600)
    parser.add_argument("--seeds", type=int, nargs="+", default=[5, 6, 7, 8])
    given = parser.parse_args()
    with ProcessPoolExecutor(2, get_context("spawn"), max_tasks_per_child=1) as processes:
        install = partial(run_install, stream=given.stream, accounts=given.accounts)
        started = [[processes.submit(install, side, seed=seed) for seed in given.seeds] for side in (True, False)]
        fed, unfed = ([each.result() for each in side] for side in started)
    for seed, without, result in zip(given.seeds, unfed, fed, strict=True):
        counts = false_cases_at_recall(without.ranks, result.ranks)
        print(f"Seed {seed}: {result.description}. False cases at equal recall: {counts[0]} without, {counts[1]} with.")
    report(*(Ranks.pooled([result.ranks for result in side]) for side in (unfed, fed)))
    print(f"CPU seconds, without PostgreSQL's: {sum(result.seconds for result in unfed + fed):,.0f}")


def report(without: Ranks, with_feedback: Ranks) -> None:
    sides, total = (without, with_feedback), len(without.incidents)
    print(f"\nWeeks {JUDGED_FROM_WEEK} to {WEEKS}: {total} incidents, {len(without.honest):,} honest account-days.\n")
    print("| | No feedback | Feedback | Ratio's 90% interval |\n|---|---|---|---|")
    for recall in (None, *RECALLS):
        name = f"{recall:.0%}" if recall else "as many as no feedback does at the default cut"
        counts, (low, high) = false_cases_at_recall(*sides, recall), interval_of_ratio(*sides, recall)
        print(f"| False cases to catch {name} | {counts[0]:,} | {counts[1]:,} | {low:.2f} to {high:.2f} |")
    for name, figures in {
        "Caught at the default cut": [side.caught().sum() for side in sides],
        f"Of the new kind's {without.is_new_kind.sum()}": [side.caught()[side.is_new_kind].sum() for side in sides],
        "False cases at the default cut": [len(side.false_cases()) for side in sides],
    }.items():
        print(f"| {name} | {figures[0]:,} | {figures[1]:,} | |")


if __name__ == "__main__":
    main()
