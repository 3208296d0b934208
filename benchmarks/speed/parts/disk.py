"""What a real import adds to an empty database, indexes and raw records included. The write-ahead log is not."""

from collections.abc import Iterator

from benchmarks.speed import inputs
from benchmarks.speed.bench import Bench
from benchmarks.speed.installation import Installation
from benchmarks.speed.table import Row

RECORDS, MOST_BYTES = 500_000, 400


def rows(bench: Bench) -> Iterator[Row]:
    calls = inputs.dense_calls(bench.sized(RECORDS, 1_000), inputs.EPOCH, "D")
    path = bench.csv("disk", calls)
    with bench.scratch(empty=True) as installation, installation.gaining(calls):
        before, logged = _sizes(installation), installation.value("SELECT pg_current_wal_lsn()")
        installation.call("import", path, "--stream=calls")
        logged = installation.value("SELECT pg_current_wal_lsn() - %s::pg_lsn", [logged])
        installation.sql("VACUUM")
        events, after = installation.events(), _sizes(installation)
    each = {table: (size - before.get(table, 0)) / events for table, size in after.items()}
    total, work = sum(each.values()), f"Disk an event, {events:,} calls of {len(calls['account'].unique()):,} accounts"
    as_csv = path.stat().st_size / events
    yield Row(work, f"{total:.0f} bytes", f"the CSV: {as_csv:.0f}", total / as_csv, f"{MOST_BYTES}", total < MOST_BYTES)
    largest = ", ".join(f"`{table}` {each[table]:.0f}" for table in sorted(each, key=each.__getitem__)[:-7:-1])
    bench.note(f"Bytes an event: {largest}. The import also wrote {logged / events:.0f} to the write-ahead log.")


def _sizes(installation: Installation) -> dict[str, int]:
    return dict(
        installation.sql(
            """SELECT coalesce(pg_partition_root(oid), oid::regclass)::text, sum(pg_total_relation_size(oid))::bigint
               FROM pg_class WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace GROUP BY 1"""
        )
    )
