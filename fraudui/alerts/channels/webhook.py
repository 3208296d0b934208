"""Automation: one signed request for each alert, as Standard Webhooks specifies."""

import json
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.utils import timezone

from fraudui.alerts.failures import NotDelivered, answered, cause_in
from fraudui.alerts.models import Delivery, Target
from fraudui.alerts.outbox import contents, iso
from fraudui.alerts.sealing import unseal

TIMEOUT_SECONDS = (4, 10)
OVERLOADED = {429, 502, 503, 504}


def service_of(address: str) -> str:
    try:
        parts = urlsplit(address)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and len(address.split()) == 1:
            return f"{parts.scheme.upper()} webhook"
    except ValueError:
        pass
    raise ValidationError("Give a URL that starts with https:// or http://.")


def send(target: Target, deliveries: list[Delivery]) -> None:
    # Imported late: they are slow to load, and only sending needs them.
    import requests
    from standardwebhooks import Webhook

    (delivery,) = deliveries
    data = {"sequence": delivery.pk, **contents(delivery, target)}
    body = json.dumps({"type": delivery.type, "timestamp": iso(delivery.time), "data": data}, sort_keys=True)
    message_id, now = f"msg_{delivery.alert.hex}", timezone.now()
    headers = {
        "content-type": "application/json",
        "user-agent": "fraudui",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(unseal(target.sealed_signing_secret)).sign(message_id, now, body),
    }
    address = unseal(target.sealed_address)
    try:
        # A redirect would take the alert where no administrator sent it. With `stream`, the answer is never read.
        with requests.post(
            address, body, headers=headers, timeout=TIMEOUT_SECONDS, allow_redirects=False, stream=True
        ) as response:
            status = response.status_code
    except Exception as error:
        raise NotDelivered(cause_in(str(error))) from None
    if not 200 <= status < 300:
        raise NotDelivered(answered(status), target_is_down=status in OVERLOADED)
