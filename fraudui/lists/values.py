"""What people type, in the one spelling that scoring compares."""

import ipaddress

import pyarrow as pa
import pyarrow.compute as pc

from scoring.enrich.addresses import OCTET, plain_addresses, plain_networks

LONGEST = 255
WIDEST_BLOCKS = {4: 8, 6: 16}
# Scoring tells IPv6 blocks apart by their first 60 bits. A narrower one would cover its neighbours too.
NARROWEST_IPV6_BLOCK = 60
NOTHING = pa.scalar(None, pa.string())
FIELD_NAMES = {"number": "Number", "ip": "Address", "asn": "Network", "device": "Device", "merchant": "Merchant"}
FIELD_NAMES["account"] = "Account"
FORMS = {
    "number": "a number such as +22245780000, a prefix such as +2224578*, or a range such as +22245780000-+22245780099",
    "ip": "an address such as 203.0.113.7, or a block such as 203.0.113.0/24 (IPv4 from /8, IPv6 from /16 to /60)",
    "asn": "a network's number, such as AS64500",
}
ANY_TEXT = f"text of one line and at most {LONGEST} characters"

_START = r"(?:\+|00)?"
_RANGE = rf"^{_START}(?P<low>[1-9]\d{{6,14}})(?:-|\x{{2013}}|,|;|\.\.|to){_START}(?P<high>[1-9]\d{{6,14}})$"
_SINGLE = rf"^{_START}(?P<digits>[1-9]\d{{0,14}})(?P<star>\*|[xX]+)?$"
_SHORTEST_NUMBER = 7


def normalised(field: str, written: pa.Array, *, prefixes: bool = False, needs_plus: bool = False) -> pa.Array:
    """Null where a value is none of the field's forms."""
    written = pc.utf8_trim_whitespace(written)
    written = pc.if_else(pc.match_substring_regex(written, rf"^\P{{Cc}}{{1,{LONGEST}}}$"), written, NOTHING)
    if field == "number":
        # Somebody who types 900* may well mean their own country's 900.
        written = pc.if_else(pc.match_substring_regex(written, r"^\(?(\+|00)" if needs_plus else ""), written, NOTHING)
        return _numbers(written, prefixes)
    if field == "ip":
        is_plain = pc.match_substring_regex(written, rf"^{OCTET}(\.{OCTET}){{3}}$").fill_null(True)
        odd = plain_addresses(written.filter(pc.invert(is_plain))).to_pylist()
        return pc.replace_with_mask(written, pc.invert(is_plain), pa.array(map(_address, odd), pa.string()))
    if field == "asn":
        networks = plain_networks(written)
        return pc.if_else(pc.match_substring_regex(networks, r"^\d{1,10}$"), networks, NOTHING)
    return written


def _numbers(written: pa.Array, prefixes: bool) -> pa.Array:
    tight = pc.replace_substring_regex(written, r"\(0\)|[\s()]", "")
    low, high = pc.extract_regex(tight, _RANGE).flatten()
    is_sound = pc.and_(pc.equal(pc.utf8_length(low), pc.utf8_length(high)), pc.less_equal(low, high))
    spans = pc.if_else(is_sound, pc.binary_join_element_wise("+", low, "-+", high, ""), NOTHING)
    digits, star = pc.extract_regex(pc.replace_substring_regex(tight, r"[-.]", ""), _SINGLE).flatten()
    is_prefix = pc.or_(pc.not_equal(star, ""), prefixes)
    singles = pc.binary_join_element_wise("+", digits, pc.if_else(is_prefix, "*", ""), "")
    singles = pc.if_else(
        pc.or_(is_prefix, pc.greater_equal(pc.utf8_length(digits), _SHORTEST_NUMBER)), singles, NOTHING
    )
    return pc.if_else(low.is_valid(), spans, singles)


def _address(text: str) -> str | None:
    try:
        block = ipaddress.ip_network(text, strict=False)
    except ValueError:
        return None
    if block.num_addresses == 1:
        return str(block.network_address)
    is_sound = WIDEST_BLOCKS[block.version] <= block.prefixlen <= NARROWEST_IPV6_BLOCK
    return str(block) if is_sound else None
