"""The network and country of an address, from the operator's own files in MaxMind's format."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import maxminddb
import pyarrow as pa
import pyarrow.compute as pc

from scoring.reading import ReadError
from scoring.texts import distinct, only

# Where MaxMind, DB-IP and IPinfo keep each fact.
PLACES = {
    "asn": ("autonomous_system_number", "traits.autonomous_system_number", "asn"),
    "country": ("country.iso_code", "country_code", "country", "registered_country.iso_code"),
}


def locate(addresses: pa.Array, known: dict[str, pa.Array], files: Sequence[str]) -> dict[str, pa.Array]:
    """Fills the gaps in the `known` columns, `asn` and `country`. The first file with an answer wins."""
    for file in files:
        lacking = pc.coalesce(*(only(column.is_null(), addresses) for column in known.values()))
        values, places = distinct(lacking)
        with _reader(file) as reader:
            entries = [_entry(reader, address) for address in values.to_pylist()]
        known = {
            fact: pc.coalesce(column, pa.array([_fact(each, fact) for each in entries], pa.string()).take(places))
            for fact, column in known.items()
        }
    return known


@contextmanager
def _reader(file: str) -> Iterator[maxminddb.Reader]:
    try:
        yield _opened(file, Path(file).stat().st_mtime_ns)
    except OSError as error:
        raise ReadError(f"The GeoIP file {file} cannot be opened: {error.strerror}. Check its path.") from error
    except (maxminddb.InvalidDatabaseError, ValueError) as error:
        raise ReadError(f"The GeoIP file {file} is damaged, or is not an .mmdb file. Download it again.") from error


@lru_cache(maxsize=8)
def _opened(file: str, modified: int) -> maxminddb.Reader:
    """Keyed by `modified` too, so that a long-running worker notices the weekly update."""
    return maxminddb.open_database(file)


def _entry(reader: maxminddb.Reader, address: str) -> Any:
    try:
        return reader.get(address)
    except ValueError:  # No address at all, or IPv6 in a file that holds only IPv4.
        return None


def _fact(entry: Any, fact: str) -> str | None:
    for place in PLACES[fact]:
        value = entry
        for key in place.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        if value and isinstance(value, str | int):
            return str(value)
    return None
