"""FreeSWITCH's mod_cdr_csv, in its stock templates."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.formats.cells import SAMPLE, Cells, among, by_position, every, found, mostly, some
from scoring.formats.format import Format, Translation
from scoring.formats.freeswitch_causes import statuses
from scoring.formats.parties import directions, is_extension, is_outside, named_in, same_number
from scoring.reading import Reading
from scoring.streams import CALLS
from scoring.texts import matches, only

TIMES = ("start_stamp", "answer_stamp", "end_stamp", "duration", "billsec", "hangup_cause")
EXAMPLE = (
    "caller_id_name",
    "caller_id_number",
    "destination_number",
    "context",
    *TIMES,
    "uuid",
    "bleg_uuid",
    "accountcode",
)
"""Also the built-in template, and the start of `linksys`."""
LIKE_ASTERISK = (
    *("accountcode", "caller_id_number", "destination_number", "context", "caller_id", "channel_name"),
    *("bridge_channel", "last_app", "last_arg", *TIMES, "amaflags", "uuid"),
)
CAUSE = r"[A-Z]+(?:_[A-Z]+)+"
STOCK_TRUNKS = ("public", "external")


def recognises(table: pa.Table) -> bool:
    return Cells(table).has("destination_number", "start_stamp", "billsec") or _template(table) is not None


def translate(table: pa.Table, reading: Reading) -> Translation:
    cells = Cells(table if Cells(table).has("billsec") else by_position(table, _template(table) or EXAMPLE))
    trunks = reading.trunks or STOCK_TRUNKS
    uuid, caller, dialled = cells("uuid"), cells("caller_id_number"), cells("destination_number")
    code = cells("accountcode")
    profile, bridged_profile = (
        found(cells(name), "^sofia/(?P<it>[^/]+)") for name in ("channel_name", "bridge_channel")
    )
    # A call from outside has usually been transferred out of the public context by the time it is logged.
    stranger = every(code.is_null(), is_outside(caller), is_extension(dialled))
    from_trunk = some(named_in(trunks, cells("context"), profile), stranger)

    # With `legs=ab` the B leg has a row too. It adds nothing, except to show where an incoming call was sent on to.
    b_leg = cells("bleg_uuid")
    a_row = pc.index_in(uuid, b_leg, skip_nulls=True)
    is_b_leg = pc.and_(a_row.is_valid(), pc.or_(b_leg.is_null(), pc.less(a_row, _rows(uuid)).fill_null(False)))
    onward = pc.coalesce(
        dialled.take(pc.index_in(b_leg, uuid, skip_nulls=True)),
        only(named_in(trunks, bridged_profile), found(cells("bridge_channel"), r"/(?P<it>[^/@]+)(?:@.*)?$")),
    )
    forwarded = every(from_trunk, is_outside(onward), pc.invert(same_number(onward, dialled)))
    incoming = pc.and_not(from_trunk, forwarded)
    return Translation(
        {
            "id": uuid,
            "account": pc.coalesce(code, pc.if_else(from_trunk, dialled, caller)),
            "time": cells("start_stamp"),
            "answer_time": cells("answer_stamp"),
            "duration": cells("billsec"),
            "number": pc.if_else(incoming, caller, pc.if_else(forwarded, onward, dialled)),
            "direction": directions(incoming),
            "status": statuses(cells("answer_stamp"), cells("hangup_cause")),
        },
        skip=pc.or_(is_b_leg, among(cells("hangup_cause"), ["LOSE_RACE"])),
        origins={"account": "accountcode", "time": "start_stamp", "answer_time": "answer_stamp", "duration": "billsec"},
    )


def _rows(column: pa.Array) -> pa.Array:
    return pa.array(np.arange(len(column), dtype=np.int32))


def _template(table: pa.Table) -> tuple[str, ...] | None:
    for template in (EXAMPLE, LIKE_ASTERISK):
        cells = Cells(by_position(table.slice(0, SAMPLE), template))
        if mostly(every(matches(cells("hangup_cause"), CAUSE), cells("uuid").is_valid(), cells("billsec").is_valid())):
            return template
    return None


FREESWITCH = Format("freeswitch", "FreeSWITCH CSV", CALLS, recognises, translate)
