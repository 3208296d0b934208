"""The reading options that commands and the API share."""

from argparse import ArgumentParser, _ActionsContainer
from collections.abc import Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from fraudui.ingest.intake import Intake, naming
from scoring import read
from scoring.reading import RawTable, ReadError, Reading

PLAIN = Intake(Reading())
SNAPSHOTS = "asterisk-channels"


def add_reading_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("how to read the records")
    add = group.add_argument
    add("--stream", help="calls, logins or payments, where the file does not show it")
    add("--format", metavar="NAME", help="the source format, where the file does not show it")
    add_table_arguments(group)
    add("--timezone", metavar="ZONE", help="the zone of times that carry none, such as Europe/London")
    add("--region", metavar="CC", help="the home dialling plan, such as GB")
    add("--outside-prefix", metavar="DIGITS", help="what is dialled for an outside line")
    add("--trunk", action="append", metavar="NAME", help="a channel that is a trunk; repeatable")
    add("--currency", metavar="CODE", help="the currency of money that names none")
    add("--decimal", metavar="MARK", help="the decimal mark, a point or a comma")
    add("--namespace", metavar="NAME", help="keeps these accounts apart from equally named ones of other systems")
    add("--drop", action="append", metavar="COLUMN", help="never store this column; repeatable")
    add("--mask", action="append", metavar="COLUMN", help="store only a keyed hash of this column; repeatable")
    add("--rates", type=Path, metavar="FILE", help="a rate deck (prefix, price a minute) for calls with no cost")


def add_table_arguments(parser: _ActionsContainer) -> None:
    add = parser.add_argument
    add("--map", action="append", metavar="FIELD=COLUMN", help="read a field from this column; repeatable")
    add("--date-order", metavar="dmy|mdy", help="whether the day or the month comes first in 01/02/2026")
    add("--encoding", metavar="NAME", help="the text encoding, where it is not UTF-8, UTF-16 or Windows-1252")


def add_source_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--source", metavar="NAME", help="a saved source, whose settings the other options override")


def add_accounts_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--accounts", type=Path, metavar="FILE", help="each account's plan, customer and segment")


def intake_from(options: Mapping[str, Any], base: Intake | None = None) -> Intake:
    """The options override `base`, except that they cannot unmask what it masks."""
    base = base or PLAIN
    if options.get("format") and base.reading.format != options["format"] == SNAPSHOTS:
        # Snapshots come beside a source's records, and have none of their columns.
        base = replace(base, reading=replace(base.reading, mapping={}))
    given = {field.name: options[field.name] for field in fields(Reading) if options.get(field.name) is not None}
    reading = replace(
        base.reading,
        **given,
        mapping={**base.reading.mapping, **parse_mapping(options.get("map") or [])},
        trunks=tuple(options.get("trunk") or base.reading.trunks),
    )
    intake = replace(
        base,
        reading=reading,
        drop=(*base.drop, *(options.get("drop") or ())),
        mask=(*base.mask, *(options.get("mask") or ())),
        encoding=options.get("encoding") or base.encoding,
    )
    if options.get("rates"):
        with naming(options["rates"].name):
            rates = rates_in(PLAIN.load_path(options["rates"]), reading)
        intake = replace(intake, rates=rates, rates_are_saved=False)
    if options.get("accounts"):
        with naming(options["accounts"].name):
            details = read.read_accounts(_sole(intake.load_path(options["accounts"])), _without_mapping(reading))
        intake = replace(intake, details_of=lambda namespace, accounts: details)
    return intake


def rates_in(files: list[RawTable], reading: Reading) -> pa.Table:
    return read.read_rates(_sole(files), _without_mapping(reading))


def _sole(files: list[RawTable]) -> RawTable:
    if len(files) != 1:
        raise ReadError(f"The archive holds {len(files)} files. Give the one that has the table.")
    return files[0]


def _without_mapping(reading: Reading) -> Reading:
    """For a table given beside the records: the mapping is theirs."""
    return replace(reading, mapping={})


def parse_mapping(pairs: list[str]) -> dict[str, str]:
    """`FIELD=` leaves a field empty."""
    mapping = {}
    for pair in pairs:
        field, equals, column = pair.partition("=")
        if not field or not equals:
            raise ReadError(f"Write a mapping as FIELD=COLUMN, such as account=user, and not {pair!r}.")
        mapping[field.strip().lower()] = column.strip()
    return mapping
