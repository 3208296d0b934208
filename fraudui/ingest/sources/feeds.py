"""Keeps track of what each source delivers, which is what its warnings rest on."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.utils import timezone

from fraudui.ingest.models import Feed, Source
from fraudui.ingest.sources import rhythm
from fraudui.store.models import Import
from scoring.read.containers.rows import has_optional_columns, text_columns
from scoring.read.layout import sound_rows
from scoring.read.names import listed
from scoring.read.settings import TABLE
from scoring.reading import Parsed, RawTable, ReadError

ROWS_WITHOUT = 200
"""A key that records may leave out has gone once this many in a row lack it."""
REFUSAL_SHOWN = timedelta(hours=1)
"""At least, so that a source which mixes good deliveries with bad ones does not warn anew for each."""


def note_delivery(source: Source, origin: Import, raw: RawTable, parsed: Parsed) -> None:
    """In the delivery's transaction."""
    if not len(parsed.records):
        return
    feed, _ = Feed.objects.select_for_update().get_or_create(
        source=source, format=parsed.format, defaults={"received": origin.received}
    )
    feed.sees_calls_in_progress |= parsed.sees_calls_in_progress
    if not origin.backfill:
        feed.received = max(feed.received, origin.received)
        compare = _compare_keys if has_optional_columns(raw.rows) else _compare_columns
        if change := compare(feed, raw, parsed):
            feed.columns_changed, feed.change = feed.columns_changed or origin.received, feed.change or change
        if origin.channel != Import.Channel.UPLOAD:
            feed.hours = rhythm.remember(feed.hours, rhythm.hour_of(origin.received))
    feed.save()
    if source.refused and source.refused < origin.received - REFUSAL_SHOWN:
        Source.objects.filter(pk=source.pk).update(refused=None, refusal="")


@contextmanager
def noting_refusal(source: Source | None) -> Iterator[None]:
    """Outside the delivery's transaction. Nobody may be reading what a switch or a watcher is told."""
    try:
        yield
    except ReadError as error:
        if source:
            Source.objects.filter(pk=source.pk, refused=None).update(refused=timezone.now(), refusal=str(error)[:1000])
        raise


def _compare_columns(feed: Feed, raw: RawTable, parsed: Parsed) -> str:
    table = text_columns(sound_rows(raw))
    before = feed.columns
    feed.columns = {name: 0 for name in table.column_names if table[name].null_count < len(table)}
    if not before or before.keys() == feed.columns.keys():
        return ""
    if all(name.isdigit() for name in (*before, *feed.columns)):
        return f"it had {len(before)} and now has {len(feed.columns)}"
    return _described(before.keys() - feed.columns.keys(), feed.columns.keys() - before.keys())


def _compare_keys(feed: Feed, raw: RawTable, parsed: Parsed) -> str:
    """Keys come and go in JSON, so only those that held a field count. A vendor's format knows its own."""
    held = parsed.mapping.values() if parsed.format == TABLE else ()
    lacking = {name: rows + len(raw.rows) for name, rows in feed.columns.items()} | dict.fromkeys(held, 0)
    feed.columns = {name: rows for name, rows in lacking.items() if rows < ROWS_WITHOUT}
    return _described(lacking.keys() - feed.columns.keys() - set(raw.rows.column_names), ())


def _described(gone: Collection[str], new: Collection[str]) -> str:
    parts = {"no longer sent": gone, "new": new}
    return "; ".join(f"{listed(sorted(names), most=10)} ({what})" for what, names in parts.items() if names)
