from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import pyarrow as pa
from django.core.management import BaseCommand, CommandError

from fraudui.ingest.console import plain_errors
from fraudui.ingest.offline import read_one_stream
from fraudui.ingest.options import add_accounts_argument, add_reading_arguments
from scoring.backtest import backtest
from scoring.csv_output import write_csv
from scoring.reconcile import identify


class Command(BaseCommand):
    help = "Scores files in memory, as an import into an empty install would. Needs no database."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--scores", type=Path, metavar="OUT.csv", help="write each event's risk here")
        add_accounts_argument(parser)
        add_reading_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        with plain_errors():
            intake, stream, files = read_one_stream(options["files"], options)
            records = pa.concat_tables(identify(stream, each.records, intake.reading.namespace) for each in files)
        result = backtest(stream, records)
        if options["scores"]:
            try:
                with options["scores"].open("wb") as output:
                    write_csv(result.events, output)
            except OSError as error:
                raise CommandError(f"Cannot write {options['scores']}: {error.strerror}.") from None
        queued = result.events.filter(result.events["queued"])["account"].unique()
        self.stdout.write(
            f"{len(result.events):,} {stream.name}, {len(result.peaks):,} account-days, {len(queued):,} cases"
        )
