"""Authentication events in the Elastic Common Schema, bare or as search hits."""

import pyarrow as pa
import pyarrow.compute as pc

from scoring.formats.cells import Cells, among, every, first_names
from scoring.formats.format import Format, Translation
from scoring.reading import Reading
from scoring.streams import LOGINS
from scoring.texts import matches

COPIED = {
    "id": ("event.id",),
    # In a remote logon, `user` is whoever asked and the account entered is the destination's.
    "account": ("destination.user.name", "destination.user.id", "user.name", "user.email", "user.id"),
    "time": ("@timestamp",),
    "ip": ("source.ip", "client.ip"),
    "asn": ("source.as.number", "client.as.number"),
    "country": ("source.geo.country_iso_code", "client.geo.country_iso_code", "source.geo.country_name"),
    "user_agent": ("user_agent.original",),
    "device": ("device.id",),
}


def recognises(table: pa.Table) -> bool:
    cells = Cells(table, "_source")
    stamped = "@timestamp" in table.column_names or "_source.@timestamp" in table.column_names
    return stamped and (cells.has("event.category") or cells.has("event.outcome"))


def translate(table: pa.Table, reading: Reading) -> Translation:
    cells = Cells(table, "_source")
    category, kind = cells("event.category").fill_null("authentication"), cells("event.type")
    status = pc.ascii_lower(cells("event.outcome"))
    # Some mappers file a login as the start of a session.
    session_start = every(_lists(category, "session"), _lists(kind, "start"))
    login = pc.and_not(pc.or_(_lists(category, "authentication"), session_start), _lists(kind, "end"))
    return Translation(
        cells.pick(COPIED) | {"status": status},
        skip=pc.invert(every(login, among(status, ["success", "failure"]))),
        timezone="UTC",
        origins=first_names(COPIED) | {"account": "user.name"},
    )


def _lists(column: pa.Array, word: str) -> pa.Array:
    """These fields come as one word or as an array of them."""
    return matches(column, rf"(?s).*\b{word}\b.*")


ECS = Format("ecs", "Elastic Common Schema", LOGINS, recognises, translate)
