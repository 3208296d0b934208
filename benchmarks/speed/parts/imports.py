"""`fraudui import` into a database that is half full, beside the least that PostgreSQL could do with the same file."""

from collections.abc import Iterator
from functools import partial

from benchmarks.speed import inputs
from benchmarks.speed.bench import Bench
from benchmarks.speed.client import batches
from benchmarks.speed.installation import Installation
from benchmarks.speed.processes import seconds
from benchmarks.speed.table import Row, rate_row
from fraudui.pipeline.accept import CHUNK_RECORDS
from fraudui.store.bulk import column_list

SHAPES = ((1_000_000, inputs.DENSE_ACCOUNTS), (400_000, 20_000), (400_000, 200_000))
"""Records, and the accounts that they come from. The target is for the first."""
COLUMNS = (
    *("id", "account", "time", "updated", "customer", "segment", "number"),
    *("direction", "duration", "cost", "currency", "status", "ip", "origin"),
)


def rows(bench: Bench) -> Iterator[Row]:
    large = bench.large(0.5)
    large.sql(
        f"""DROP TABLE IF EXISTS plain; CREATE TABLE plain AS SELECT {column_list(COLUMNS)} FROM store_event;
            SET maintenance_work_mem = '1GB';
            ALTER TABLE plain ADD PRIMARY KEY (id); CREATE INDEX ON plain (account, time)"""
    )
    large.sql("VACUUM ANALYZE plain")
    for shape, (count, accounts) in enumerate(SHAPES):
        held = large.events()
        name = f"I{held:x}"
        calls = inputs.simulated("calls", bench.sized(count, 1_000), bench.sized(accounts, 50), large.clock(), name)
        path, bodies = bench.csv("import", calls), batches(calls.select(COLUMNS), CHUNK_RECORDS)
        large.sql("CHECKPOINT")
        peer = len(calls) / seconds(partial(copy_and_upsert, large, bodies))
        large.sql("CHECKPOINT")
        rate = large.rate(calls, partial(large.run, "import", path, "--stream=calls"))
        work = f"Import of {len(calls):,} calls onto {held:,}; {inputs.density(calls)}"
        yield rate_row(work, rate, "COPY and upsert", peer, None if shape else 0.5)
    large.sql("DROP TABLE plain")


def copy_and_upsert(installation: Installation, bodies: list[bytes]) -> None:
    """One transaction a batch. A call in progress has several rows, and the longest stands."""
    replaced = ", ".join(f'"{name}" = excluded."{name}"' for name in COLUMNS[1:])
    with installation.connect() as session:
        session.execute("CREATE TEMP TABLE staged (LIKE plain) ON COMMIT DELETE ROWS")
        for body in bodies:
            with session.transaction():
                with session.cursor().copy("COPY staged FROM STDIN (FORMAT csv, HEADER)") as copy:
                    copy.write(body)
                session.execute(
                    f"""INSERT INTO plain SELECT DISTINCT ON (id) * FROM staged ORDER BY id, duration DESC
                        ON CONFLICT (id) DO UPDATE SET {replaced}"""
                )
