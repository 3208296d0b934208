"""Incident files as labels. Only what matches an account is stored, and a label that stands already is not repeated."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone

from fraudui.audit.actions import audit
from fraudui.console.learning import matching
from fraudui.console.models import LabelImport
from fraudui.ingest.intake import Intake
from fraudui.labels.actions import record_labels, retract_labels
from fraudui.labels.models import Label
from fraudui.store import bulk
from fraudui.users.models import User
from scoring.columns import to_array, with_columns
from scoring.csv_output import without_guard
from scoring.read import read_labels
from scoring.reading import RawTable, ReadError, TooLarge
from scoring.streams import STREAMS

MOST_LABELS = 200_000
COUNTS = {
    "rows": "rows",
    "matched": "matched an account",
    "with_events": "had events in their period",
    "repeated": "known already",
    "stored": "new labels",
}


@dataclass(frozen=True)
class Options:
    stream: str = ""
    """For rows that name none."""
    namespace: str | None = None
    """Likewise. With None, a row goes to the one namespace that has its account."""
    dry_run: bool = False


@transaction.atomic
def import_labels(files: list[RawTable], intake: Intake, options: Options, user: User | None) -> LabelImport:
    """Raises ReadError. After a dry run, the result is not saved."""
    if (rows := sum(len(raw.rows) for raw in files)) > MOST_LABELS:
        raise TooLarge(f"An import takes at most {MOST_LABELS:,} labels, and this has {rows:,}. Split the file.")
    # An export with events is an archive, and only one of its tables holds labels.
    files = [raw for raw in files if raw.name.rpartition("/")[2].startswith("incidents.")] or files
    labels = pa.concat_tables(_read(raw, intake, options) for raw in files)
    if not len(labels):
        raise ReadError("The file has no labels.")
    # One import at a time, or two of the same file would each find its labels new.
    bulk.fetch("SELECT pg_advisory_xact_lock(hashtextextended('label import', 0))")
    done, counts = LabelImport(name=files[0].name, author=user), Counter(rows=len(labels))
    new = {}
    for stream in sorted(labels["stream"].unique().to_pylist()):
        found = matching.match(STREAMS[stream], labels.filter(pc.field("stream") == stream))
        new[stream] = _unknown(stream, found.labels, user)
        counts.update(matched=found.matched, with_events=found.with_events, stored=len(new[stream]))
        counts.update(repeated=len(found.labels) - len(new[stream]))
        done.warnings += found.warnings
    done.counts = {name: counts[name] for name in COUNTS}
    if not options.dry_run:
        placed = {stream: record_labels(stream, own) for stream, own in new.items() if own}
        done.positions = {stream: [positions[0], positions[-1]] for stream, positions in placed.items()}
        done.save()
        audit(user, "labels.imported", done.name, **done.counts)
    return done


@transaction.atomic
def withdraw(import_id: int, user: User | None) -> int:
    """Returns how many labels it took back. Raises Http404."""
    done, count = get_object_or_404(LabelImport.objects.select_for_update(), pk=import_id), 0
    for stream, span in sorted(done.positions.items()):
        labels = Label.objects.standing().filter(stream=stream, position__range=span)
        if ids := list(labels.order_by("pk").values_list("pk", flat=True)):
            retract_labels(stream, ids)
            count += len(ids)
    done.withdrawn = True
    done.save()
    audit(user, "labels.withdrawn", done.name, labels=count)
    return count


def summary_of(done: LabelImport) -> str:
    return ", ".join(f"{done.counts[name]:,} {words}" for name, words in COUNTS.items())


def _read(raw: RawTable, intake: Intake, options: Options) -> pa.Table:
    """A labels file's columns, and those that an export adds."""
    if raw.name.lower().endswith(".csv"):
        cells = [without_guard(each) if pa.types.is_string(each.type) else each for each in raw.rows.columns]
        raw = replace(raw, rows=pa.table(cells, raw.rows.column_names, metadata=raw.rows.schema.metadata))
    labels = read_labels(raw, intake.with_defaults)

    def column(name: str, otherwise: str | None) -> pa.ChunkedArray:
        absent = pa.chunked_array([pa.nulls(len(labels), pa.string())])
        cells = pc.utf8_trim_whitespace(raw.rows[name].cast(pa.string())) if name in raw.rows.column_names else absent
        return pc.coalesce(pc.if_else(pc.equal(cells, ""), absent, cells), pa.scalar(otherwise, pa.string()))

    streams = column("stream", options.stream)
    if strange := set(streams.unique().to_pylist()) - set(STREAMS):
        cause = f"There is no stream “{min(strange)[:40]}”." if min(strange) else "Say which stream the labels are for."
        raise ReadError(f"{cause} Use --stream or a stream column, with one of {', '.join(STREAMS)}.")
    if options.stream and not pc.all(pc.equal(streams, options.stream), min_count=0).as_py():
        raise ReadError(f"The file's stream column names more than {options.stream}. Leave --stream out.")
    loss, holder = column("loss", None), column("holder", "")
    is_amount = pc.match_substring_regex(loss, r"^\d{1,15}(\.\d+)?$")
    is_export = "incident" in raw.rows.column_names and "namespace" in raw.rows.column_names
    return with_columns(
        labels,
        stream=streams,
        namespace=column("namespace", "" if is_export and options.namespace is None else options.namespace),
        holder=pc.if_else(pc.is_in(holder, pa.array(Label.Holder.values)), holder, ""),
        loss=pc.if_else(is_amount, loss, pa.scalar(None, pa.string())).cast(pa.float64()),
        currency=column("currency", ""),
    )


def _unknown(stream: str, matched: pa.Table, user: User | None) -> list[Label]:
    keys = np.unique(to_array(matched["account_key"]))
    query = """SELECT account_key, label, start, "end" FROM labels_label
               WHERE account_key = ANY(%s) AND retracted_position IS NULL"""
    known, now, labels = set(bulk.fetch(query, [keys])), timezone.now(), []
    for row in matched.to_pylist():
        if (identity := (row["account_key"], row["label"], row["start"], row["end"])) not in known:
            known.add(identity)
            copied = ("namespace", "account", "account_key", "label", "start", "end", "holder", "loss", "currency")
            given = {"kind": row["kind"] or "", "event_id": row["id"] or "", "known_at": row["known_at"] or now}
            given |= {name: row[name] for name in copied}
            labels.append(Label(stream=stream, source=Label.Source.FILE, author=user, **given))
    return labels
