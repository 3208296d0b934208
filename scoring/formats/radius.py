"""RADIUS accounting: FreeRADIUS detail files and `radacct` exports, with Cisco's and Asterisk's voice attributes."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.formats.asterisk_records import translate_records
from scoring.formats.cells import Cells, among, as_text, every, joined, numbers
from scoring.formats.format import Format, Translation
from scoring.formats.parties import named_in
from scoring.formats.radius_cisco import with_cisco_legs
from scoring.formats.times import first_known, seconds, time_column
from scoring.reading import Reading
from scoring.streams import CALLS
from scoring.texts import only

RUNNING = ("Start", "Interim-Update", "Alive", "1", "3")
FAILED = ("Failed", "15")
OF_A_SESSION = (*RUNNING, *FAILED, "Stop", "2")
ASTERISK = {
    "accountcode": "Acc-Code",
    "src": "Src",
    "dst": "Dst",
    "dcontext": "Dst-Ctx",
    "channel": "Chan",
    "dstchannel": "Dst-Chan",
    "lastapp": "Last-App",
    "lastdata": "Last-Data",
    "start": "Start-Time",
    "answer": "Answer-Time",
    "duration": "Duration",
    "billsec": "Bill-Sec",
    "disposition": "Disposition",
}


def recognises(table: pa.Table) -> bool:
    cells = Cells(table)
    return cells.has("Acct-Status-Type") or cells.has("acctsessionid", "acctstarttime")


def translate(table: pa.Table, reading: Reading) -> Translation:
    cells = Cells(table)
    if cells.has("Asterisk-Bill-Sec"):
        return _from_asterisk(cells, reading)
    kind = cells("Acct-Status-Type")
    running, duration, times = (_from_table if cells.has("acctstarttime") else _from_packets)(cells, reading)
    ended = pc.if_else(among(kind, FAILED), "failed", pc.if_else(among(duration, ["0"]), "unanswered", "answered"))
    caller, called, session = cells("Calling-Station-Id"), cells("Called-Station-Id"), cells("Acct-Session-Id")
    nas = cells("NAS-IP-Address", "NAS-Identifier")
    columns = times | {
        # Each gateway numbers its own sessions.
        "id": pc.coalesce(joined("@", session, nas), session),
        "leg": session,
        "account": pc.coalesce(cells("User-Name"), caller),
        "number": called,
        "duration": duration,
        "status": pc.if_else(running, "active", ended),
        "ip": cells("Framed-IP-Address"),
    }
    if reading.trunks:
        incoming = named_in(reading.trunks, cells("User-Name"), cells("NAS-Port-Id"), cells("NAS-Identifier"), nas)
        columns["account"] = pc.if_else(incoming, called, columns["account"])
        columns["number"] = pc.if_else(incoming, caller, called)
        columns["direction"] = pc.if_else(incoming, "in", "out")
    translation = Translation(
        columns,
        skip=every(kind.is_valid(), pc.invert(among(kind, OF_A_SESSION))),
        origins={"time": "acctstarttime" if cells.has("acctstarttime") else "Event-Timestamp"},
    )
    return with_cisco_legs(translation, cells, reading) if cells.has("h323-conf-id") else translation


def _from_packets(cells: Cells, reading: Reading) -> tuple[pa.Array, pa.Array, dict[str, pa.Array]]:
    """A packet says when it was sent and how long the session has run, so the start is the difference."""
    stamp, duration = cells("Event-Timestamp"), cells("Acct-Session-Time").fill_null("0")
    arrived = numbers(cells("Timestamp")) - np.nan_to_num(numbers(cells("Acct-Delay-Time")))
    sent = first_known(seconds(stamp, reading), arrived)
    times = {"time": time_column(sent - np.nan_to_num(numbers(duration)), stamp), "updated": time_column(sent)}
    return among(cells("Acct-Status-Type"), RUNNING), duration, times


def _from_table(cells: Cells, reading: Reading) -> tuple[pa.Array, pa.Array, dict[str, pa.Array]]:
    stop, update = cells("acctstoptime"), cells("acctupdatetime")
    stop = only(pc.invert(pc.starts_with(stop, "0000")), stop)
    # When a gateway restarts, its open rows are closed as if they had run until then. The last update is all we know.
    cut_off = every(among(cells("acctterminatecause"), ["NAS-Reboot"]), update.is_valid())
    heard_for = np.maximum(
        seconds(only(cut_off, update), reading) - seconds(only(cut_off, cells("acctstarttime")), reading), 0
    )
    duration = pc.coalesce(as_text(heard_for), cells("acctsessiontime")).fill_null("0")
    return stop.is_null(), duration, {"time": cells("acctstarttime"), "updated": pc.coalesce(stop, update)}


def _from_asterisk(cells: Cells, reading: Reading) -> Translation:
    """Asterisk sends only a Stop, with its usual record in attributes of its own."""
    record = {name: cells(f"Asterisk-{attribute}") for name, attribute in ASTERISK.items()}
    record["uniqueid"] = cells("Asterisk-Unique-ID", "Acct-Session-Id")
    record["channel"] = pc.coalesce(record["channel"], cells("User-Name"))
    kind = cells("Acct-Status-Type")
    return replace(
        translate_records(Cells(pa.table(record)), reading),
        skip=every(kind.is_valid(), pc.invert(among(kind, OF_A_SESSION))),
        origins={"time": "Asterisk-Start-Time", "number": "Asterisk-Dst", "duration": "Asterisk-Bill-Sec"},
    )


RADIUS = Format("radius", "RADIUS accounting", CALLS, recognises, translate, sees_calls_in_progress=True)
