"""The reading options that commands and the API share."""

from argparse import ArgumentParser
from collections.abc import Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from fraudui.ingest.intake import Intake
from scoring import read
from scoring.reading import ReadError, Reading


def add_reading_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("how to read the records")
    add = group.add_argument
    add("--stream", help="calls, logins or payments, where the file does not show it")
    add("--format", metavar="NAME", help="the source format, where the file does not show it")
    add("--map", action="append", metavar="FIELD=COLUMN", help="read a field from this column; repeatable")
    add("--timezone", metavar="ZONE", help="the zone of times that carry none, such as Europe/London")
    add("--region", metavar="CC", help="the home dialling plan, such as GB")
    add("--outside-prefix", metavar="DIGITS", help="what is dialled for an outside line")
    add("--trunk", action="append", metavar="NAME", help="a channel that is a trunk; repeatable")
    add("--currency", metavar="CODE", help="the currency of money that names none")
    add("--date-order", metavar="dmy|mdy", help="whether the day or the month comes first in 01/02/2026")
    add("--decimal", metavar="MARK", help="the decimal mark, a point or a comma")
    add("--encoding", metavar="NAME", help="the text encoding, where it is not UTF-8, UTF-16 or Windows-1252")
    add("--namespace", metavar="NAME", help="keeps these accounts apart from equally named ones of other systems")
    add("--drop", action="append", metavar="COLUMN", help="never store this column; repeatable")
    add("--mask", action="append", metavar="COLUMN", help="store only a keyed hash of this column; repeatable")
    add("--rates", type=Path, metavar="FILE", help="a rate deck (prefix, price a minute) for calls with no cost")


def add_accounts_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--accounts", type=Path, metavar="FILE", help="each account's plan, customer and segment")


def intake_from(options: Mapping[str, Any], base: Intake | None = None) -> Intake:
    """The options override `base`, except that they cannot unmask what it masks."""
    base = base or Intake(Reading())
    given = {field.name: options[field.name] for field in fields(Reading) if options.get(field.name)}
    reading = replace(
        base.reading,
        **given,
        mapping={**base.reading.mapping, **_mapping(options.get("map") or [])},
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
        intake = replace(intake, rates=read.read_rates(intake.load_path(options["rates"])[0], reading))
    if options.get("accounts"):
        details = read.read_accounts(intake.load_path(options["accounts"])[0], reading)
        intake = replace(intake, details_of=lambda namespace, accounts: details)
    return intake


def _mapping(pairs: list[str]) -> dict[str, str]:
    mapping = {}
    for pair in pairs:
        field, _, column = pair.partition("=")
        if not field or not column:
            raise ReadError(f"Write a mapping as FIELD=COLUMN, such as account=user, and not {pair!r}.")
        mapping[field.strip().lower()] = column
    return mapping
