from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.utils import timezone
from prometheus_client.openmetrics.exposition import generate_latest

from fraudui.alerts.metrics.collector import Readings
from fraudui.alerts.metrics.readings import past
from fraudui.labels.files import write_output
from fraudui.labels.options import check_options
from fraudui.labels.periods import PeriodForm
from fraudui.stack.command import DatabaseCommand

MOST_STEPS = 10_000


class Command(DatabaseCommand):
    help = "Write the queue's metrics for a past period as timestamped OpenMetrics, for Prometheus to backfill."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--since", metavar="DATE", required=True, help="a date or a time")
        parser.add_argument("--until", metavar="DATE", help="default: now")
        parser.add_argument("--step", type=int, default=300, metavar="SECONDS", help="default: 300")
        parser.add_argument("--output", type=Path, metavar="FILE", help="default: standard output")

    def handle(self, *args: Any, step: int, output: Path | None, **options: Any) -> None:
        period, now = PeriodForm(options), timezone.now()
        check_options(period)
        since, until = period.cleaned_data["since"], min(period.cleaned_data["until"] or now, now)
        if since is None or since > until:
            raise CommandError("--since: Give a date or a time in the past.")
        if step < 1:
            raise CommandError("--step: Give at least 1 second.")
        times = range(int(since.timestamp()), int(until.timestamp()) + 1, step)
        if len(times) > MOST_STEPS:
            raise CommandError(f"That is {len(times):,} steps, and {MOST_STEPS:,} is the most. Give a longer --step.")
        readings = ((reading, time) for time in times for reading in past(datetime.fromtimestamp(time, UTC)))
        write_output(output, [generate_latest(Readings(readings))])
