"""JSON that is an array of records, one record, or a page of an API's reply; or several of those in a row."""

import json
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from scoring.read import limits, names
from scoring.read.containers.json_records import CHECKER
from scoring.read.containers.json_scan import brackets
from scoring.reading import ReadError

_PAGE_KEYS = "calls logins payments transactions cdrs events logs records value data items results rows".split()  # noqa: SIM905
_PAGING_KEYS = {"meta", "metadata", "links", "paging", "pagination", "page"}
_BETWEEN_DOCUMENTS = re.compile(r"[\s,]*")


def split(text: bytes) -> tuple[pa.Array, np.ndarray]:
    """The text of each record, and the line on which it starts."""
    starts, records = [], []
    for offset, document, value in _documents(text):
        for start, record in _records(document, value):
            starts.append(offset + start)
            records.append(record)
    lines = np.searchsorted(np.flatnonzero(np.frombuffer(text, np.uint8) == ord("\n")), starts) + 1
    if (np.diff(lines) <= 0).any():
        # Where records share a line, their number is the only way to point at one.
        lines = np.arange(1, len(starts) + 1)
    if records:
        limits.check_row(*max(zip(map(len, records), lines.tolist(), strict=True)))
    return pa.array(records, pa.string()), lines


def page_key(value: dict[str, Any]) -> str | None:
    """The key under which a page holds its records, or None if the object is itself a record."""
    lists = [name for name, item in value.items() if isinstance(item, list) and (not item or isinstance(item[0], dict))]
    if not lists:
        return None
    own_fields = {"account", "time"} & set(names.match(names.STREAM_SPELLINGS["payments"], value))
    usual = [name for name in lists if names.key(name) in _PAGE_KEYS]
    if usual and len(own_fields) < 2:
        return max(usual, key=lambda name: len(value[name]))
    nested = {names.key(name) for name, item in value.items() if isinstance(item, dict)}
    return lists[0] if len(lists) == 1 and not own_fields and nested <= _PAGING_KEYS else None


def _documents(text: bytes) -> Iterator[tuple[int, bytes, Any]]:
    """Each outermost value: where it starts, its text, and what it holds."""
    characters = text.decode()
    done = offset = 0
    while (gap := _BETWEEN_DOCUMENTS.match(characters, done)) and gap.end() < len(characters):
        try:
            value, done = CHECKER.raw_decode(characters, gap.end())
        except json.JSONDecodeError as error:
            raise ReadError(
                f"The JSON is broken at line {error.lineno}, column {error.colno}: {error.msg}. "
                "Was the file cut short or edited?"
            ) from None
        offset += len(gap[0].encode())
        document = characters[gap.end() : done].encode()
        yield offset, document, value
        offset += len(document)


def _records(document: bytes, value: Any) -> Iterator[tuple[int, bytes]]:
    """Where each record starts, and its text."""
    key = page_key(value) if isinstance(value, dict) else None
    if key is None and not isinstance(value, list):
        yield 0, document
        return
    spans = _children(document)
    if key is not None:
        containers = [name for name, item in value.items() if isinstance(item, dict | list)]
        start, end = spans[containers.index(key)]
        if len(containers) != len(spans) or CHECKER.decode(document[start:end].decode()) != value[key]:
            raise ReadError("The JSON repeats a key in its outermost object, so it is unclear what the records are.")
        spans, value = _children(document[start:end]) + start, value[key]
    remaining = iter(spans.tolist())
    start = end = 0
    for item in value:
        start, end = next(remaining) if isinstance(item, dict | list) else (end, end)
        yield start, document[start:end] if isinstance(item, dict) else json.dumps(item).encode()


def _children(document: bytes) -> np.ndarray:
    """The start and end of each object or array directly inside this one."""
    found = brackets(document)
    if found.depths.max() > limits.JSON_DEPTH:
        raise limits.too_deep()
    return found.places[found.depths == 2].reshape(-1, 2) + np.array([0, 1])
