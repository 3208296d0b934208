"""Cisco's voice gateways report each leg of a call as a RADIUS session, joined to the others by `h323-conf-id`."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.formats.cells import Cells, among, every, filled
from scoring.formats.format import Translation
from scoring.formats.parties import directions, named_in
from scoring.formats.times import seconds, time_column
from scoring.reading import Reading
from scoring.texts import matches, only

UNANSWERED_CAUSES = ("0", "10", "11", "12", "13", "1F")
"""Q.850's normal clearing, busy and no answer, in hexadecimal."""


def with_cisco_legs(plain: Translation, cells: Cells, reading: Reading) -> Translation:
    """Amends the rows that have a conference id. One server can take records from other equipment too."""
    call = _value(cells, "h323-conf-id")
    setup, connect = (_time(cells, name, reading) for name in ("h323-setup-time", "h323-connect-time"))
    cause = pc.ascii_upper(_value(cells, "h323-disconnect-cause")).fill_null("0")
    failed = pc.and_not(among(plain.columns["status"], ["unanswered"]), among(cause, UNANSWERED_CAUSES))
    amended = {
        "id": call,
        # Unnamed legs that overlap are one call's money, not the sum of them.
        "leg": pa.nulls(len(call), pa.string()),
        "time": time_column(setup, plain.columns["time"].cast(pa.string())),
        "answer_time": time_column(connect),
        "status": pc.if_else(failed, "failed", plain.columns["status"]),
    }
    skip = plain.skip
    if reading.trunks:
        ends = (_value(cells, "h323-remote-address"), cells("Cisco-NAS-Port"), cells("NAS-Port-Id"))
        on_trunk, origin = named_in(reading.trunks, *ends), _value(cells, "h323-call-origin")
        incoming = every(on_trunk, among(origin, ["answer"]))
        caller, called = cells("Calling-Station-Id"), cells("Called-Station-Id")
        amended["account"] = pc.if_else(incoming, called, pc.coalesce(cells("User-Name"), caller))
        amended["number"] = pc.if_else(incoming, caller, called)
        amended["direction"] = directions(incoming)
        # The leg towards the called phone does not say where the call came from, and the other leg tells all of it.
        skip = pc.or_(skip, pc.and_not(among(origin, ["originate"]), on_trunk))
    columns = dict(plain.columns)
    for name, column in amended.items():
        columns[name] = column if name == "time" else pc.if_else(call.is_valid(), column, columns.get(name))
    return replace(plain, columns=columns, skip=skip)


def _value(cells: Cells, name: str) -> pa.Array:
    """Values may repeat the attribute's name."""
    return filled(pc.replace_substring(cells(name), f"{name}=", "", max_replacements=1))


def _time(cells: Cells, name: str, reading: Reading) -> np.ndarray:
    """A leading * marks a clock that was never set."""
    text = _value(cells, name)
    return seconds(only(pc.invert(matches(text, r"\*.*")), text), reading)
