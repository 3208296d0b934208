"""A target's secrets are encrypted with the install's key, so a copy of the database opens nothing."""

import base64
import secrets

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac

from fraudui.alerts.failures import NotDelivered


def seal(secret: str) -> str:
    return _cipher().encrypt(secret.encode()).decode()


def unseal(sealed: str) -> str:
    try:
        return _cipher().decrypt(sealed).decode()
    except InvalidToken:
        raise NotDelivered("It was saved under another FRAUDUI_SECRET_KEY. Enter its secrets again.") from None


def new_signing_secret() -> str:
    return f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"


def _cipher() -> Fernet:
    return Fernet(base64.urlsafe_b64encode(salted_hmac("alert targets", "", algorithm="sha256").digest()))
