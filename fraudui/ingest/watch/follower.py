"""Takes a file's unread records. They and the bookmark commit together, so a restart neither loses nor repeats any."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from django.db import transaction
from django.utils import timezone

from fraudui.ingest import actions
from fraudui.ingest.intake import Intake
from fraudui.ingest.models import Bookmark, Source
from fraudui.ingest.watch.bookmarks import bookmark_for, save_bookmark
from fraudui.ingest.watch.boundaries import is_lines, whole_records
from fraudui.ingest.watch.content import Content
from fraudui.ingest.watch.increments import read_increment
from fraudui.ingest.watch.repeats import with_earlier_rows
from fraudui.store.models import Import
from scoring.reading import DAMAGE, Parsed, RawTable

INCREMENT = 2**23
"""Bytes at once, so that a long backlog does not hold up other sources."""

Taken = tuple[Import, RawTable, Parsed]


@dataclass(frozen=True)
class Follower:
    watch: str
    intake: Intake
    source: Source | None
    backfill: bool

    def follow(self, content: Content, origin: Path, *, is_still: bool, may_have_ended: bool) -> Iterator[Taken]:
        """`is_still`: it has not changed for a while. `may_have_ended`: it is not a file known to keep growing."""
        if content.is_packed:
            if not is_still:
                return
            content.unpack()
            may_have_ended = True
        bookmark = bookmark_for(self.watch, content, origin)
        if not is_lines(content.head, self.intake.encoding):
            if is_still and bookmark.offset < content.size:
                yield from self._take_whole(content, bookmark)
            return
        while data := content.read(bookmark.offset, bookmark.offset + INCREMENT):
            # A whole increment with no record's end in it is left for the reader to refuse.
            size = whole_records(data, content.head) or (len(data) if len(data) == INCREMENT else 0)
            if not size:
                if is_still and may_have_ended and len(data) != bookmark.loose_size:
                    yield from self._take_loose_end(content, bookmark, data, is_rotated=content.path != origin)
                return
            yield from self._take(content, bookmark, data[:size])

    def deliver(self, files: list[tuple[RawTable, Parsed]]) -> list[Taken]:
        details = {"channel": Import.Channel.WATCH, "source": self.source, "backfill": self.backfill}
        imports = actions.accept(files, self.intake, timezone.now(), **details)
        return [(origin, *file) for origin, file in zip(sorted(imports, key=lambda each: each.pk), files, strict=True)]

    @transaction.atomic
    def _take_whole(self, content: Content, bookmark: Bookmark) -> list[Taken]:
        raws = self.intake.load(content.whole(), content.path.name)
        files = [(raw, self.intake.parse(raw, timezone.now())) for raw in raws if len(raw.rows)]
        bookmark.offset = content.size
        save_bookmark(bookmark, content)
        return self.deliver(files)

    @transaction.atomic
    def _take(self, content: Content, bookmark: Bookmark, gained: bytes) -> list[Taken]:
        file = self._read(content, bookmark, gained)
        _drop_loose_end(bookmark, gained)
        bookmark.offset += len(gained)
        bookmark.lines += gained.count(b"\n")
        save_bookmark(bookmark, content)
        return self.deliver([(file[0], with_earlier_rows(bookmark, file[1], remember=True))] if file else [])

    @transaction.atomic
    def _take_loose_end(self, content: Content, bookmark: Bookmark, rest: bytes, is_rotated: bool) -> list[Taken]:
        """Many exports end without a line break. The bookmark stays before that row, in case it does go on."""
        file = self._read(content, bookmark, rest)
        if file is None or (file[0].rows[DAMAGE][-1].is_valid and not is_rotated):
            return []
        _drop_loose_end(bookmark, rest)
        save_bookmark(bookmark, content)
        taken = self.deliver([(file[0], with_earlier_rows(bookmark, file[1], remember=False))])
        bookmark.loose_end, bookmark.loose_size = taken[0][0], len(rest)
        bookmark.save()
        return taken

    def _read(self, content: Content, bookmark: Bookmark, gained: bytes) -> tuple[RawTable, Parsed] | None:
        before = content.context(bookmark.offset)
        return read_increment(before, gained, bookmark.lines, content.path.name, self.intake, timezone.now())


def _drop_loose_end(bookmark: Bookmark, gained: bytes) -> None:
    """If the row was whole, it now comes again as a duplicate. If it has gone on, what was taken is wrong."""
    if bookmark.loose_end and gained[bookmark.loose_size : bookmark.loose_size + 1] not in (b"\r", b"\n"):
        actions.withdraw(bookmark.loose_end)
    bookmark.loose_end, bookmark.loose_size = None, 0
