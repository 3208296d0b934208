"""Microsoft Entra sign-ins, from Graph or from Azure Monitor, which nests the same record under `properties`."""

import pyarrow as pa
import pyarrow.compute as pc

from scoring.formats.cells import Cells, among, first_names, joined, looked_up, some
from scoring.formats.format import Format, Translation
from scoring.reading import Reading
from scoring.streams import LOGINS

COPIED = {
    "id": ("id",),
    "time": ("createdDateTime", "time"),
    "ip": ("ipAddress", "callerIpAddress"),
    "asn": ("autonomousSystemNumber",),
    "country": ("location.countryOrRegion",),
    "device": ("deviceDetail.deviceId",),
    "application": ("appDisplayName",),
}
# Other codes are prompts along the way (a second factor, "stay signed in?") or faults that test no credential.
STATUSES = {
    "0": "success",
    "50034": "failure",  # No such user.
    "50053": "failure",  # Locked.
    "50055": "failure",  # Expired password.
    "50057": "failure",  # Disabled.
    "50126": "failure",  # Wrong password.
    "500121": "failure",  # Second factor failed.
}
UNATTENDED = ("NonInteractiveUserSignInLogs", "ServicePrincipalSignInLogs", "ManagedIdentitySignInLogs")


def recognises(table: pa.Table) -> bool:
    cells = Cells(table, "properties")
    return cells.has("createdDateTime", "status.errorCode") or cells.has("userPrincipalName", "resultType")


def translate(table: pa.Table, reading: Reading) -> Translation:
    cells = Cells(table, "properties")
    status = looked_up(cells("status.errorCode", "resultType"), STATUSES)
    summary = joined(" / ", cells("deviceDetail.browser"), cells("deviceDetail.operatingSystem"))
    worked_out = {
        "account": pc.coalesce(pc.utf8_lower(cells("userPrincipalName")), cells("userId")),
        "status": status,
        "user_agent": pc.coalesce(cells("userAgent"), summary),
    }
    return Translation(
        cells.pick(COPIED) | worked_out,
        skip=some(
            status.is_null(),
            among(pc.ascii_lower(cells("isInteractive")), ["false"]),
            among(cells("category"), UNATTENDED),
        ),
        timezone="UTC",
        origins=first_names(COPIED) | {"account": "userPrincipalName"},
    )


ENTRA = Format("entra", "Microsoft Entra sign-ins", LOGINS, recognises, translate)
