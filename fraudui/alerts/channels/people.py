"""Mail and chat, through Apprise: one message for all that waits."""

import logging
import re
from typing import Any

from django.core.exceptions import ValidationError

from fraudui.alerts.failures import NotDelivered, cause_in
from fraudui.alerts.models import Delivery, Target
from fraudui.alerts.sealing import unseal
from fraudui.alerts.wording import message

LONGEST_QUOTE = 200
# Apprise's other lines quote our own message, in which anything could be taken for a cause.
COMPLAINT = r"(?m)^(?:WARNING|ERROR|DEBUG [\w ]*Exception).*"
ZERO_WIDTH_SPACE = "\u200b"
LINK = r"(?<=:)(?=//)|(?<=www)(?=\.)"
# Many chats find mentions, tags and links even in what they are told is plain text.
CHAT_MARKUP = rf"{LINK}|(?<=[@<\]])"


def service_of(address: str) -> str:
    if service := _service(address):
        return str(service.service_name)
    raise ValidationError("That is not an Apprise URL, or a part of it is missing. The examples show the form.")


def send(target: Target, deliveries: list[Delivery]) -> None:
    import apprise

    if not (service := _service(unseal(target.sealed_address))):
        raise NotDelivered("Apprise no longer accepts its address. Enter it again.")
    markup = LINK if service.secure_protocol == "mailtos" else CHAT_MARKUP
    title, body = message(target, deliveries, lambda text: _inert(text, markup))
    with apprise.LogCapture(level=logging.DEBUG, fmt="%(levelname)s %(message)s") as log:
        try:
            sent = apprise.Apprise(service).notify(body, title, body_format=apprise.NotifyFormat.TEXT)
        except Exception as error:
            raise NotDelivered(cause_in(str(error))) from None
        if not sent:
            raise NotDelivered(cause_in(" ".join(re.findall(COMPLAINT, log.getvalue()))))


def _service(address: str) -> Any:
    # Imported late: it loads every one of its services.
    import apprise

    asset = apprise.AppriseAsset(app_id="fraudui", app_desc="fraudui", app_url="", async_mode=False)
    # By default a chat message points to an icon on Apprise's own site.
    asset.image_url_mask = asset.image_url_logo = ""
    try:
        return apprise.Apprise.instantiate(address, asset)
    except Exception:
        return None


def _inert(text: str, markup: str) -> str:
    """A stranger's text on one line, unable to mention anyone or become a link."""
    line = "".join(character if character.isprintable() else " " for character in text[:LONGEST_QUOTE])
    return re.sub(markup, ZERO_WIDTH_SPACE, line, flags=re.IGNORECASE) + ("…" if len(text) > LONGEST_QUOTE else "")
