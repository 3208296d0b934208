from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.utils import timezone

from fraudui.operations.backup.writing import write_backup
from fraudui.stack.command import DatabaseCommand
from fraudui.stack.embedded import POSTGRES


class Command(DatabaseCommand):
    help = "Write the database and the secret key to one file, and print its path. fraudui can keep running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", type=Path, nargs="?", default=Path(), help="a new file, or a folder (default: here)"
        )

    def execute(self, *args: Any, **options: Any) -> Any:
        # Under the wrong user or home, a nightly job would otherwise back up a new, empty database.
        if settings.EMBEDDED_DATABASE and not POSTGRES.data.exists():
            raise CommandError(f"There is no database in {settings.HOME}. Check FRAUDUI_HOME.")
        return super().execute(*args, **options)

    def handle(self, *, file: Path, **_: Any) -> None:
        if file.is_dir():
            file /= f"fraudui-{timezone.now():%Y%m%dT%H%M%SZ}.zip"
        write_backup(file)
        self.stdout.write(str(file))
        self.stderr.write("It holds the secret key and customers' data: keep it as safe as the server.", style_func=str)
