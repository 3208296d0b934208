from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from fraudui.console.learning.forms import LabelFileForm
from fraudui.console.learning.label_imports import import_labels, summary_of
from fraudui.ingest.console import plain_errors, say
from fraudui.labels.options import check_options
from fraudui.stack.command import DatabaseCommand
from scoring.streams import STREAMS


class Command(DatabaseCommand):
    help = "Import known incidents as labels."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", type=Path, metavar="FILE")
        add("--stream", choices=STREAMS, help="needed unless the file has a stream column")
        add("--namespace", metavar="NAME", help="default: the one that has the account")
        add("--timezone", metavar="ZONE", help="for times that carry none")
        add("--date-order", choices=["dmy", "mdy"], help="whether the day or the month comes first in 01/02/2026")
        add("--dry-run", action="store_true", help="say what would match, and store nothing")

    def handle(self, *args: Any, **given: Any) -> None:
        form = LabelFileForm(given)
        check_options(form)
        intake, options = form.chosen()
        with plain_errors():
            done = import_labels(intake.load_path(given["file"]), intake, options, None)
        for warning in done.warnings:
            say(f"{done.name}: {warning}")
        say(f"{done.name}: {summary_of(done)}{' (dry run: nothing was stored)' if options.dry_run else ''}")
