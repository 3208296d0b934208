"""Sources that need someone's attention."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from fraudui.ingest.models import Feed, Source
from fraudui.ingest.sources import rhythm
from fraudui.ingest.wording import for_a_page, moment


@dataclass(frozen=True)
class SourceWarning:
    """`since` and `text` stay the same for as long as the trouble lasts."""

    source: str
    kind: Literal["quiet", "columns"]
    since: datetime
    text: str


def warnings_of(source: Source, now: datetime) -> Iterator[SourceWarning]:
    if source.refused:
        text = f"{source} sent records that cannot be read: {for_a_page(source.refusal)}"
        yield SourceWarning(source.name, "columns", source.refused, text)
    feeds = source.feeds.all()
    for feed in feeds:
        if feed.columns_changed:
            text = f"{source} changed its columns: {feed.change}."
            yield SourceWarning(source.name, "columns", feed.columns_changed, text)
    quiet = [feed for feed in feeds if is_quiet(feed, source.quiet_hours, now)]
    if quiet:
        last = max(quiet, key=lambda feed: feed.received)
        what = "nothing" if len(quiet) == len(feeds) else f"no {last.format} records"
        since = moment(last.received)
        yield SourceWarning(source.name, "quiet", last.received, f"{source} has sent {what} since {since}.")


def is_quiet(feed: Feed, limit: int | None, now: datetime) -> bool:
    if limit is None:
        return rhythm.is_unusual(feed.hours, rhythm.hour_of(now))
    return bool(limit and feed.hours) and now - feed.received > timedelta(hours=limit)
