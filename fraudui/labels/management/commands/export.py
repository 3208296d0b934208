import sys
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from fraudui.labels.export import export_incidents
from fraudui.labels.export.formats import FORMATS
from fraudui.labels.files import write_output
from fraudui.labels.forms import EXTRAS, ExportForm
from fraudui.labels.models import Label
from fraudui.labels.options import check_options
from fraudui.stack.command import DatabaseCommand
from scoring.streams import STREAMS
from scoring.words import counted


class Command(DatabaseCommand):
    help = "Export the labelled incidents."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("subject", choices=["incidents"])
        parser.add_argument("--format", choices=FORMATS, help="default: as the output's name ends, else csv")
        parser.add_argument("--output", type=Path, metavar="FILE", help="default: standard output")
        parser.add_argument("--since", metavar="DATE", help="only incidents that lasted until this date or time")
        parser.add_argument("--until", metavar="DATE", help="only incidents that had begun by this date or time")
        parser.add_argument("--stream", choices=STREAMS)
        parser.add_argument("--segment")
        parser.add_argument("--verdict", choices=Label.Value.values)
        parser.add_argument("--include", choices=EXTRAS, action="append", help="repeatable; makes a zip archive")

    def handle(self, *args: Any, format: str | None, output: Path | None, **options: Any) -> None:
        chosen = ExportForm(options)
        check_options(chosen)
        ending = output.suffix.removeprefix(".").lower() if output else ""
        name = format or (ending if ending in FORMATS else "csv")
        if options["include"] and ending in FORMATS:
            raise CommandError("With --include the export is a zip archive. Give --output a name that ends in .zip.")
        if ending == "zip" and not options["include"]:
            raise CommandError(f"Without --include the export is one file. Give --output a name that ends in .{name}.")
        if output is None and (options["include"] or not FORMATS[name].is_text) and sys.stdout.isatty():
            raise CommandError("This export is not text. Give --output FILE.")
        export = export_incidents(None, chosen, name)
        write_output(output, export.chunks)
        print(f"Exported {counted(export.incidents or 0, 'incident')}.", file=sys.stderr)
