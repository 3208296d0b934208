"""What can be worked out about a record from the record alone."""

import pyarrow as pa

from scoring.enrich.columns import per_value
from scoring.enrich.countries import country_code, country_name, currency_code
from scoring.reading import Lookups, Reading
from scoring.streams import Stream

__all__ = ["country_name", "enrich"]


def enrich(stream: Stream, records: pa.Table, reading: Reading, lookups: Lookups) -> pa.Table:
    for name, convert in (("origin", country_code), ("country", country_code), ("currency", currency_code)):
        if name in stream.fields:
            records = records.set_column(records.column_names.index(name), name, per_value(records[name], convert))
    return records
