"""Auth0 tenant logs, from the Management API or from a log stream, which nests the same record under `data`."""

import pyarrow as pa
import pyarrow.compute as pc

from scoring.formats.cells import Cells, among, first_names, looked_up
from scoring.formats.format import Format, Translation
from scoring.reading import Reading
from scoring.streams import LOGINS

COPIED = {
    "id": ("log_id", "_id"),
    "time": ("date",),
    "ip": ("ip",),
    "country": ("location_info.country_code",),
    "user_agent": ("user_agent",),
    "user_name": ("user_name",),
}
SUCCESSES = ("s", "sepft", "scoa")
FAILURES = ("f", "fp", "fu", "fepft", "fcoa", "gd_auth_failed", "limit_wc", "limit_sul", "pwd_leak")
STATUSES = dict.fromkeys(SUCCESSES, "success") | dict.fromkeys(FAILURES, "failure")


def recognises(table: pa.Table) -> bool:
    return Cells(table, "data").has("log_id", "date", "type")


def translate(table: pa.Table, reading: Reading) -> Translation:
    cells = Cells(table, "data")
    status = looked_up(cells("type"), STATUSES)
    account = pc.coalesce(cells("user_id"), pc.utf8_lower(cells("user_name")))
    # A badly configured application also fails, before anyone has given a name.
    misconfigured = pc.and_(account.is_null(), among(status, ["failure"]))
    return Translation(
        cells.pick(COPIED) | {"account": account, "status": status},
        skip=pc.or_(status.is_null(), misconfigured),
        timezone="UTC",
        origins=first_names(COPIED) | {"account": "user_id"},
    )


AUTH0 = Format("auth0", "Auth0 logs", LOGINS, recognises, translate)
