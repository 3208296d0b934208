"""Ties the rows of a labels file to stored accounts and events, and says why some do not match."""

from dataclasses import dataclass
from datetime import timedelta

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fraudui.store import bulk
from fraudui.store.models import Import
from fraudui.store.queries import account_names, stream_clock
from scoring.columns import to_array, with_columns
from scoring.label_files import with_events
from scoring.reconcile import account_keys
from scoring.streams import TIMESTAMP, Stream
from scoring.words import counted

NAMED_EVENTS = pa.schema({"id": pa.string(), "account": pa.string(), "time": TIMESTAMP})
SEARCHED = timedelta(days=30)
MOST_SEARCHED = 500_000
MOST_TRIED = 2_000


@dataclass(frozen=True)
class Matched:
    labels: pa.Table
    """With `account_key`. An id that several events have gives a label for each."""
    matched: int
    with_events: int
    warnings: list[str]


def match(stream: Stream, rows: pa.Table) -> Matched:
    rows = with_events(rows, _named_events(stream, rows))
    has_period = pc.field("account").is_valid() & pc.field("start").is_valid() & pc.field("end").is_valid()
    tied, unknown_ids = rows.filter(has_period), len(rows.filter(~has_period))
    keys, homes, namespace = _accounts(stream, tied)
    labels = with_columns(tied, account_key=keys, namespace=pa.array(namespace, pa.string())).filter(homes == 1)
    matched, active = (len(each["place"].unique()) for each in (labels, labels.filter(_have_events(stream, labels))))

    warnings = []
    if unknown_ids:
        warnings.append(f"Left out {counted(unknown_ids, 'row')} whose id is that of no stored {stream.noun}.")
    if len(strangers := tied.filter(homes == 0)):
        cause = _keyed_by(stream, strangers["account"].unique().to_pylist()[:MOST_TRIED])
        warnings.append(f"Left out {counted(len(strangers), 'row')} whose account has no stored {stream.name}. {cause}")
    if several := int((homes > 1).sum()):
        warnings.append(f"Left out {counted(several, 'row')} whose account is in several namespaces. Name the one.")
    if active < matched:
        idle = counted(matched - active, "row")
        warnings.append(f"The period of {idle} holds none of the account's {stream.name}. Check dates and time zone.")
    return Matched(labels, matched, active, warnings)


def _named_events(stream: Stream, rows: pa.Table) -> pa.Table:
    if not (ids := rows["id"].drop_null().unique().to_pylist()):
        return NAMED_EVENTS.empty_table()
    query = "SELECT id, account, time FROM store_event WHERE stream = %s AND id IN (SELECT unnest(%s::text[]))"
    return bulk.fetch_table(query, [stream.name, ids], NAMED_EVENTS)


def _accounts(stream: Stream, rows: pa.Table) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each row: its account's key, how many namespaces could be meant, and the namespace."""
    keys, homes = np.zeros((2, len(rows)), np.int64)
    namespaces = np.full(len(rows), "", object)
    used = Import.objects.filter(stream=stream.name).values_list("reading__namespace", flat=True).distinct()
    for name in {"", *filter(None, used)}:
        own = account_keys(stream, name, rows["account"])
        meant = to_array(pc.equal(rows["namespace"], name), missing=True)
        found = meant & np.isin(own, np.array([*account_names(stream.name, own[meant].tolist())], np.int64))
        keys[found], namespaces[found] = own[found], name
        homes += found
    return keys, homes, namespaces


def _have_events(stream: Stream, labels: pa.Table) -> np.ndarray:
    found = bulk.fetch(
        """SELECT EXISTS (SELECT FROM store_event e WHERE e.stream = %s AND e.account_key = label.key
                          AND e.time BETWEEN label.since AND label.until)
           FROM unnest(%s, %s::timestamptz[], %s::timestamptz[]) WITH ORDINALITY AS label(key, since, until, place)
           ORDER BY place""",
        [stream.name, to_array(labels["account_key"]), labels["start"].to_pylist(), labels["end"].to_pylist()],
    )
    return np.array([has for (has,) in found], bool)


def _keyed_by(stream: Stream, values: list[str]) -> str:
    """Looks for the values in the other fields of recent events. It quotes none, since warnings are kept."""
    if (clock := stream_clock(stream.name)) is None:
        return "Import the events first."
    others = [name for name in dict.fromkeys(("customer", "id", stream.contact, *stream.listed)) if name != "account"]
    fields = ", ".join(f"""('{name}', "{name}")""" for name in ("account", *others))
    found = bulk.fetch(
        f"""SELECT field, count(DISTINCT bare) FROM
                (SELECT * FROM store_event WHERE stream = %s AND time >= %s LIMIT {MOST_SEARCHED}) recent,
                LATERAL (VALUES {fields}) cell(field, value), ltrim(value, '+0') bare
            WHERE bare = ANY(%s::text[]) GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 1""",
        [stream.name, clock - SEARCHED, [value.lstrip("+0") for value in values]],
    )
    if not found:
        return "If their events are still to come, import this file again afterwards."
    ((field, count),) = found
    if field == "account":
        return f"{count:,} of those would match but for leading zeros or a plus sign, which spreadsheets drop."
    return f"The file seems to be keyed by {field}, not by account: {count:,} of those values are in that field."
