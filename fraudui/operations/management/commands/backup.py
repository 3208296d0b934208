from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils import timezone

from fraudui.operations.backup.writing import write_backup
from fraudui.stack.command import UpkeepCommand


class Command(UpkeepCommand):
    help = "Write the database and the secret key to one file, and print its path. fraudui can keep running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", nargs="?", default=".", help="a new file, or a folder (default: here)")

    def handle(self, *, file: str, **_: Any) -> None:
        path = Path(file)
        if path.is_dir() or file.endswith("/"):
            path /= f"fraudui-{timezone.now():%Y%m%dT%H%M%SZ}.zip"
        write_backup(path)
        self.stdout.write(str(path))
        self.stderr.write("It holds the secret key and customers' data: keep it as safe as the server.", style_func=str)
