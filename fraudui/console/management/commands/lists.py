import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from fraudui.console.lists import adding, exporting, reading
from fraudui.ingest.console import plain_errors, say
from fraudui.labels.files import write_output
from fraudui.labels.options import check_options
from fraudui.lists.models import Entry
from fraudui.lists.values import FIELD_NAMES
from fraudui.stack.command import DatabaseCommand
from scoring.read import limits
from scoring.read.containers.text import storable_name
from scoring.streams import STREAMS, Stream


class Command(DatabaseCommand):
    help = "Import a high-risk or allow list, such as IRSF ranges, or export one as a block list."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("action", choices=["import", "export"])
        add("file", type=Path, nargs="?", metavar="FILE", help="an export goes to standard output without one")
        add("--stream", choices=STREAMS, default="calls", help="default: calls")
        add("--kind", choices=Entry.Kind.values, default="block", help="default: block, the high-risk list")
        add("--field", choices=FIELD_NAMES, help="default: number, ip or merchant, by stream")
        add("--prefixes", action="store_true", help="import: the file's numbers are prefixes")
        add("--expires", metavar="DATE", help="import: the last day on which the entries hold")
        add("--note", help="import: default: the file's name")
        add("--replace", action="store_true", help="import: first remove the entries that have the same note")
        add("--skip-bad", action="store_true", help="import: leave out unreadable lines, instead of refusing the file")
        add("--format", choices=exporting.FORMATS, help="export: default: as the file's name ends, else txt")

    def handle(self, *args: Any, action: str, stream: str, file: Path | None, **options: Any) -> None:
        (self._import if action == "import" else self._export)(STREAMS[stream], file, options)

    def _import(self, stream: Stream, file: Path | None, options: dict[str, Any]) -> None:
        form = adding.AddForm(options)
        if file is None:
            raise CommandError("Name the file to import.")
        check_options(form)
        with plain_errors():
            try:
                limits.check_file(file.stat().st_size)
                rows = reading.rows_of_file(file.read_bytes(), file.name)
            except OSError as error:
                raise CommandError(f"Cannot read {file}: {error.strerror}.") from None
            say(str(adding.add(stream, options["kind"], rows, form.cleaned_data, None, storable_name(file.name))))

    def _export(self, stream: Stream, file: Path | None, options: dict[str, Any]) -> None:
        ending = file.suffix.removeprefix(".").lower() if file else ""
        name = options["format"] or (ending if ending in exporting.FORMATS else "txt")
        if file is None and not exporting.FORMATS[name].is_text and sys.stdout.isatty():
            raise CommandError("This export is not text. Name a file.")
        write_output(file, exporting.export_list(stream, options["kind"], name, options["field"] or "", None).chunks)
