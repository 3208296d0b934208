"""Codes from an authenticator app, and the recovery codes that stand in for a lost one."""

from base64 import b32encode
from dataclasses import dataclass

from django.db import transaction
from django_otp.plugins.otp_static.models import StaticDevice, StaticToken
from django_otp.plugins.otp_totp.models import TOTPDevice

from fraudui.audit.actions import audit
from fraudui.users.models import User

RECOVERY_CODES = 10


@dataclass(frozen=True)
class Invitation:
    """What an app needs, as a picture and for typing."""

    picture: str
    key: str


def is_enrolled(user: User) -> bool:
    return TOTPDevice.objects.filter(user=user, confirmed=True).exists()


def recovery_codes_left(user: User) -> int:
    return StaticToken.objects.filter(device__user=user).count()


def invite(user: User, key: str) -> Invitation:
    import segno

    device = TOTPDevice(user=user, key=key)
    picture = segno.make(device.config_url).svg_data_uri(scale=4, light="white")
    return Invitation(picture, b32encode(device.bin_key).decode())


@transaction.atomic
def enrol(user: User, key: str, code: str) -> list[str] | None:
    """The recovery codes, or None if the code does not come from that key."""
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
    if is_enrolled(user):
        return None
    device = TOTPDevice.objects.create(user=user, name="app", key=key)
    if not device.verify_token(code):
        device.delete()
        return None
    audit(user, "user.two_factor_enabled", user)
    return _new_recovery_codes(user)


@transaction.atomic
def verify(user: User, code: str) -> str | None:
    """Which kind of code it was, or None. A code works once, and each wrong one doubles the wait for the next."""
    kind, model = ("app code", TOTPDevice) if code.isdecimal() and len(code) == 6 else ("recovery code", StaticDevice)
    device = model.objects.select_for_update().filter(user=user, confirmed=True).first()
    return kind if device and device.verify_token(code) else None


@transaction.atomic
def renew_recovery_codes(user: User) -> list[str]:
    audit(user, "user.recovery_codes_renewed", user)
    return _new_recovery_codes(user)


@transaction.atomic
def remove(user: User, by: User | None) -> None:
    StaticDevice.objects.filter(user=user).delete()
    if TOTPDevice.objects.filter(user=user).delete()[0]:
        audit(by, "user.two_factor_removed", user)


def _new_recovery_codes(user: User) -> list[str]:
    StaticDevice.objects.filter(user=user).delete()
    device = StaticDevice.objects.create(user=user, name="recovery")
    tokens = [StaticToken(device=device, token=StaticToken.random_token()) for _ in range(RECOVERY_CODES)]
    return [token.token for token in StaticToken.objects.bulk_create(tokens)]
