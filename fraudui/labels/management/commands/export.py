import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from fraudui.labels.export import FORMATS
from fraudui.labels.files import write_whole
from fraudui.stack.command import DatabaseCommand


class Command(DatabaseCommand):
    help = "Export the labelled incidents."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("subject", choices=["incidents"])
        parser.add_argument("--format", choices=FORMATS, help="default: as the output's name ends, else csv")
        parser.add_argument("--output", type=Path, metavar="FILE", help="default: standard output")

    def handle(self, *args: Any, format: str | None, output: Path | None, **options: Any) -> None:
        ending = output.suffix.removeprefix(".").lower() if output else ""
        name = format or (ending if ending in FORMATS else "csv")
        if output is None and name == "parquet" and sys.stdout.isatty():
            raise CommandError("Parquet is not text. Give --output FILE.")
        chunks = FORMATS[name].chunks()
        try:
            if output:
                write_whole(output, chunks)
            else:
                _print(chunks)
        except OSError as error:
            raise CommandError(f"Cannot write {output or 'the export'}: {error.strerror}.") from error


def _print(chunks: Iterable[bytes]) -> None:
    try:
        sys.stdout.buffer.writelines(chunks)
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
