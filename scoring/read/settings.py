"""Checks a Reading before any row is looked at."""

import re
from collections.abc import Collection

from scoring.formats import FORMATS, Format
from scoring.read.values.zones import require_zone
from scoring.reading import ReadError, Reading
from scoring.streams import STREAMS

TABLE = "table"
"""The format of any file that is read through a mapping of its columns."""
LONGEST_NAMESPACE = 100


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
    if reading.currency and not re.fullmatch("[A-Za-z]{3}", reading.currency):
        raise ReadError(f"There is no currency {reading.currency!r}. Give its three letters, such as USD or EUR.")
    if not re.fullmatch(r"[0-9*#]{0,10}", reading.outside_prefix):
        raise ReadError(f"An outside-line prefix is a few digits, such as 9, and not {reading.outside_prefix!r}.")
    if len(reading.namespace) > LONGEST_NAMESPACE:
        raise ReadError(f"A namespace has at most {LONGEST_NAMESPACE} characters.")
    source = FORMATS.get(reading.format or "")
    if source and reading.stream and reading.stream != source.stream.name:
        raise wrong_stream(source, reading.stream)


def wrong_stream(source: Format, stream: str) -> ReadError:
    return ReadError(
        f"{source.title} records are {source.stream.name}, not {stream}. "
        f"Use --stream {source.stream.name}, or --format {TABLE} to map the columns yourself."
    )


def check_encoding(encoding: str | None) -> None:
    try:
        "a".encode(encoding or "utf-8")
    except (LookupError, ValueError):
        raise ReadError(f"There is no encoding {encoding!r}. Try utf-8, utf-16, cp1252 or shift_jis.") from None


def check_choice(what: str, value: str | None, choices: Collection[str]) -> None:
    if value and value not in choices:
        raise ReadError(f"There is no {what} {value!r}. Choose from: {', '.join(choices)}.")


def _check_region(region: str) -> None:
    import phonenumbers

    if region.upper() not in phonenumbers.SUPPORTED_REGIONS:
        raise ReadError(
            f"There is no region {region!r}. Give --region a two-letter country code, such as GB, US or DE."
        )
