"""Reading environment variables, with a message that names the one at fault."""

import os
from ipaddress import IPv4Network, IPv6Network, ip_network
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from django.core.exceptions import ImproperlyConfigured


def items(name: str, separator: str) -> tuple[str, ...]:
    return tuple(item.strip() for item in os.environ.get(name, "").split(separator) if item.strip())


def choice(name: str, choices: tuple[str, ...]) -> str:
    """The first choice is the default."""
    value = os.environ.get(name) or choices[0]
    if value not in choices:
        raise ImproperlyConfigured(f"{name} must be {' or '.join(choices)}, not {value!r}.")
    return value


def timezone(name: str) -> str | None:
    if not (value := os.environ.get(name)):
        return None
    try:
        return ZoneInfo(value).key
    except (KeyError, ValueError, OSError):
        raise ImproperlyConfigured(f"{name} must be a time zone such as Europe/London, not {value!r}.") from None


def url(name: str, schemes: tuple[str, ...]) -> str | None:
    """The messages leave the value out, since it may hold a password."""
    if not (value := os.environ.get(name)):
        return None
    if value.partition("://")[0] not in schemes:
        raise ImproperlyConfigured(f"{name} must start with {schemes[0]}://.")
    try:
        _ = urlsplit(value).port
    except ValueError:
        raise ImproperlyConfigured(f"{name} is not a valid URL. Percent-encode any / ? # in its password.") from None
    return value


def whole_number(name: str, default: int, most: int = 100_000) -> int:
    if not (value := os.environ.get(name)):
        return default
    if not (value.isdecimal() and 1 <= int(value) <= most):
        raise ImproperlyConfigured(f"{name} must be a whole number from 1 to {most}, not {value!r}.")
    return int(value)


def networks(name: str) -> list[IPv4Network | IPv6Network]:
    try:
        return [ip_network(item) for item in items(name, ",")]
    except ValueError as error:
        raise ImproperlyConfigured(f"{name} must list addresses or networks such as 10.0.0.0/24: {error}.") from None


def text(name: str, needed_by: str) -> str:
    if os.environ.get(needed_by) and not os.environ.get(name):
        raise ImproperlyConfigured(f"{needed_by} is set, so {name} must be too.")
    return os.environ.get(name, "")
