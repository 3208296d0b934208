"""Looks over a watched path, and says what it took and what it could not."""

import os
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from django.utils import timezone

from fraudui.ingest.actions import finish_scoring
from fraudui.ingest.console import report_import, report_reading, say
from fraudui.ingest.options import SNAPSHOTS, intake_from
from fraudui.ingest.saved import find_source, source_intake
from fraudui.ingest.sources.feeds import noting_refusal
from fraudui.ingest.watch.bookmarks import storable, watched_since
from fraudui.ingest.watch.channels import list_channels
from fraudui.ingest.watch.content import Content
from fraudui.ingest.watch.files import before_rotation, files_of
from fraudui.ingest.watch.follower import Follower, Taken
from scoring.read.settings import check_encoding, check_reading
from scoring.reading import ReadError

STILL_SECONDS = 3
"""A file that has not changed for this long is taken to be complete."""
MOVED_FILES_KEPT = 1

State = tuple[int, int, int, int]


class Watcher:
    def __init__(self, root: Path, options: Mapping[str, Any]) -> None:
        self.root, self.options = root, options
        self.name = f"{options['source'] or ''} {storable(root)}"
        self.follower = self._follower()
        self.first_seen: dict[State, float] = {}
        self.done: set[State] = set()
        self.problems: dict[str, str] = {}
        self.open_files: list[BinaryIO] = []

    @property
    def is_settled(self) -> bool:
        """Whether another look would take nothing, unless a file changed."""
        return self.first_seen.keys() <= self.done

    def look(self) -> None:
        self._refresh_settings()
        seen_before, self.first_seen = self.first_seen, {}
        with self._reporting(self.root):
            for path, stat, file in self._files():
                state = (stat.st_dev, stat.st_ino, stat.st_size, stat.st_mtime_ns)
                since = self.first_seen[state] = seen_before.get(state, min(time.time(), stat.st_mtime))
                is_still = time.time() - since >= STILL_SECONDS
                if state not in self.done:
                    self._follow(path, file, state, is_still)
                if is_still:
                    self.done.add(state)
        self.done &= self.first_seen.keys()

    def take_snapshot(self) -> None:
        follower = self._follower(format=SNAPSHOTS, map=None)
        with self._reporting("channels"):
            if channels := list_channels():
                (raw,) = follower.intake.load(channels, "channels")
                parsed = follower.intake.parse(raw, timezone.now())
                if len(parsed.records) or len(parsed.rejects):
                    self._score(follower.deliver([(raw, parsed)])[0])

    def close(self) -> None:
        for file in self.open_files:
            file.close()

    def _follower(self, **changes: Any) -> Follower:
        source = find_source(self.options["source"])
        intake = intake_from({**self.options, **changes}, source_intake(source))
        check_reading(intake.reading)
        check_encoding(intake.encoding)
        return Follower(self.name, intake, source, self.options["backfill"])

    def _refresh_settings(self) -> None:
        """Mending the source is enough for a file that was refused to be tried again."""
        if source := self.follower.source:
            changed = source.changed
            source.refresh_from_db(fields=["changed", "refused"])
            if source.changed != changed:
                self.follower, self.done, self.problems = self._follower(), set(), {}

    def _files(self) -> Iterator[tuple[Path, os.stat_result, BinaryIO | None]]:
        files = files_of(self.root)
        if not self.root.is_dir():
            listed = {stat.st_ino for _, stat in files}
            for file in self.open_files:
                if (stat := os.fstat(file.fileno())).st_ino not in listed:
                    yield self.root, stat, file
            # Rotations from before the watch began are history, which `import --backfill` is for.
            since = watched_since(self.name, self.root)
            cut = since.timestamp() - 1e-6 if since else float("inf")
            files = [(path, stat) for path, stat in files if path == self.root or stat.st_mtime >= cut]
            self._hold_open()
        yield from ((path, stat, None) for path, stat in files)

    def _hold_open(self) -> None:
        """So that its last rows can be read after it is deleted, or moved to another folder."""
        held = {os.fstat(file.fileno()).st_ino for file in self.open_files}
        if self.root.is_file() and self.root.stat().st_ino not in held:
            self.open_files.append(self.root.open("rb", buffering=0))
            if len(self.open_files) > 1 + MOVED_FILES_KEPT:
                self.open_files.pop(0).close()

    def _follow(self, path: Path, held: BinaryIO | None, state: State, is_still: bool) -> None:
        with self._reporting(path), open(os.dup(held.fileno()) if held else path, "rb") as file:  # noqa: PTH123
            content = Content(path, file)
            # It may have grown, or been replaced, since it was listed.
            is_still &= (content.inode, content.size) == (str(state[1]), state[2])
            may_have_ended = held is not None or path != self.root
            with noting_refusal(self.follower.source):
                taking = self.follower.follow(
                    content, before_rotation(path), is_still=is_still, may_have_ended=may_have_ended
                )
                for taken in taking:
                    self._score(taken)

    def _score(self, taken: Taken) -> None:
        origin, raw, parsed = taken
        finish_scoring(origin.stream)
        origin.refresh_from_db()
        report_reading(raw, parsed)
        report_import(origin)

    @contextmanager
    def _reporting(self, subject: Path | str) -> Iterator[None]:
        """One bad file must not stop the others, nor fill the log with the same line."""
        name = storable(Path(subject))
        try:
            yield
        except (ReadError, OSError) as error:
            problem = f"Cannot read it: {error.strerror}." if isinstance(error, OSError) else str(error)
            if self.problems.get(name) != problem:
                say(f"{name}: {problem}")
            self.problems[name] = problem
        else:
            self.problems.pop(name, None)
