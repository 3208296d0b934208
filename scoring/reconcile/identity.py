"""Gives records their keys, and the order in which they became known."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.clock import FOREVER, HOUR, NEVER, SECOND
from scoring.columns import Column, to_array, to_times
from scoring.hashing import hash_column, hash_rows
from scoring.reading import TooLarge
from scoring.streams import Stream

MOST_RECORDS_OF_AN_EVENT = 5_000
LONGEST_SEGMENT = 200
"""A segment's name becomes a key, and an index holds only short ones."""
ROW_BITS = 32
"""A pointer is an import's id, then this many bits of row number."""
EARLIER = "earlier"
"""An optional column, for a file that is read in parts: how many equal rows its earlier parts held."""


def account_keys(stream: Stream, namespace: str, accounts: Column) -> np.ndarray:
    scope = hash_rows([pa.array([namespace])], hash_column(pa.array([stream.name])))
    return hash_rows([accounts], np.repeat(scope, len(accounts)))


def talk_span(stream: Stream, records: pa.Table) -> tuple[np.ndarray, np.ndarray]:
    """When each record's usage starts and ends."""
    time = to_array(records["time"])
    if not stream.has_duration:
        return time, time
    start = np.maximum(time, to_array(records["answer_time"], missing=NEVER))
    return start, start + (to_array(records["duration"], missing=0) * SECOND).astype(np.int64)


def identify(stream: Stream, records: pa.Table, namespace: str = "", import_id: int = 0) -> pa.Table:
    """Adds what reconciliation needs to one file's parsed records."""
    account_key = account_keys(stream, namespace, records["account"])
    key = _event_keys(stream, records, account_key)
    _refuse_shared_ids(records, key)
    updated = to_array(records["updated"], missing=NEVER)
    added = {
        "namespace": pa.repeat(namespace, len(records)),
        "segment": pc.utf8_slice_codeunits(records["segment"], 0, LONGEST_SEGMENT),
        "account_key": account_key,
        "key": key,
        "known": to_times(np.where(updated == NEVER, talk_span(stream, records)[1], updated)),
        "pointer": (import_id << ROW_BITS) + to_array(records["row"]),
    }
    return pa.table({name: records[name] for name in stream.fields} | added)


def in_known_order(stream: Stream, records: pa.Table) -> pa.Table:
    return records.take(np.lexsort(known_order_keys(stream, records)))


def known_order_keys(stream: Stream, records: pa.Table) -> tuple[np.ndarray, np.ndarray]:
    """For `lexsort`. Old records that were touched all at once (by an export, say) go by their time."""
    known = to_array(records["known"])
    stale = known - talk_span(stream, records)[1] > HOUR
    return np.where(stale, to_array(records["time"]), FOREVER), known


def likenesses(stream: Stream, records: pa.Table) -> pa.Table:
    """For identified records. `likeness` is equal for those with one id, and for equal rows with none."""
    likeness = to_array(records["key"])
    if records["id"].null_count:
        content = _contents(stream, records, hash_rows([records["id"]], to_array(records["account_key"])))
        likeness = np.where(to_array(records["id"].is_valid()), likeness, content)
    columns = {name: records[name] for name in ("id", "key", "pointer")}
    return pa.table(columns | {"likeness": likeness, "money": _money(stream, records)})


def places_among_equals(ordered: np.ndarray) -> np.ndarray:
    place = np.arange(len(ordered))
    return place - np.maximum.accumulate(np.where(np.diff(ordered, prepend=ordered[:1]) != 0, place, 0))


def shared_id(name: str) -> TooLarge:
    return TooLarge(
        f"More than {MOST_RECORDS_OF_AN_EVENT:,} records of one account share the id {name!r}. "
        "An id names one event: choose its column with --map id=COLUMN."
    )


def contents(stream: Stream, records: pa.Table) -> np.ndarray:
    """Equal for the records of one namespace that only their occurrence number tells apart."""
    return _contents(stream, records, hash_column(records["account"]))


def _contents(stream: Stream, records: pa.Table, start: np.ndarray) -> np.ndarray:
    # A call's cost is no part of its content: it is often filled in between two exports.
    return hash_rows((records[name] for name, field in stream.fields.items() if field.identifies), start)


def _event_keys(stream: Stream, records: pa.Table, account_key: np.ndarray) -> np.ndarray:
    by_id = hash_rows([records["id"]], account_key)
    if not records["id"].null_count:
        return by_id
    content = _contents(stream, records, by_id)
    earlier = to_array(records[EARLIER]) if EARLIER in records.column_names else 0
    by_content = hash_rows([earlier + _occurrences(content, _money(stream, records))], content)
    return np.where(to_array(records["id"].is_valid()), by_id, by_content)


def _money(stream: Stream, records: pa.Table) -> np.ndarray:
    return to_array(records[stream.money], missing=0) if stream.money else np.zeros(len(records))


def _occurrences(content: np.ndarray, money: np.ndarray) -> np.ndarray:
    """Numbers equal rows 0, 1, 2 and so on, the dearest first, so that the file's order does not matter."""
    order = np.lexsort((-money, content))
    occurrence = np.empty_like(order)
    occurrence[order] = places_among_equals(content[order])
    return occurrence


def _refuse_shared_ids(records: pa.Table, key: np.ndarray) -> None:
    ordered = np.sort(key)
    crowded = ordered[MOST_RECORDS_OF_AN_EVENT:][
        ordered[MOST_RECORDS_OF_AN_EVENT:] == ordered[:-MOST_RECORDS_OF_AN_EVENT]
    ]
    if len(crowded):
        raise shared_id(records["id"][int(np.argmax(key == crowded[0]))].as_py())
