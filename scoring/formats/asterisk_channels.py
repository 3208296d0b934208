"""Snapshots of Asterisk's live channels, which show a call long before its record is written at hang-up.

A snapshot is put into the shape of that record, so that both get the same account, id and start.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.formats.asterisk_clock import id_epochs
from scoring.formats.asterisk_parties import DIALLED_OUTSIDE, parties
from scoring.formats.cells import SAMPLE, Cells, among, every, found, joined, mostly, numbers, some
from scoring.formats.format import Format, Translation
from scoring.formats.times import seconds, time_column
from scoring.reading import ReadError, Reading
from scoring.streams import CALLS
from scoring.texts import matches, only

# `core show channels concise`. An application's arguments can hold the separator, so the line is read from both ends.
CONCISE = (
    r"^(?P<channel>[^!]+/[^!]+)!(?P<dcontext>[^!]*)!(?P<dst>[^!]*)!-?\d+!(?P<state>[^!]*)!(?P<lastapp>[^!]*)!"
    r"(?P<lastdata>.*)!(?P<src>[^!]*)!(?P<accountcode>[^!]*)!(?P<peeraccount>[^!]*)!\d+!(?P<age>\d+)!"
    r"(?P<bridge>[^!]*)!(?P<uniqueid>[^!]+)$"
)
ARI = {
    "channel": "name",
    "dcontext": "dialplan.context",
    "dst": "dialplan.exten",
    "state": "state",
    "lastapp": "dialplan.app_name",
    "lastdata": "dialplan.app_data",
    "src": "caller.number",
    "accountcode": "accountcode",
    "uniqueid": "id",
}
NO_TIME = (
    "ARI's list of channels does not say when it was taken. Add that to each channel as `snapshot_time`, "
    "for example with: jq 'map(.snapshot_time = now)'"
)


def recognises(table: pa.Table) -> bool:
    if Cells(table).has("creationtime", "dialplan.exten", "name", "state"):
        return True
    cells = Cells(table.slice(0, SAMPLE))
    return cells.has("message") and mostly(pc.extract_regex(cells("message"), CONCISE).is_valid())


def translate(table: pa.Table, reading: Reading) -> Translation:
    cells = Cells(table)
    channels, start, taken = _from_ari(cells, reading) if cells.has("creationtime") else _from_concise(table)
    live = Cells(pa.table(channels))
    # In a dialplan macro the extension is "s", and only Dial's arguments still hold the number.
    number = only(pc.invert(matches(live("dst"), r"[+*\d].*")), found(live("lastdata"), DIALLED_OUTSIDE))
    channels |= {"dst": pc.coalesce(number, live("dst")), "dstchannel": _peers(live)}
    who = parties(Cells(pa.table(channels)), live("uniqueid"), reading.trunks)
    # ARI shows no bridges, so it cannot say whose a Local channel is. The channel that dialled it tells of the call.
    unowned = every(pc.starts_with(live("channel"), "Local/").fill_null(False), live("bridge").is_null())
    dialled_side = among(live("lastapp"), ["AppDial", "AppQueue"])
    quiet = some(pc.invert(among(live("state"), ["Up"])), dialled_side, unowned, among(who["direction"], ["in"]))
    return Translation(
        who
        | {
            "time": time_column(start),
            "updated": time_column(taken),
            "duration": pa.array(np.maximum(taken - start, 0), from_pandas=True),
            "status": pa.repeat("active", len(table)),
        },
        skip=pc.and_(quiet, live("channel").is_valid()),
        causes=pc.if_else(live("channel").is_null(), "The line is not a channel.", None),
        origins={"time": "uniqueid", "updated": "snapshot_time"},
    )


def _from_ari(cells: Cells, reading: Reading) -> tuple[dict[str, pa.Array], np.ndarray, np.ndarray]:
    if not cells.has("snapshot_time"):
        raise ReadError(NO_TIME)
    start, taken = (np.floor(seconds(cells(name), reading)) for name in ("creationtime", "snapshot_time"))
    return {name: cells(source) for name, source in ARI.items()}, start, taken


def _from_concise(table: pa.Table) -> tuple[dict[str, pa.Array], np.ndarray, np.ndarray]:
    """A channel's id holds the second it began and the line its age, so the snapshot dates itself."""
    fields = pc.extract_regex(Cells(table)("message"), CONCISE)
    channels = {field.name: pc.struct_field(fields, field.name) for field in fields.type}
    start = id_epochs(channels["uniqueid"])
    return channels, start, start + numbers(channels["age"])


def _peers(live: Cells) -> pa.Array:
    """The channel that each one dialled: the other in its bridge, or else the one that Dial's arguments name."""
    bridge, dialling = live("bridge"), among(live("lastapp"), ["Dial"])
    dialled = only(among(live("lastapp"), ["AppDial", "AppQueue"]), bridge)
    bridged = live("channel").take(pc.index_in(only(dialled.is_null(), bridge), dialled, skip_nulls=True))
    arguments = only(dialling, live("lastdata"))
    technology = found(arguments, r"^(?P<it>\w+)/")
    name = pc.coalesce(found(arguments, r"^PJSIP/[^/@,&]+@(?P<it>[^/,&]+)"), found(arguments, r"^\w+/(?P<it>[^/,&]+)"))
    return pc.coalesce(bridged, joined("", technology, "/", name, "-0"))


ASTERISK_CHANNELS = Format(
    "asterisk-channels", "Asterisk channel snapshots", CALLS, recognises, translate, sees_calls_in_progress=True
)
