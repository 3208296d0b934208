import pyarrow as pa
import pytest

from scoring.enrich import enrich
from scoring.reading import Lookups, Reading
from scoring.streams import CALLS


@pytest.fixture
def enriched():
    """Enriches records given as columns, and returns the columns."""

    def run(columns, stream=CALLS, rates=None, geoip_files=(), **reading):
        size = len(next(iter(columns.values())))
        schema = stream.schema.append(pa.field("row", pa.int64()))
        records = pa.table({name: columns.get(name, [None] * size) for name in schema.names}, schema=schema)
        result = enrich(stream, records, Reading(**reading), Lookups(rates, tuple(map(str, geoip_files))))
        assert result.schema == schema
        return result.to_pydict()

    return run
