"""Cisco Unified Communications Manager's call detail records."""

import ipaddress

import pyarrow as pa
import pyarrow.compute as pc

from scoring.formats.cells import Cells, among, every, joined, same, some, unless
from scoring.formats.format import Format, Translation
from scoring.formats.parties import directions, forward_id, is_extension, is_outside, named_in
from scoring.reading import Reading
from scoring.streams import CALLS
from scoring.texts import matches, only, per_value

OWN_DEVICE = r"(?i)(?:SEP|ATA|AN)[0-9A-F]{12,13}|(?:CSF|TCT|BOT|TAB|CIPC|CiscoUM|CFB).*"
"""Desk phones, analogue ports, soft phones, voicemail and conference bridges, as Cisco names them."""
UNANSWERED_CAUSES = ("0", "16", "17", "18", "19", "31", "393216")
"""Q.850's normal clearing, busy and no answer, and Cisco's own code for a transfer."""


def recognises(table: pa.Table) -> bool:
    return Cells(table).has("globalCallID_callId", "dateTimeOrigination", "callingPartyNumber")


def translate(table: pa.Table, reading: Reading) -> Translation:
    cells = Cells(table)
    caller, called = cells("callingPartyNumber"), cells("finalCalledPartyNumber", "originalCalledPartyNumber")
    from_trunk, to_trunk = _trunks(cells, reading, caller, called)
    # The last redirecting number repeats the called one when nothing was redirected.
    redirecting = cells("lastRedirectDn")
    forwarded = every(to_trunk, redirecting.is_valid(), pc.invert(same(redirecting, called)))
    incoming = pc.and_not(from_trunk, to_trunk)
    account = pc.coalesce(
        only(forwarded, _line(cells, "lastRedirectDn")),
        only(incoming, pc.coalesce(_line(cells, "originalCalledPartyNumber"), _line(cells, "finalCalledPartyNumber"))),
        only(pc.invert(from_trunk), _line(cells, "callingPartyNumber")),
        cells("origDeviceName"),
    )
    call = joined("-", cells("globalCallID_callManagerId"), cells("globalCallID_callId"))
    call = pc.coalesce(joined("-", cells("globalCallId_ClusterID"), call), call)
    answer = unless(cells("dateTimeConnect"), "0")
    ordinary = every(
        *(among(cells(f"{side}Cause_value").fill_null("0"), UNANSWERED_CAUSES) for side in ("orig", "dest"))
    )
    address = pc.coalesce(cells("origIpv4v6Addr"), per_value(cells("origIpAddr"), _address))
    return Translation(
        {
            "id": forward_id(forwarded, call, called),
            "account": account,
            "time": cells("dateTimeOrigination"),
            "answer_time": answer,
            "duration": cells("duration"),
            "number": pc.if_else(incoming, caller, called),
            "direction": directions(incoming),
            "status": pc.if_else(answer.is_valid(), "answered", pc.if_else(ordinary, "unanswered", "failed")),
            "ip": only(pc.invert(some(from_trunk, forwarded)), address),
        },
        # The second line of a file gives the columns' types, and records of type 2 are about sound quality.
        skip=among(cells("cdrRecordType"), ["INTEGER", "2"]),
        timezone="UTC",
        origins={"account": "callingPartyNumber", "time": "dateTimeOrigination", "answer_time": "dateTimeConnect"},
    )


def _trunks(cells: Cells, reading: Reading, caller: pa.Array, called: pa.Array) -> tuple[pa.Array, pa.Array]:
    """Whether each call came in by a trunk, and whether it left by one."""
    source, target = cells("origDeviceName"), cells("destDeviceName")
    if reading.trunks:
        return named_in(reading.trunks, source), named_in(reading.trunks, target)
    own_caller = some(
        matches(source, OWN_DEVICE), cells("callingPartyNumberPartition").is_valid(), is_extension(caller)
    )
    return (
        pc.and_not(source.is_valid(), own_caller),
        pc.and_not(every(is_outside(called), target.is_valid()), matches(target, OWN_DEVICE)),
    )


def _line(cells: Cells, number: str) -> pa.Array:
    """Extensions repeat from one partition to the next."""
    return pc.coalesce(joined("@", cells(number), cells(f"{number}Partition")), cells(number))


def _address(signed: str) -> str | None:
    """An IPv4 address written as a signed little-endian integer."""
    try:
        return str(ipaddress.IPv4Address((int(signed) % 2**32).to_bytes(4, "little"))) if int(signed) else None
    except ValueError:
        return None


CUCM = Format("cucm", "Cisco Unified Communications Manager", CALLS, recognises, translate)
