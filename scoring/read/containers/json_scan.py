"""Prepares JSON so that a parser gives every value as the text that the source wrote.

Left alone, Arrow rounds long integers, takes strings for dates, refuses a key whose type varies, and cannot write an
array back as text. Quoting every number, truth value and array first avoids all four.
"""

from dataclasses import dataclass

import numpy as np

from scoring.read import limits

_QUOTE, _BACKSLASH, _OPEN_ARRAY, _CLOSE_ARRAY, _OPEN_OBJECT, _CLOSE_OBJECT, _NULL = b'"\\[]{}n'


def _table(members: bytes) -> bytes:
    return bytes(byte in members for byte in range(256))


_IS_BRACKET = _table(b"[]{}")
_IS_SPACE = _table(b" \t\n")
_IS_PUNCTUATION = _table(b' \t\n[]{}:,"')


@dataclass(frozen=True)
class Brackets:
    places: np.ndarray
    opens: np.ndarray
    depths: np.ndarray
    """1 for the outermost pair."""


def brackets(text: bytes) -> Brackets:
    return _brackets(text, _outside_strings(text))


def quote_values(text: bytes) -> bytes:
    """`text` is one or more objects. Null stays null."""
    outside = _outside_strings(text)
    deepest = _brackets(text, outside).depths.max(initial=0)
    if deepest > limits.JSON_DEPTH:
        raise limits.too_deep()
    codes = np.frombuffer(text, np.uint8)
    quoted = outside & ~_where(text, _IS_PUNCTUATION)
    escapes = np.empty(0, np.int64)
    if b"[" in text:
        closing = outside & (codes == _CLOSE_ARRAY)
        steps = (outside & (codes == _OPEN_ARRAY)).view(np.int8) - closing.view(np.int8)
        in_array = (np.cumsum(steps, dtype=np.int8) > 0) | closing
        kept = ~(in_array & outside & _where(text, _IS_SPACE))
        codes, quoted, in_array = codes[kept], (quoted | in_array)[kept], in_array[kept]
        escapes = np.flatnonzero(in_array & ((codes == _QUOTE) | (codes == _BACKSLASH)))
    edges = np.flatnonzero(np.diff(quoted, prepend=False, append=False)).reshape(-1, 2)
    quotes = edges[codes[edges[:, 0]] != _NULL].ravel()
    added = np.repeat(np.array([_QUOTE, _BACKSLASH], np.uint8), [len(quotes), len(escapes)])
    return np.insert(codes, np.concatenate([quotes, escapes]), added).tobytes()


def _where(text: bytes, table: bytes) -> np.ndarray:
    return np.frombuffer(text.translate(table), np.bool_)


def _outside_strings(text: bytes) -> np.ndarray:
    if b"\\" in text:
        text = text.replace(b"\\\\", b"__").replace(b'\\"', b"__")
    return ~np.logical_xor.accumulate(np.frombuffer(text, np.uint8) == _QUOTE)


def _brackets(text: bytes, outside: np.ndarray) -> Brackets:
    places = np.flatnonzero(outside & _where(text, _IS_BRACKET))
    codes = np.frombuffer(text, np.uint8)[places]
    opens = (codes == _OPEN_ARRAY) | (codes == _OPEN_OBJECT)
    return Brackets(places, opens, np.cumsum(np.where(opens, 1, -1)) + ~opens)
