import sys
from argparse import ArgumentParser
from dataclasses import replace
from typing import Any

from django.core.management import CommandError
from django.db import transaction

from fraudui.ingest import actions, queries
from fraudui.ingest.console import plain_errors, printable, say, score_and_report
from fraudui.ingest.intake import Intake
from fraudui.ingest.options import SNAPSHOTS, add_reading_arguments, intake_from
from fraudui.ingest.rejects import export_rejects
from fraudui.ingest.saved import find_source, import_intake, source_intake
from fraudui.ingest.wording import describe_import, moment
from fraudui.stack.command import DatabaseCommand
from fraudui.store.models import Import

LISTED = 50
FIXED_WHEN_STORED = ("drop", "mask", "encoding")


class Command(DatabaseCommand):
    help = "Lists imports, shows their reports and rejected rows, withdraws them, or reads them again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "action", nargs="?", default="list", choices=["list", "show", "rejects", "withdraw", "reread"]
        )
        parser.add_argument("ids", nargs="*", type=int, metavar="ID")
        parser.add_argument(
            "--source", metavar="NAME", help="every import of this source; reread takes the settings it has now"
        )
        add_reading_arguments(parser)

    def handle(self, *args: Any, action: str, ids: list[int], **options: Any) -> None:
        with plain_errors():
            find_source(options["source"])
            if action == "list":
                self._list(options["source"])
            else:
                getattr(self, f"_{action}")(_chosen(ids, options["source"]), options)

    def _list(self, source: str | None) -> None:
        for each in queries.imports(source)[:LISTED]:
            counts = f"{each.rows:,} rows, {each.events:,} {each.stream}, {each.rejected:,} set aside"
            self.stdout.write(
                f"{each.pk:>6}  {moment(each.received)}  {each.state:9}  {printable(each.name)}: {counts}"
            )

    def _show(self, imports: list[Import], options: dict[str, Any]) -> None:
        for origin in imports:
            for label, value in describe_import(origin).items():
                self.stdout.write(printable(f"{label}: {value}"))

    def _rejects(self, imports: list[Import], options: dict[str, Any]) -> None:
        if len(imports) > 1:
            raise CommandError("Name one import: each has its own columns.")
        sys.stdout.buffer.writelines(export_rejects(imports[0]))

    def _withdraw(self, imports: list[Import], options: dict[str, Any]) -> None:
        with transaction.atomic():
            done = [actions.withdraw(origin) for origin in imports]
        for stream in {origin.stream for origin in imports}:
            actions.finish_scoring(stream)
        for origin, is_new in zip(imports, done, strict=True):
            say(f"{origin.name}: {'withdrawn' if is_new else 'was withdrawn already'} (import {origin.pk})")

    def _reread(self, imports: list[Import], options: dict[str, Any]) -> None:
        if given := [name for name in FIXED_WHEN_STORED if options[name]]:
            raise CommandError(f"--{given[0]} acts before rows are stored. Withdraw the import, and import the file.")
        score_and_report(actions.read_again([(origin, _intake(origin, options)) for origin in imports]))


def _chosen(ids: list[int], source: str | None) -> list[Import]:
    if not ids and not source:
        raise CommandError("Name the imports by their ids, or give --source NAME. `fraudui imports` lists them.")
    found = queries.imports(source).order_by("pk")
    found = found.filter(pk__in=ids) if ids else found.exclude(state=Import.State.WITHDRAWN).exclude(rows=0)
    if missing := set(ids) - {origin.pk for origin in found}:
        raise CommandError(f"There is no import {min(missing)}. `fraudui imports` lists them.")
    if not found:
        raise CommandError(f"{source} has no imports.")
    return list(found)


def _intake(origin: Import, options: dict[str, Any]) -> Intake:
    base = source_intake(origin.source) if options["source"] else import_intake(origin)
    if origin.format == SNAPSHOTS:
        base = intake_from({"format": SNAPSHOTS}, base)
    if options["source"] and not base.reading.stream:
        base = replace(base, reading=replace(base.reading, stream=origin.stream))
    return intake_from(options, base)
