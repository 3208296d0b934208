from typing import Any

from fraudui.audit.models import AuditEntry


def audit(user: object | None, action: str, subject: object = "", **details: Any) -> None:
    """Call it in the transaction that does the deed. `details` must be JSON, and hold no secrets."""
    AuditEntry.objects.create(actor=str(user or ""), action=action, subject=str(subject), details=details)
