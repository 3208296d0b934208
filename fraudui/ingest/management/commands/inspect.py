import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from fraudui.ingest.console import plain_errors
from fraudui.ingest.offline import read_one_stream
from fraudui.ingest.options import add_accounts_argument, add_reading_arguments
from scoring.csv_output import with_extra_columns, write_csv
from scoring.reconcile import events_of


class Command(BaseCommand):
    help = "Writes a file's reconciled events as CSV, to show how it would be read. Needs no database."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        add_accounts_argument(parser)
        add_reading_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        with plain_errors():
            _, stream, files = read_one_stream(options["files"], options)
            events = events_of(stream, *(parsed.records for parsed in files))
        write_csv(with_extra_columns(events), sys.stdout.buffer)
