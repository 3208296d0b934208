"""Keycloak's events: from the admin API, or as lines of its server log, plain or JSON."""

import pyarrow as pa
import pyarrow.compute as pc

from scoring.formats.cells import SAMPLE, Cells, among, every, found, looked_up, some, unless
from scoring.formats.format import Format, Translation
from scoring.reading import Reading
from scoring.streams import LOGINS
from scoring.texts import only

STATUSES = {"LOGIN": "success", "LOGIN_ERROR": "failure"}
# Other errors, such as an expired page or a wrong redirect address, test no password.
CREDENTIAL_ERRORS = ("invalid_user_credentials", "user_not_found", "user_temporarily_disabled", "user_disabled")
EVENT_LINE = r'\btype="?[A-Z_]+"?, realmId='
LINE_TIME = r"^\W*(?P<it>\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?)"
FAILURES_BEFORE_WARNING = 20
ONLY_FAILURES = (
    "This log holds no successful logins, so a takeover would go unseen. Keycloak writes them at DEBUG level: set the "
    "jboss-logging listener's success-level to info, or export the realm's stored events."
)


def recognises(table: pa.Table) -> bool:
    if Cells(table).has("time", "type", "realmId"):
        return True
    # A server log has many other lines before its first event.
    messages = Cells(table.slice(0, 100 * SAMPLE))("message")
    return pc.match_substring_regex(messages, EVENT_LINE).true_count > 0


def translate(table: pa.Table, reading: Reading) -> Translation:
    cells = Cells(table)
    lines = cells("message")
    lines = only(pc.match_substring(lines, "type="), lines)

    def value(key: str, *columns: str) -> pa.Array:
        logged = found(lines, rf'\b{key}=(?P<it>"[^"]*"|[^,]*)')
        return unless(pc.coalesce(cells(key, *columns), pc.ascii_trim(logged, '"')), "null", "")

    status, error = looked_up(value("type"), STATUSES), value("error")
    attempt = some(among(status, ["success"]), every(status.is_valid(), among(error, CREDENTIAL_ERRORS)))
    name = pc.utf8_lower(value("username", "details.username"))
    account = pc.coalesce(value("userId"), name)
    time = pc.coalesce(cells("time", "timestamp"), pc.replace_substring(found(lines, LINE_TIME), ",", "."))
    only_failures = attempt.true_count >= FAILURES_BEFORE_WARNING and not among(status, ["success"]).true_count
    return Translation(
        {
            "id": cells("id"),
            "account": account,
            "time": time,
            "status": status,
            "ip": value("ipAddress"),
            "user_name": name,
            "application": value("clientId"),
        },
        skip=pc.invert(attempt),
        origins={"account": "userId", "ip": "ipAddress"},
        warnings=(ONLY_FAILURES,) if only_failures and cells.has("message") else (),
    )


KEYCLOAK = Format("keycloak", "Keycloak events", LOGINS, recognises, translate)
