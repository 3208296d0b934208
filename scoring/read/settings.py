"""Checks a Reading before any row is looked at."""

from collections.abc import Collection

from scoring.formats import FORMATS
from scoring.read.values.zones import require_zone
from scoring.reading import ReadError, Reading
from scoring.streams import STREAMS

TABLE = "table"
"""The format of any file that is read through a mapping of its columns."""


def check_reading(reading: Reading) -> None:
    check_choice("stream", reading.stream, STREAMS)
    check_choice("format", reading.format, [TABLE, *FORMATS])
    check_choice("date order", reading.date_order, ("dmy", "mdy"))
    if reading.decimal not in (None, "", ".", ","):
        raise ReadError(f"There is no decimal mark {reading.decimal!r}. Give a point or a comma.")
    if reading.timezone:
        require_zone(reading.timezone)
    if reading.region:
        _check_region(reading.region)


def check_choice(what: str, value: str | None, choices: Collection[str]) -> None:
    if value and value not in choices:
        raise ReadError(f"There is no {what} {value!r}. Choose from: {', '.join(choices)}.")


def _check_region(region: str) -> None:
    import phonenumbers

    if region.upper() not in phonenumbers.SUPPORTED_REGIONS:
        raise ReadError(
            f"There is no region {region!r}. Give --region a two-letter country code, such as GB, US or DE."
        )
