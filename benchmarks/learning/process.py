"""An install in a process, a home and a database of its own."""

import os
import time
from dataclasses import dataclass
from tempfile import TemporaryDirectory

import django
from django.test.utils import setup_test_environment

from benchmarks.learning.measures import PEAKS, Ranks, ranks_of
from benchmarks.learning.world import NEW_IN_WEEK, start_of_week, world
from scoring.clock import DAY, to_micros

JUDGED_FROM_WEEK = 5


@dataclass(frozen=True)
class Result:
    description: str
    ranks: Ranks
    seconds: float


def run_install(with_feedback: bool, stream: str, accounts: int, seed: int) -> Result:
    traffic, first_day = world(stream, accounts, seed), to_micros(start_of_week(JUDGED_FROM_WEEK)) // DAY
    with TemporaryDirectory(prefix="fraudui-learning-") as home:
        os.environ.update(FRAUDUI_HOME=home, DJANGO_SETTINGS_MODULE="fraudui.settings", DATABASE_URL="", BROKER_URL="")
        os.environ["OMP_NUM_THREADS"] = "1"
        django.setup()
        setup_test_environment()
        from benchmarks.learning.install import Install
        from fraudui.stack.command import ready_database
        from fraudui.store import bulk

        with ready_database():
            (install := Install(traffic, with_feedback)).live()
            peaks = bulk.fetch_table("SELECT account_key, day, score FROM store_peak ORDER BY 1, 2", [], PEAKS)
    description = (
        f"{sum(map(len, traffic.days)):,} records of {accounts:,} accounts; {traffic.new_kind} is new in week "
        f"{NEW_IN_WEEK}; models were promoted after weeks {install.promoted}"
    )
    return Result(description, ranks_of(traffic, peaks, first_day), time.process_time())
