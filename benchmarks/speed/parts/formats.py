"""Each source format, beside the same events as canonical CSV. The format is recognised, never named."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from benchmarks.speed import inputs, vendors
from benchmarks.speed.bench import Bench
from benchmarks.speed.table import Row, rate_row

RECORDS = 100_000


def rows(bench: Bench) -> Iterator[Row]:
    for stream in ("calls", "logins"):
        count, accounts = bench.sized(RECORDS, 1_000), bench.sized(inputs.DENSE_ACCOUNTS, 50)
        records = inputs.simulated(stream, count, accounts, bench.base.clock(), "V")
        if stream == "calls":
            records = inputs.finished(records).filter(pc.field("direction") == "out")
            records = records.filter(pc.starts_with(records["number"], "+"))
        peer = bench.import_rate(records, "import", bench.csv(stream, records), stream=stream)
        for name, content in _files(stream, records):
            (path := bench.directory / "export").write_bytes(content)
            rate = bench.import_rate(records, "import", path, stream=stream)
            size = f"{len(content) / len(records):.0f} bytes each"
            yield rate_row(f"Import of {len(records):,} {stream}, `{name}`", rate, "CSV import", peer, 0.5, size)


def _files(stream: str, records: pa.Table) -> Iterator[tuple[str, bytes]]:
    if stream == "calls":
        pyarrow.parquet.write_table(records, parquet := pa.BufferOutputStream())
        yield "parquet", parquet.getvalue().to_pybytes()
    for name in vendors.TEMPLATES:
        if vendors.STREAM_OF[name] == stream:
            yield name, vendors.file_of(name, records)
