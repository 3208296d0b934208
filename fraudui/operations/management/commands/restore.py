from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError

from fraudui.operations.backup.restoring import checked_backup, restore
from fraudui.stack.embedded import embedded_services


class Command(BaseCommand):
    help = "Restore a backup into an install that has no data."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **_: Any) -> None:
        with checked_backup(file) as members, embedded_services():
            try:
                restore(members)
            except (DatabaseError, OSError) as error:
                raise CommandError(f"Cannot restore: {str(error).splitlines()[0]}") from error
        self.stderr.write("Restored. Start fraudui: it scores whatever was still waiting.", style_func=str)
