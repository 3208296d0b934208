"""Does feedback make the queue better? python -m benchmarks.learning [--stream calls] [--accounts 600] [--seed 1]

Two installs get the same simulated records. In one, every case gets a simulated verdict each day, victims' reports are
imported each week, and the weekly challenger is promoted if it did better. The other gets no feedback.
"""

import os
import time
from argparse import ArgumentParser
from tempfile import TemporaryDirectory

import django

JUDGED_FROM_WEEK = 5
RECALLS = (0.7, 0.8, 0.9)


def compare(stream: str, accounts: int, seed: int) -> None:
    from django.core.management import call_command

    from benchmarks.learning.install import Install
    from benchmarks.learning.measures import CUT, ranks_of
    from benchmarks.learning.world import WEEKS, start_of_week, world
    from fraudui.store import bulk
    from scoring.clock import DAY, to_micros

    traffic, sides = world(stream, accounts, seed), []
    records = sum(map(len, traffic.days))
    print(f"{stream}, seed {seed}: {accounts:,} accounts, {records:,} records; new in week 3: {traffic.new_kind}")
    for with_feedback in False, True:
        call_command("flush", interactive=False)
        bulk.execute("TRUNCATE store_event")
        (install := Install(traffic, with_feedback)).live()
        sides.append(ranks_of(traffic, to_micros(start_of_week(JUDGED_FROM_WEEK)) // DAY))
    without, total = sides[0], len(sides[0].incidents)
    print(f"Models promoted after weeks {install.promoted}. Weeks {JUDGED_FROM_WEEK} to {WEEKS}: {total} incidents.")

    def row(name: str, figures: list[int]) -> None:
        print(f"| {name} | {figures[0]:,} | {figures[1]:,} |")

    print("| | No feedback | Feedback |\n|---|---|---|")
    row("Caught at the default cut", [side.caught(CUT).sum() for side in sides])
    new = f"Of the new kind's {without.is_new_kind.sum()}"
    row(new, [side.caught(CUT)[side.is_new_kind].sum() for side in sides])
    row("False cases at the default cut", [side.false_cases(CUT) for side in sides])
    counts = {"what no feedback does": int(without.caught(CUT).sum())}
    for name, count in (counts | {f"{recall:.0%}": round(recall * total) for recall in RECALLS}).items():
        row(f"False cases to catch {name} ({count})", [side.false_cases(side.cut_to_catch(count)) for side in sides])


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--stream", choices=["calls", "logins", "payments"], default="calls")
    parser.add_argument("--accounts", type=int, default=600)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with TemporaryDirectory(prefix="fraudui-learning-") as home:
        # It empties its database, so that must be its own.
        os.environ.update(FRAUDUI_HOME=home, DJANGO_SETTINGS_MODULE="fraudui.settings", DATABASE_URL="", BROKER_URL="")
        django.setup()
        from django.test.utils import setup_test_environment

        from fraudui.stack.command import ready_database

        setup_test_environment()
        with ready_database():
            compare(**vars(options))
    print(f"{time.process_time():.0f} s of CPU in this process.")


if __name__ == "__main__":
    main()
