"""Writing an alert down. It commits or rolls back with what it is about, and is sent from the database."""

import uuid
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from django.conf import settings
from django.urls import reverse

from fraudui.alerts.models import Delivery, Target


def enqueue(
    targets: Iterable[Target], alert_type: str, subject: str, customer_data: dict[str, Any], **fields: Any
) -> list[Delivery]:
    shared = {"alert": uuid.uuid4(), "type": alert_type, "subject": subject, **fields}
    return Delivery.objects.bulk_create(
        Delivery(target=target, customer_data=customer_data if target.customer_data else {}, **shared)
        for target in targets
    )


def contents(delivery: Delivery, target: Target) -> dict[str, Any]:
    """The permission is looked at again, since it may have been taken away while the alert waited."""
    return (delivery.data or {}) | (delivery.customer_data if target.customer_data else {})


def link(route: str, *arguments: object) -> str:
    return settings.PUBLIC_URL + reverse(route, args=arguments)


def iso(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat().replace("+00:00", "Z")
