"""Whose request it is, when proxies stand in between."""

from ipaddress import IPv4Address, IPv6Address, ip_address

from django.conf import settings
from django.http import HttpRequest


def address_of(request: HttpRequest) -> str | None:
    """Each proxy appends the address that it heard from, so the list is true only as far back as we trust them."""
    client = _parsed(request.META.get("REMOTE_ADDR", ""))
    claimed = request.headers.get("X-Forwarded-For", "").split(",")
    while client and claimed and any(client in network for network in settings.TRUSTED_PROXIES):
        if not (earlier := _parsed(claimed.pop())):
            break
        client = earlier
    return str(client) if client else None


def _parsed(text: str) -> IPv4Address | IPv6Address | None:
    try:
        # PostgreSQL takes no zone, as in fe80::1%eth0.
        address = ip_address(text.strip().partition("%")[0])
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address
