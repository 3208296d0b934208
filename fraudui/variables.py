"""Kinds of environment variable that only the settings need. Each message names the variable at fault."""

import os
from ipaddress import IPv4Network, IPv6Network, ip_network

from django.core.exceptions import ImproperlyConfigured

from fraudui.stack.environment import items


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
