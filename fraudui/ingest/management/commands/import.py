from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.utils import timezone

from fraudui.cases.models import Case
from fraudui.ingest.actions import store_paths
from fraudui.ingest.console import busy, plain_errors, say, score_and_report
from fraudui.ingest.options import add_reading_arguments, add_source_argument, intake_from
from fraudui.ingest.saved import find_source, source_intake
from fraudui.pipeline.failures.queries import failures
from fraudui.stack.command import DatabaseCommand
from fraudui.store.models import Import


class Command(DatabaseCommand):
    help = "Stores and scores files of calls, logins or payments. Returns when they are scored."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--backfill", action="store_true", help="old records: their cases have no due time")
        add_source_argument(parser)
        add_reading_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        received = timezone.now()
        with plain_errors(), busy("Reading"):
            source = find_source(options["source"])
            intake = intake_from(options, source_intake(source))
            details = {"channel": Import.Channel.COMMAND, "source": source, "backfill": options["backfill"]}
            streams = store_paths(options["files"], intake, received, **details)
        score_and_report(streams)
        queue = Case.objects.filter(state=Case.State.OPEN)
        say(f"Cases opened: {queue.filter(created__gte=received).count():,}. In the queue: {queue.count():,}.")
        if failed := [str(each) for each in failures(since=received) if each.stream in streams]:
            raise CommandError(" ".join([*failed, "The rest is scored. To try again, run: fraudui retry"]))
