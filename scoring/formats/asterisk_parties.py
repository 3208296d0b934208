"""From Asterisk's channels to accounts, directions and calls, for every format that carries its columns."""

from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from scoring.formats.cells import Cells, among, every, found, joined, same, some, unless
from scoring.formats.parties import directions, forward_id, is_extension, is_outside, named_in, same_number
from scoring.texts import distinct, matches, only

TRUNK_CONTEXTS = (
    r"(?i)(?:from[-_](?:trunk|pstn|did|external|sip-external|dahdi|outside)|ext-did|incoming|inbound|public).*"
)
TRUNK_CHANNELS = r"(?i).*trunk.*"
DIALLED_OUTSIDE = r"(?i)[/:](?P<it>\+?\d{7,})#?(?:[@,&|/]|$)"
"""The first outside number in Dial's arguments: SIP/trunk/NUMBER, PJSIP/NUMBER@trunk or Local/NUMBER@context."""
CONFERENCES = ("ConfBridge", "MeetMe")
DEEPEST_LOCAL = 4


@dataclass(frozen=True)
class Legs:
    """What each row says of itself."""

    call: pa.Array
    channel: pa.Array
    peer: pa.Array
    local: pa.Array
    from_trunk: pa.Array
    outside: pa.Array
    """The number reached, where the row left by a trunk."""
    to_trunk: pa.Array


def parties(cdr: Cells, call: pa.Array, trunks: tuple[str, ...]) -> dict[str, pa.Array]:
    """`id`, `account`, `direction` and `number`. `call` is what the rows of one channel share."""
    legs = _legs(cdr, call, trunks)
    code, src, dst = cdr("accountcode"), cdr("src"), cdr("dst")
    forwarded = pc.and_(legs.from_trunk, legs.to_trunk)
    incoming = pc.and_not(legs.from_trunk, legs.to_trunk)
    # A short code that was sent on to an outside number is a call to that number.
    dialled = pc.coalesce(only(pc.or_(forwarded, pc.invert(is_outside(dst))), legs.outside), dst)
    own = {
        "id": forward_id(forwarded, call, dialled),
        "account": pc.coalesce(
            code,
            only(incoming, _called_line(cdr, legs)),
            only(forwarded, _forwarding_line(cdr, dialled)),
            only(legs.local, _local_owner(cdr, legs)),
            endpoint(legs.channel),
            src,
        ),
        "direction": directions(incoming),
        "number": pc.if_else(incoming, src, dialled),
    }
    return _through_local_channels(cdr, legs, own) if legs.local.true_count else own


def endpoint(channels: pa.Array) -> pa.Array:
    """PJSIP/alice-0000002a is a channel of the endpoint alice."""
    return _after_technology(_device(channels))


def _device(channels: pa.Array) -> pa.Array:
    return _piece(pc.split_pattern(channels, "-", max_splits=1, reverse=True), 0)


def _after_technology(devices: pa.Array) -> pa.Array:
    return _piece(pc.split_pattern(devices, "/", max_splits=1), -1)


def _piece(pieces: pa.ListArray, place: int) -> pa.Array:
    """The first or last piece of each split value. Several times quicker than a regular expression."""
    offsets = pieces.offsets.to_numpy()
    places = offsets[:-1] if place == 0 else offsets[1:] - 1
    return pieces.values.take(pa.array(places, mask=pieces.is_null().to_numpy(zero_copy_only=False)))


def _is_local(channels: pa.Array) -> pa.Array:
    return pc.starts_with(channels, "Local/").fill_null(False)


def _is_trunk(channels: pa.Array, trunks: tuple[str, ...]) -> pa.Array:
    devices, places = distinct(_device(channels))
    named = named_in(trunks, devices, _after_technology(devices)) if trunks else matches(devices, TRUNK_CHANNELS)
    return pc.and_not(named, _is_local(devices)).take(places).fill_null(False)


def _legs(cdr: Cells, call: pa.Array, trunks: tuple[str, ...]) -> Legs:
    channel, peer, dst = cdr("channel"), cdr("dstchannel"), cdr("dst")
    local, from_trunk, to_trunk = _is_local(channel), _is_trunk(channel, trunks), _is_trunk(peer, trunks)
    if trunks:  # A pattern such as SIP/voip-* may be meant for the whole channel name.
        from_trunk = pc.or_(from_trunk, pc.and_not(named_in(trunks, channel), local))
        to_trunk = pc.or_(to_trunk, pc.and_not(named_in(trunks, peer), _is_local(peer)))
    else:
        from_outside = some(from_trunk, matches(cdr("dcontext"), TRUNK_CONTEXTS), cdr("did").is_valid())
        from_trunk = pc.and_not(from_outside, local)
    # On an ordinary outgoing call `dst` says it all, which spares most rows the search.
    unclear = some(from_trunk, local, pc.invert(is_outside(dst)))
    target = found(only(unclear, cdr("lastdata")), DIALLED_OUTSIDE)
    if not trunks:  # Phones can be named by their full numbers, and are then no trunks.
        beyond = pc.and_not(every(target.is_valid(), peer.is_valid()), same_number(endpoint(peer), target))
        to_trunk = pc.or_(to_trunk, pc.and_not(beyond, _is_local(peer)))
    to_trunk = pc.and_not(to_trunk, among(cdr("lastapp"), CONFERENCES))
    outside = only(to_trunk, pc.coalesce(target, only(is_outside(dst), dst)))
    return Legs(call, channel, peer, local, from_trunk, outside, to_trunk)


