import time
from argparse import ArgumentParser
from contextlib import closing
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from fraudui.ingest.console import plain_errors, say
from fraudui.ingest.options import add_reading_arguments, add_source_argument
from fraudui.ingest.watch.watcher import STILL_SECONDS, Watcher
from fraudui.stack.command import DatabaseCommand
from fraudui.store.locks import sole_worker

LOOK_EVERY = 1
SNAPSHOT_EVERY = 30


class Command(DatabaseCommand):
    help = "Follows a folder, or a file that grows and rotates, and stores and scores each record as it appears."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("path", type=Path, metavar="PATH")
        add("--channels", action="store_true", help="also ask this machine's Asterisk for its calls in progress")
        add("--once", action="store_true", help="take what is new, and end")
        add("--backfill", action="store_true", help="old records: their cases have no due time")
        add_source_argument(parser)
        add_reading_arguments(parser)

    def handle(self, *args: Any, path: Path, **options: Any) -> None:
        root = path.resolve()
        if not root.exists() and (options["once"] or not root.parent.is_dir()):
            raise CommandError(f"There is no file or folder {path}.")
        with plain_errors(), closing(Watcher(root, options)) as watcher, sole_worker(f"watch {watcher.name}") as alone:
            if not alone:
                raise CommandError(f"Another process is watching {path}.")
            if options["once"]:
                _catch_up(watcher, options["channels"])
            else:
                say(f"Watching {root}." if root.exists() else f"Waiting for {root} to appear.")
                _keep_watching(watcher, options["channels"])


def _catch_up(watcher: Watcher, channels: bool) -> None:
    watcher.look()
    if not watcher.is_settled:
        time.sleep(STILL_SECONDS)
        watcher.look()
    if channels:
        watcher.take_snapshot()
    if watcher.problems:
        raise CommandError(f"Not read: {', '.join(watcher.problems)}.")


def _keep_watching(watcher: Watcher, channels: bool) -> None:
    snapshot_due = time.monotonic()
    while True:
        watcher.look()
        if channels and time.monotonic() >= snapshot_due:
            watcher.take_snapshot()
            snapshot_due = time.monotonic() + SNAPSHOT_EVERY
        time.sleep(LOOK_EVERY)
