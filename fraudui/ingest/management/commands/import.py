from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils import timezone

from fraudui.cases.models import Case
from fraudui.ingest.actions import store_files
from fraudui.ingest.console import plain_errors, report_import, report_reading, say, score_with_progress
from fraudui.ingest.options import add_reading_arguments, intake_from
from fraudui.stack.command import DatabaseCommand
from fraudui.store.models import Import


class Command(DatabaseCommand):
    help = "Stores and scores files of calls, logins or payments. Returns when they are scored."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--backfill", action="store_true", help="old records: their cases have no due time")
        add_reading_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        received = timezone.now()
        with plain_errors():
            intake = intake_from(options)
            files = intake.read_paths(options["files"], received)
            streams = store_files(files, intake, received, channel=Import.Channel.COMMAND, backfill=options["backfill"])
        for raw, parsed in files:
            report_reading(raw, parsed)
        del files
        for stream, deliveries in streams.items():
            score_with_progress(stream, deliveries)
            for delivery in deliveries:
                report_import(Import.objects.get(pk=delivery.origin.pk))
        queue = Case.objects.filter(state=Case.State.OPEN)
        say(f"Cases opened: {queue.filter(created__gte=received).count():,}. In the queue: {queue.count():,}.")
