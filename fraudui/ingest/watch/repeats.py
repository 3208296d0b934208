"""Occurrence numbers that run on from one part of a file to the next."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from fraudui.ingest.models import Bookmark, SeenRow
from fraudui.store import bulk
from scoring.columns import to_array
from scoring.reading import Parsed
from scoring.reconcile.identity import EARLIER, contents


def with_earlier_rows(bookmark: Bookmark, parsed: Parsed, *, remember: bool) -> Parsed:
    nameless = to_array(parsed.records["id"].is_null())
    if not nameless.any():
        return parsed
    content = contents(parsed.stream, parsed.records)[nameless]
    distinct, place, counts = np.unique(content, return_inverse=True, return_counts=True)
    seen = np.zeros(len(distinct), np.int64)
    query = "SELECT content, times FROM ingest_seenrow WHERE bookmark_id = %s AND content = ANY(%s)"
    for each, times in bulk.fetch(query, [bookmark.pk, distinct]):
        seen[np.searchsorted(distinct, each)] = times
    if remember:
        rows = pa.table({"content": distinct, "times": seen + counts})
        bulk.upsert(SeenRow._meta.db_table, rows, ["bookmark_id", "content"], bookmark_id=bookmark.pk)
    earlier = np.zeros(len(nameless), np.int64)
    earlier[nameless] = seen[place]
    return replace(parsed, records=parsed.records.append_column(EARLIER, pa.array(earlier)))
