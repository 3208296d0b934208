"""Prepares JSON so that a parser gives every value as the text that the source wrote.

Left alone, Arrow rounds long integers, takes strings for dates, refuses a key whose type varies, and cannot write an
array back as text. Quoting every number, truth value and array first avoids all four.
"""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from scoring.read import limits

_QUOTE, _BACKSLASH, _OPEN_ARRAY, _CLOSE_ARRAY, _NULL = b'"\\[]n'
_BRACKETS, _SPACES, _SEPARATORS = b"[]{}", b" \t\n", b':,"'
_ONE_IN_EACH_BYTE = np.uint64(0x0101010101010101)


@dataclass(frozen=True)
class Brackets:
    places: np.ndarray
    depths: np.ndarray
    """1 for the outermost pair."""


def brackets(text: bytes) -> Brackets:
    codes = np.frombuffer(text, np.uint8)
    return _brackets(codes, _outside_strings(text) & _among(codes, _BRACKETS))


def quote_values(text: bytes) -> bytes:
    """`text` is one or more objects. Null stays null."""
    codes, outside = np.frombuffer(text, np.uint8), _outside_strings(text)
    is_bracket, is_space = outside & _among(codes, _BRACKETS), outside & _among(codes, _SPACES)
    found = _brackets(codes, is_bracket)
    if found.depths.max(initial=0) > limits.JSON_DEPTH:
        raise limits.too_deep()
    quoted = outside & ~(is_bracket | is_space | _among(codes, _SEPARATORS))
    escapes = np.empty(0, np.int64)
    if b"[" in text:
        in_array = _within_arrays(codes, found.places)
        quoted |= in_array
        if (gaps := in_array & is_space).any():
            codes, quoted, in_array = codes[~gaps], quoted[~gaps], in_array[~gaps]
        escapes = np.flatnonzero(in_array & _among(codes, b'"\\'))
    edges = np.flatnonzero(np.diff(quoted, prepend=False, append=False)).reshape(-1, 2)
    quotes = edges[codes[edges[:, 0]] != _NULL].ravel()
    if not len(quotes):
        return text
    added = np.repeat(np.array([_QUOTE, _BACKSLASH], np.uint8), [len(quotes), len(escapes)])
    return np.insert(codes, np.concatenate([quotes, escapes]), added).tobytes()


def _among(codes: np.ndarray, members: bytes) -> np.ndarray:
    return reduce(np.logical_or, (codes == member for member in members))


def _outside_strings(text: bytes) -> np.ndarray:
    """True where an even number of quotes has been met."""
    if b"\\" in text:
        text = text.replace(b"\\\\", b"__").replace(b'\\"', b"__")
    is_quote = np.frombuffer(text + bytes(-len(text) % 8), np.uint8) == _QUOTE
    # Eight bytes at a time: the product holds in each byte the count of quotes up to it within its word.
    counts = is_quote.view("<u8") * _ONE_IN_EACH_BYTE
    is_odd_after = np.bitwise_xor.accumulate(counts >> 56 & 1)
    counts[1:] += is_odd_after[:-1] * _ONE_IN_EACH_BYTE
    return counts.view(np.uint8)[: len(text)] & 1 == 0


def _within_arrays(codes: np.ndarray, bracket_places: np.ndarray) -> np.ndarray:
    """Their brackets included."""
    opens, closes = codes[bracket_places] == _OPEN_ARRAY, codes[bracket_places] == _CLOSE_ARRAY
    is_open_after = np.cumsum(opens.astype(np.int64) - closes) > 0
    within = np.repeat(np.append(False, is_open_after), np.diff(bracket_places, prepend=0, append=len(codes)))
    within[bracket_places[closes]] = True
    return within


def _brackets(codes: np.ndarray, is_bracket: np.ndarray) -> Brackets:
    places = np.flatnonzero(is_bracket)
    opens = _among(codes[places], b"[{")
    return Brackets(places, np.cumsum(np.where(opens, 1, -1)) + ~opens)
