"""Okta's System Log."""

import pyarrow as pa
import pyarrow.compute as pc

from scoring.formats.cells import Cells, among, every, first_names, looked_up, unless
from scoring.formats.format import Format, Translation
from scoring.reading import Reading
from scoring.streams import LOGINS
from scoring.texts import only

COPIED = {
    "id": ("uuid",),
    "time": ("published",),
    "ip": ("client.ipAddress",),
    "asn": ("securityContext.asNumber",),
    "country": ("client.geographicalContext.country",),
    "user_agent": ("client.userAgent.rawUserAgent",),
    "device": ("device.id",),
    "reason": ("outcome.reason",),
}
STATUSES = {"SUCCESS": "success", "FAILURE": "failure", "DENY": "failure"}


def recognises(table: pa.Table) -> bool:
    return Cells(table).has("eventType", "published", "outcome.result")


def translate(table: pa.Table, reading: Reading) -> Translation:
    cells = Cells(table)
    kind, status = cells("eventType"), looked_up(cells("outcome.result"), STATUSES)
    # A passed factor belongs to a session that is logged anyway. A failed one ends the attempt, so nothing else tells.
    failed_factor = every(among(kind, ["user.authentication.auth_via_mfa"]), among(status, ["failure"]))
    by_person = among(cells("actor.type").fill_null("User"), ["User"])
    status = only(every(pc.or_(among(kind, ["user.session.start"]), failed_factor), by_person), status)
    account = pc.coalesce(pc.utf8_lower(unless(cells("actor.alternateId"), "unknown")), cells("actor.id"))
    return Translation(
        cells.pick(COPIED) | {"account": account, "status": status},
        skip=status.is_null(),
        timezone="UTC",
        origins=first_names(COPIED) | {"account": "actor.alternateId"},
    )


OKTA = Format("okta", "Okta System Log", LOGINS, recognises, translate)
