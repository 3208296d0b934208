"""Network addresses and network numbers in one spelling each."""

import ipaddress
import re

import pyarrow as pa
import pyarrow.compute as pc

from scoring.texts import matches, rewrite

OCTET = r"(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)"
WITH_PORT = re.compile(r"\[(.+)\](?::\d+)?|([\d.]+):\d+")
PADDED_OCTETS = re.compile(r"\d{1,3}(?:\.\d{1,3}){3}")
NETWORK_NUMBER = re.compile(r"(?:ASN?\s*)?0*(\d+)(?:\.0)?(?:\s.*)?", re.IGNORECASE)


def plain_addresses(addresses: pa.Array) -> pa.Array:
    return rewrite(addresses, _unlike(addresses, rf"{OCTET}(?:\.{OCTET}){{3}}"), _plain_address)


def plain_networks(networks: pa.Array) -> pa.Array:
    return rewrite(networks, _unlike(networks, r"[1-9]\d*"), _plain_network)


def _unlike(text: pa.Array, tidy: str) -> pa.Array:
    return pc.and_not(text.is_valid(), matches(text, tidy))


def _plain_address(written: str) -> str:
    """What is no address, such as a hash of one, is kept: it still links the accounts that share it."""
    text = written.split(",")[0].strip()  # Proxies append themselves after the client.
    if with_port := WITH_PORT.fullmatch(text):
        text = with_port[1] or with_port[2]
    if PADDED_OCTETS.fullmatch(text):
        text = ".".join(str(int(octet)) for octet in text.split("."))
    try:
        address = ipaddress.ip_address(text.partition("%")[0])
    except ValueError:
        return written
    return str(getattr(address, "ipv4_mapped", None) or address)


def _plain_network(written: str) -> str | None:
    match = NETWORK_NUMBER.fullmatch(written.strip())
    number = match[1] if match else written
    return None if number == "0" else number  # Logs write 0 for a network that they could not find.
