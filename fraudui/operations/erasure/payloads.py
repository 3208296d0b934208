"""An account's rows inside compressed values. No index reaches in, so each value of the stream is unpacked."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from django.db.models import QuerySet

from fraudui.ingest.models import Provenance, StagedFile
from fraudui.operations.packed import PAYLOADS_AT_ONCE, blank_rows, failed_records, logged_records, raw_blocks
from fraudui.store import bulk
from fraudui.store.counts import add_to_imports
from fraudui.store.entries import keep_records
from fraudui.store.models import Import, LogEntry, RawBlock, Sequencer, ShardBatch
from fraudui.store.payloads import pack, pack_quickly, unpack
from scoring.columns import to_array
from scoring.reading import DAMAGE, LINE
from scoring.reconcile import ROW_BITS

ERASED = "erased on request"
NO_POINTERS = np.empty(0, np.int64)


class NotYet(Exception):
    """The message says what has to finish first."""


def erase(stream: str, namespace: str, account: str, key: int) -> Counter[str]:
    blocks = RawBlock.objects.filter(origin__stream=stream, origin__reading__namespace=namespace)
    blocks = blocks.exclude(origin__state=Import.State.ACCEPTED, origin__rejected=0, origin__skipped=0)
    # A row that was set aside or skipped has no account, so its text decides. Any record's row goes by its key.
    named = np.concatenate([NO_POINTERS, *(at[_naming(rows, account)] for _, rows, at in raw_blocks(blocks))])
    own, records_named = _erase_records(stream, key, named)
    pointers = np.union1d(own, np.setdiff1d(named, records_named))
    pointers = np.union1d(pointers, _erase_earlier_readings(pointers))
    _erase_raw_rows(RawBlock.objects.filter(origin__in=np.unique(pointers >> ROW_BITS).tolist()), pointers)
    counts = {
        "store_logentry": len(own),
        "store_rawblock": len(pointers),
        "store_shardbatch": _erase_deltas(stream, key),
    }
    return +Counter(counts)


def erase_staged(namespace: str, account: str) -> Counter[str]:
    """Uploads that wait to be read, or could not be."""
    count = 0
    for file in StagedFile.objects.filter(job__reading__namespace=namespace).iterator(1):
        rows = unpack(file.payload)
        if (named := _naming(rows, account, whole_cells=True)).any():
            StagedFile.objects.filter(pk=file.pk).update(payload=pack(rows.filter(~named)))
            count += int(named.sum())
    return +Counter({StagedFile._meta.db_table: count})


def _naming(rows: pa.Table, account: str, whole_cells: bool = False) -> np.ndarray:
    """Account 100 is named in `SIP/100-2f`, but not in `1001`, `0.100` or `10:100`."""
    literal = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", account)
    pattern = rf"^\s*{literal}\s*$" if whole_cells else rf"(^|[^\pL\pN._:-]|\D:){literal}($|[^\pL\pN._:]|:\D)"
    named = np.zeros(len(rows), bool)
    for name, cells in zip(rows.column_names, rows.columns, strict=True):
        if name not in (LINE, DAMAGE):
            named |= to_array(pc.match_substring_regex(cells.cast(pa.string()), pattern), missing=False)
    return named


def _erase_records(stream: str, key: int, named: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The pointers of the account's records, and those among `named` that belong to anyone's record."""
    sequenced = _sequenced(stream)
    own, records_named = [NO_POINTERS], [NO_POINTERS]
    for entry, records in logged_records(LogEntry.objects.filter(stream=stream)):
        pointers, theirs = to_array(records["pointer"]), to_array(records["account_key"]) == key
        records_named.append(pointers[np.isin(pointers, named)])
        if theirs.any():
            own.append(pointers[theirs])
            keep_records(entry, records.filter(~theirs), sequenced)
            if entry.position > sequenced:  # or their imports would wait for them for ever
                add_to_imports(pointers >> ROW_BITS, skipped=theirs)
    for work, records in failed_records(stream):
        pointers, theirs = to_array(records["pointer"]), to_array(records["account_key"]) == key
        records_named.append(pointers[np.isin(pointers, named)])
        own.append(pointers[theirs])
        add_to_imports(pointers >> ROW_BITS, skipped=theirs)
        if theirs.all():
            work.delete()
        else:
            work.payload, work.size = pack(records.filter(~theirs)), int((~theirs).sum())
            work.save(force_update=True)
    return np.concatenate(own), np.concatenate(records_named)


def _erase_earlier_readings(pointers: np.ndarray) -> np.ndarray:
    """An import that was read again holds the same rows, perhaps taken for another account's. Gives their pointers."""
    imports, rows = np.divmod(pointers, 1 << ROW_BITS)
    found = [NO_POINTERS]
    for link in Provenance.objects.filter(successor__in=np.unique(imports).tolist()).select_related("origin"):
        origin, sequenced = link.origin, _sequenced(link.origin.stream)
        same = (origin.pk << ROW_BITS) + rows[imports == link.successor_id]
        log = LogEntry.objects.filter(stream=origin.stream)
        if log.filter(kind=LogEntry.Kind.WITHDRAWAL, subject=origin.pk, position__gt=sequenced).exists():
            raise NotYet(f"Import {origin.pk} is still being withdrawn. Try again once that is scored.")
        span = (origin.first_position or 0, origin.last_position or 0)
        for entry, records in logged_records(log.filter(position__range=span)):
            if (theirs := np.isin(to_array(records["pointer"]), same)).any():
                keep_records(entry, records.filter(~theirs), sequenced)
        found += [same, _erase_earlier_readings(same)]
    return np.concatenate(found)


def _sequenced(stream: str) -> int:
    return Sequencer.objects.filter(stream=stream).values_list("position", flat=True).first() or 0


def _erase_raw_rows(blocks: QuerySet[RawBlock], pointers: np.ndarray) -> None:
    for block, rows, at in raw_blocks(blocks):
        if (chosen := np.isin(at, pointers)).any():
            blank_rows(block, rows, chosen, ERASED)
    # A cause quotes the cell at fault.
    bulk.execute(
        """UPDATE store_reject SET cause = %s FROM unnest(%s, %s) AS gone(origin, place)
           WHERE origin_id = gone.origin AND "row" = gone.place""",
        [ERASED, *np.divmod(pointers, 1 << ROW_BITS)],
    )


def _erase_deltas(stream: str, key: int) -> int:
    count = 0
    for batch in ShardBatch.objects.filter(stream=stream).iterator(PAYLOADS_AT_ONCE):
        deltas = unpack(batch.payload)
        others = deltas.filter(to_array(deltas["account_key"]) != key)
        count += len(deltas) - len(others)
        if not len(others):
            batch.delete()
        elif len(others) < len(deltas):
            ShardBatch.objects.filter(pk=batch.pk).update(payload=pack_quickly(others), size=len(others))
    return count
