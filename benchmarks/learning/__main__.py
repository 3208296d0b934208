"""Does feedback make the queue better? ./run benchmark learning [--stream calls] [--accounts 600] [--seed 1]

Two installs get the same simulated records. In one, every case gets a simulated verdict each day, victims' reports are
imported each week, and the weekly challenger is promoted unless it did worse. The other gets no feedback.
"""

from argparse import ArgumentParser
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

from benchmarks.learning.process import JUDGED_FROM_WEEK, run_install
from benchmarks.learning.world import WEEKS

RECALLS = (0.7, 0.8, 0.9)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--stream", choices=["calls", "logins", "payments"], default="calls")
    parser.add_argument("--accounts", type=int, default=600)
    parser.add_argument("--seed", type=int, default=1)
    with ProcessPoolExecutor(2, get_context("spawn"), max_tasks_per_child=1) as processes:
        results = list(processes.map(partial(run_install, **vars(parser.parse_args())), (False, True)))
    sides = [result.ranks for result in results]
    without, total = sides[0], len(sides[0].incidents)
    print(f"{results[1].description}. Weeks {JUDGED_FROM_WEEK} to {WEEKS} have {total} incidents.")

    def row(name: str, figures: list[int]) -> None:
        print(f"| {name} | {figures[0]:,} | {figures[1]:,} |")

    print("| | No feedback | Feedback |\n|---|---|---|")
    row("Caught at the default cut", [side.caught().sum() for side in sides])
    row(f"Of the new kind's {without.is_new_kind.sum()}", [side.caught()[side.is_new_kind].sum() for side in sides])
    row("False cases at the default cut", [side.false_cases() for side in sides])
    counts = {"what no feedback does": int(without.caught().sum())}
    for name, count in (counts | {f"{recall:.0%}": round(recall * total) for recall in RECALLS}).items():
        row(f"False cases to catch {name} ({count})", [side.false_cases(side.cut_to_catch(count)) for side in sides])
    row("CPU seconds, without PostgreSQL's", [round(result.seconds) for result in results])


if __name__ == "__main__":
    main()
