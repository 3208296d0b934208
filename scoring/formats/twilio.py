"""Twilio's Call resource: the API's JSON and CSV, and BulkExport."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.formats.cells import Cells, among, as_text, first_names, looked_up
from scoring.formats.format import Format, Translation
from scoring.formats.parties import directions
from scoring.formats.times import seconds, time_column
from scoring.reading import Reading
from scoring.streams import CALLS
from scoring.texts import only

COPIED = {
    "id": ("parent_call_sid", "sid"),
    "leg": ("sid",),
    "account": ("account_sid",),
    "currency": ("price_unit",),
}
STATUSES = {
    "queued": "active",
    "initiated": "active",
    "ringing": "active",
    "in-progress": "active",
    "completed": "answered",
    "busy": "unanswered",
    "no-answer": "unanswered",
    "canceled": "unanswered",
    "failed": "failed",
}
INCOMING = ("inbound", "incoming", "trunking-originating")
"""Trunking is named from the carrier's side: a `trunking-terminating` call is one that the customer made."""


def recognises(table: pa.Table) -> bool:
    return Cells(table).has("sid", "account_sid", "to", "start_time", "status")


def translate(table: pa.Table, reading: Reading) -> Translation:
    cells = Cells(table)
    written = pc.replace_substring(pc.ascii_lower(cells("status")), " ", "-")
    incoming = among(pc.replace_substring(pc.ascii_lower(cells("direction")), " ", "-"), INCOMING)
    start, end, touched = (seconds(cells(name), reading) for name in ("start_time", "end_time", "date_updated"))
    updated = np.fmax(start, np.fmax(end, touched))
    # A call has no duration until it ends.
    so_far = only(among(written, ["in-progress"]), as_text(np.floor(updated - start)))
    return Translation(
        cells.pick(COPIED)
        | {
            "time": time_column(start, cells("start_time", "date_created")),
            "updated": time_column(updated),
            "number": pc.if_else(incoming, cells("from"), cells("to")),
            "direction": directions(incoming),
            "duration": pc.coalesce(so_far, cells("duration")).fill_null("0"),
            "cost": pc.replace_substring(cells("price"), "-", "", max_replacements=1),  # A charge is negative.
            "status": pc.coalesce(looked_up(written, STATUSES), written),
            "line": pc.if_else(incoming, cells("to"), cells("from")),
        },
        origins=first_names(COPIED) | {"id": "sid", "time": "start_time", "cost": "price"},
    )


TWILIO = Format("twilio", "Twilio calls", CALLS, recognises, translate, sees_calls_in_progress=True)
