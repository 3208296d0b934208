"""An import that waits on disk enters the log just as one that memory holds."""

import random
from datetime import UTC, datetime, timedelta

import pyarrow as pa
import pytest
from django.core.management import CommandError, call_command

from fraudui.ingest.actions import read_again, store_paths
from fraudui.ingest.intake import Intake
from fraudui.ingest.rejects import rejects_csv
from fraudui.store.models import Import
from scoring.read import parts, streaming
from scoring.reading import Reading
from scoring.reconcile import ROW_BITS, identity, runs
from scoring.reconcile.backlog import known_order_chunks
from scoring.streams import STREAMS
from tests.pipeline.feeding import as_csv, events, import_file

pytestmark = pytest.mark.django_db(transaction=True)
START = datetime(2025, 3, 1, tzinfo=UTC)
INTAKE = Intake(Reading(stream="calls", region="GB"))
REPORT = ("rows", "rejected", "skipped", "earliest", "latest", "gaps", "columns", "format")


def calls(count, seed):
    """Out of order, with equal rows, shared ids, bad rows and an empty fortnight."""
    draw = random.Random(seed)
    return [
        {
            "id": draw.choice(["", "", f"c{draw.randrange(500)}"]),
            "account": draw.choice([*"abc" * 20, ""]),
            "time": (START + timedelta(days=draw.choice([0, 1, 15]), hours=draw.randrange(24))).isoformat(),
            "updated": draw.choice(["", "", "2025-04-01T00:00:00Z"]),
            "duration": draw.choice([0, 60]),
            "cost": draw.choice(["", 1, 2]),
        }
        for _ in range(count)
    ]


def written(tmp_path, *files):
    paths = [tmp_path / f"{place}.csv" for place in range(len(files))]
    for path, rows in zip(paths, files, strict=True):
        path.write_text(as_csv(rows))
    return paths


def spill(monkeypatch):
    monkeypatch.setattr(streaming, "PIECE_BYTES", 20_000)
    monkeypatch.setattr(parts, "PART_ROWS", 500)
    monkeypatch.setattr(runs, "BLOCK_ROWS", 32)


def outcome(streams):
    deliveries = streams["calls"]
    log = pa.concat_tables(known_order_chunks(STREAMS["calls"], [each.records for each in deliveries], 700))
    pointers = log["pointer"].to_numpy() - (deliveries[0].origin.pk << ROW_BITS)
    imports = [Import.objects.get(pk=each.origin.pk) for each in deliveries]
    reports = [([getattr(each, name) for name in REPORT], b"".join(rejects_csv(each))) for each in imports]
    return log.drop_columns("pointer").to_pylist(), pointers.tolist(), reports


def test_large_and_small_files_give_the_same_log_and_reports_from_disk(tmp_path, monkeypatch):
    paths = written(tmp_path, calls(300, 1), calls(2200, 2), calls(400, 3))
    held = outcome(store_paths(paths, INTAKE, datetime.now(UTC), channel="command"))
    spill(monkeypatch)
    streams = store_paths(paths, INTAKE, datetime.now(UTC), channel="command")
    assert [isinstance(each.records, pa.Table) for each in streams["calls"]] == [True, False, False]
    assert outcome(streams) == held
    Import.objects.update(state=Import.State.ACCEPTED)
    assert outcome(read_again([(each.origin, INTAKE) for each in streams["calls"]])) == held


def test_equal_rows_in_different_parts_stay_apart_and_count_once_when_sent_again(tmp_path, monkeypatch):
    (path,) = written(tmp_path, [{"account": "a", "time": START.isoformat(), "duration": 60}] * 1200)
    import_file(path)
    spill(monkeypatch)
    assert (import_file(path).duplicates, len(events("id"))) == (1200, 1200)


def test_an_id_that_too_many_rows_share_is_found_across_parts_and_nothing_is_stored(tmp_path, monkeypatch):
    spill(monkeypatch)
    monkeypatch.setattr(identity, "MOST_RECORDS_OF_AN_EVENT", 1_000)
    (path,) = written(tmp_path, [{"id": "shop", "account": "a", "time": START.isoformat()}] * 1200)
    with pytest.raises(CommandError, match="share the id 'shop'"):
        call_command("import", str(path), "--stream=payments")
    assert not Import.objects.exists()
