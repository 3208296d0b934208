"""Numbers, prefixes, addresses and blocks, all as intervals of 64-bit keys. Other values are points: their hashes."""

import ipaddress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.columns import Column, byte_runs, to_array, whole
from scoring.compiled import kernel
from scoring.hashing import hash_column

DIGITS = 15
LENGTHS = DIGITS + 1
PLUS, DOT, ZERO = b"+.0"
NUMBER_ENTRY = rf"^(?P<low>\+\d{{1,{DIGITS}}})(?:(?P<star>\*)|-(?P<high>\+\d{{1,{DIGITS}}}))?$"
NARROW_DIGITS = 7
NARROW_ADDRESSES = 256
IPV6_START = 2**61


def keys_of(field: str, values: Column) -> np.ndarray:
    """An event's value as a key. Hashes are negative, and so clear of every interval."""
    values = whole(values)
    keys = _points(values)
    if field == "number":
        _set_number_keys(keys, *byte_runs(values))
    elif field == "ip":
        _set_ipv4_keys(keys, *byte_runs(values))
    return keys


def ipv6_keys(values: Column) -> tuple[np.ndarray, np.ndarray]:
    """The rows that hold IPv6 addresses, and their keys among blocks."""
    rows = _matching(values, ":")
    encoded = whole(values).take(rows).dictionary_encode()
    keys = np.array([_block(text)[0] for text in encoded.dictionary.to_pylist()], np.int64)
    return rows, keys[to_array(encoded.indices)]


def intervals_of(field: str, values: Column) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each entry's lowest and highest key, and whether it is narrow: too few values for honest use to be likely."""
    values = whole(values)
    low = keys_of(field, values)
    high, narrow = low.copy(), np.full(len(values), field != "asn")
    if field == "number":
        rows = _matching(values, NUMBER_ENTRY)
        first, star, last = pc.extract_regex(values.take(rows), NUMBER_ENTRY).flatten()
        is_prefix, last = to_array(pc.equal(star, "*")), pc.if_else(pc.equal(last, ""), first, last)
        first, last = keys_of(field, first), keys_of(field, last)
        low[rows] = first
        high[rows] = np.where(is_prefix, (last // LENGTHS + 10 ** (DIGITS - last % LENGTHS)) * LENGTHS - 1, last)
        narrow[rows] = high[rows] - low[rows] < LENGTHS * 10 ** (DIGITS - NARROW_DIGITS)
    elif field == "ip":
        rows = _matching(values, "/")
        low[rows], high[rows] = np.array([_block(text) for text in values.take(rows).to_pylist()] or np.zeros((0, 2))).T
        narrow[rows] = high[rows] - low[rows] < NARROW_ADDRESSES
    return low, high, narrow


def _points(values: pa.Array) -> np.ndarray:
    return hash_column(values) | np.int64(-(2**63))


def _matching(values: Column, pattern: str) -> np.ndarray:
    return np.flatnonzero(to_array(pc.match_substring_regex(values, pattern), missing=False))


@kernel
def _set_number_keys(keys: np.ndarray, text: np.ndarray, starts: np.ndarray) -> None:
    """Of the values in E.164: the digits aligned to the left, then the length, so that +2220 is not +22200."""
    for row in range(len(keys)):
        length, aligned = starts[row + 1] - starts[row] - 1, 0
        if not (0 < length <= DIGITS and text[starts[row]] == PLUS):
            continue
        for place in range(DIGITS):
            digit = text[starts[row] + 1 + place] - ZERO if place < length else 0
            if not 0 <= digit <= 9:
                break
            aligned = aligned * 10 + digit
        else:
            keys[row] = aligned * LENGTHS + length


@kernel
def _set_ipv4_keys(keys: np.ndarray, text: np.ndarray, starts: np.ndarray) -> None:
    """Of the values that are four numbers between dots."""
    for row in range(len(keys)):
        address = octet = digits = dots = 0
        for character in text[starts[row] : starts[row + 1]]:
            if character == DOT and digits:
                address, octet, digits, dots = (address + octet) * 256, 0, 0, dots + 1
            elif ZERO <= character <= ZERO + 9 and digits < 3:
                octet, digits = octet * 10 + character - ZERO, digits + 1
            else:
                break
        else:
            if digits and dots == 3:
                keys[row] = address + octet


def _block(text: str) -> tuple[int, int]:
    """IPv6 blocks are told apart by their first 60 bits."""
    try:
        block = ipaddress.ip_network(text, strict=False)
    except ValueError:
        return IPV6_START - 1, IPV6_START - 1
    ends = int(block.network_address), int(block.broadcast_address)
    return ends if block.version == 4 else (IPV6_START + (ends[0] >> 68), IPV6_START + (ends[1] >> 68))