def _called_line(cdr: Cells, legs: Legs) -> pa.Array:
    """The phone, if only one rang. A ring group or a queue is a line of its own, or each ring would be a call."""
    dst = cdr("dst")
    phone = endpoint(only(pc.and_not(legs.from_trunk, _is_local(legs.peer)), legs.peer))
    group = joined(" ", only(legs.from_trunk, legs.call), dst.fill_null(""))
    first_phone = phone.take(pc.index_in(group, only(phone.is_valid(), group), skip_nulls=True))
    several = pc.or_(pc.not_equal(phone, first_phone).fill_null(False), _is_local(legs.peer))
    several = some(
        several,
        pc.match_substring(cdr("lastdata"), "&").fill_null(False),
        among(cdr("lastapp"), ("Queue", *CONFERENCES)),
    )
    alone = pc.invert(pc.is_in(group, group.filter(several)))
    return pc.coalesce(
        only(alone, pc.coalesce(cdr("peeraccount"), first_phone)),
        unless(dst, "s"),
        cdr("did"),
    )


def _forwarding_line(cdr: Cells, number: pa.Array) -> pa.Array:
    """Null where the row names none, so that the call falls to the trunk that it came in by and not to the caller."""
    dst = unless(cdr("dst"), "s")
    return pc.coalesce(only(pc.invert(same_number(dst, number)), dst), cdr("did"))


def _local_owner(cdr: Cells, legs: Legs) -> pa.Array:
    """For a Local channel that no row accounts for: the calling extension, or else the context that it ran in."""
    extensions = (only(is_extension(each), each) for each in (cdr("cnum"), cdr("src")))
    context = found(only(legs.local, _device(legs.channel)), "@(?P<it>.+)")
    return pc.coalesce(*extensions, joined("/", "Local", context))


def _through_local_channels(cdr: Cells, legs: Legs, own: dict[str, pa.Array]) -> dict[str, pa.Array]:
    """A Local channel has two halves with a row each. The second belongs with whoever dialled the first."""
    second_half = pc.and_(legs.local, pc.ends_with(legs.channel, ";2").fill_null(False))
    # Channel names come round again after a restart, so halves are paired within one day.
    day = pc.utf8_slice_codeunits(cdr("start", "calldate"), 0, 10).fill_null("")
    first_half = joined("", day, pc.ascii_rtrim(only(second_half, legs.channel), "2"), "1")
    linked = only(second_half, cdr("linkedid"))
    # A call file or Originate starts both halves at once, and each can call a different outside number.
    originated = pc.is_in(first_half, joined("", day, legs.channel), skip_nulls=True)
    dialled_by = pc.index_in(first_half, joined("", day, legs.peer), skip_nulls=True)
    root = _roots(legs, dialled_by, only(pc.invert(originated), linked))
    has_root = root.is_valid()
    above = {name: column.take(root) for name, column in own.items()}
    dst_above, came_in = cdr("dst").take(root), legs.from_trunk.take(root).fill_null(False)

    leaves = pc.and_(has_root, legs.to_trunk)
    forwarded = every(leaves, pc.or_(came_in, is_extension(dst_above)))
    forwarder = only(pc.invert(same_number(dst_above, own["number"])), unless(dst_above, "s"))
    line = pc.coalesce(cdr("accountcode").take(root), cdr("accountcode"), forwarder, cdr("did").take(root))
    account = pc.coalesce(only(forwarded, line), above["account"], own["account"])

    separate = every(forwarded, pc.or_(came_in, pc.invert(same(account, above["account"]))))
    shared = pc.coalesce(legs.call.take(root), only(pc.invert(originated), linked), own["id"])
    ids = forward_id(separate, shared, own["number"])
    crowded = _repeated(only(every(second_half, legs.to_trunk, among(cdr("disposition"), ["ANSWERED"])), ids), legs)
    inherits = pc.and_not(has_root, leaves)
    return {
        "id": pc.if_else(crowded, own["id"], ids),
        "account": account,
        "direction": pc.if_else(inherits, above["direction"], own["direction"]),
        "number": pc.if_else(inherits, above["number"], own["number"]),
    }


def _roots(legs: Legs, dialled_by: pa.Array, linked: pa.Array) -> pa.Array:
    """The row of the real channel at the head of each chain of Local channels, or null."""
    parent = pc.coalesce(
        dialled_by,
        pc.index_in(linked, only(pc.invert(legs.local), legs.call), skip_nulls=True),
    )
    root = parent
    for _ in range(DEEPEST_LOCAL):
        root = pc.coalesce(parent.take(root), root)
    return root


def _repeated(ids: pa.Array, legs: Legs) -> pa.Array:
    """True where answered outside calls on different channels would share an id."""
    first = legs.channel.take(pc.index_in(ids, ids, skip_nulls=True))
    return pc.is_in(ids, ids.filter(pc.not_equal(first, legs.channel)), skip_nulls=True)
