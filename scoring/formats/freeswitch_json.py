"""FreeSWITCH's mod_json_cdr: one document for each leg."""

from urllib.parse import unquote

import pyarrow as pa
import pyarrow.compute as pc

from scoring.formats.cells import Cells, among, every, found, same, some, unless
from scoring.formats.format import Format, Translation
from scoring.formats.freeswitch_causes import statuses
from scoring.formats.parties import directions, is_outside, named_in, same_number
from scoring.reading import Reading
from scoring.streams import CALLS
from scoring.texts import characters, contains, matches, only, rewrite

STOCK_TRUNKS = ("external", "external-ipv6", "gateway")
BRIDGE = r"sofia/(?:gateway/[^/]+|[^/]+)/(?:sip:)?(?P<it>[^@,|;]+)"


class Variables(Cells):
    """Channel variables, which FreeSWITCH percent-encodes unless it is told not to."""

    def __call__(self, *names: str) -> pa.Array:
        column = super().__call__(*names)
        return rewrite(column, contains(column, "%"), unquote) if b"%" in characters(column) else column


def recognises(table: pa.Table) -> bool:
    cells = Cells(table)
    return cells.has("variables.uuid", "variables.start_epoch") or cells.has("variables.uuid", "core-uuid")


def translate(table: pa.Table, reading: Reading) -> Translation:
    cells, flow = Variables(table, "variables"), Cells(table)("callflow")
    # The call flow is newest first, so its first number is where the call ended up.
    dialled = pc.coalesce(_profile(cells, flow, "destination_number"), cells("sip_req_user", "sip_to_user"))
    caller = pc.coalesce(_profile(cells, flow, "caller_id_number"), cells("sip_from_user"))
    a_leg = cells("originator", "originating_leg_uuid", "ent_originate_aleg_uuid")
    b_leg = some(a_leg.is_valid(), pc.match_substring(flow, '"originator"').fill_null(False), _follows_another(cells))
    placed = pc.or_(b_leg, among(cells("direction", "channel_data.direction"), ["outbound"]))

    trunks = reading.trunks or STOCK_TRUNKS
    profile = pc.coalesce(cells("sofia_profile_name"), found(cells("channel_name"), "^sofia/(?P<it>[^/]+)"))
    on_trunk = named_in(trunks, profile, cells("sip_gateway_name", "sip_gateway"), cells("sip_network_ip"))
    from_trunk = pc.and_not(on_trunk, placed)
    if not reading.trunks:  # Remote phones often use the external profile too, but they authenticate.
        from_trunk = pc.and_not(from_trunk, among(cells("sip_authorized"), ["true"]))
    target = _outside_target(cells, trunks)
    incoming = pc.and_(from_trunk, target.is_null())
    forwarded = pc.and_(from_trunk, target.is_valid())

    called = pc.coalesce(
        cells("dialed_user", "dialed_extension"), only(incoming, dialled), cells("sip_req_user", "sip_to_user")
    )
    called = pc.coalesce(only(pc.invert(same_number(called, target)), called), cells("sip_gateway_name"), profile)
    user = pc.coalesce(cells("user_name", "sip_auth_username"), _profile(cells, flow, "username"), caller)
    outside = only(pc.or_(forwarded, pc.invert(is_outside(dialled))), target)
    answer = unless(cells("answer_epoch"), "0")
    # An A leg tells the whole call, unless it handed its outside party on to someone else and hung up.
    handed_on = every(on_trunk, cells("transfer_source").is_valid())
    return Translation(
        {
            "id": pc.coalesce(only(b_leg, pc.coalesce(a_leg, cells("call_uuid"))), cells("uuid")),
            "account": pc.coalesce(cells("accountcode"), pc.if_else(from_trunk, called, user)),
            "time": cells("start_epoch"),
            "answer_time": answer,
            "duration": cells("billsec"),
            "number": pc.if_else(incoming, caller, pc.coalesce(outside, dialled)),
            "direction": directions(incoming),
            "status": statuses(answer, cells("hangup_cause")),
            "ip": only(pc.invert(some(from_trunk, placed)), cells("sip_network_ip")),
            "user_agent": only(pc.invert(some(from_trunk, placed)), cells("sip_user_agent")),
        },
        skip=pc.and_not(b_leg, handed_on),
        timezone="UTC",
        origins={"account": "variables.accountcode", "time": "variables.start_epoch", "duration": "variables.billsec"},
    )


def _profile(cells: Cells, flow: pa.Array, key: str) -> pa.Array:
    """Old releases write one object where newer ones write an array."""
    return pc.coalesce(found(flow, rf'"{key}":\s*"(?P<it>[^"]*)"'), cells(f"callflow.caller_profile.{key}"))


def _follows_another(cells: Cells) -> pa.Array:
    """Bridging again can overwrite an A leg's `call_uuid`, so that alone does not make a B leg."""
    call = cells("call_uuid")
    inbound = among(cells("direction", "channel_data.direction"), ["inbound"])
    return pc.and_not(call.is_valid(), pc.or_(same(call, cells("uuid")), inbound))


def _outside_target(cells: Cells, trunks: tuple[str, ...]) -> pa.Array:
    """The number that the leg was bridged to through a trunk."""
    targets = []
    for bridge in (cells("last_arg"), cells("bridge_channel")):
        bridge = only(matches(bridge, r".*sofia/.*\d{7}.*"), bridge)
        names = (
            found(bridge, pattern) for pattern in ("sofia/(?P<it>[^/]+)", "gateway/(?P<it>[^/]+)", r"@(?P<it>[\w.-]+)")
        )
        number = found(bridge, BRIDGE)
        targets.append(only(every(named_in(trunks, *names), is_outside(number)), number))
    return pc.coalesce(*targets)


FREESWITCH_JSON = Format("freeswitch-json", "FreeSWITCH JSON", CALLS, recognises, translate)
