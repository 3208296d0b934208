"""Flattens JSON objects into rows."""

import json
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from scoring.read.containers import rows
from scoring.read.containers.json_scan import quote_values

NOT_AN_OBJECT = "the record is not a JSON object"

CHECKER = json.JSONDecoder(parse_int=str, parse_float=str, strict=False)
"""Decodes without the cost, or the length limit, of making numbers."""

UNSTORABLE_ESCAPE = re.compile(rb"\\u(?:0000|[dD][89a-fA-F])")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def decode(objects: Sequence[bytes]) -> list[dict[str, Any]]:
    """Sound JSON objects as dictionaries whose values are text, None or more dictionaries."""
    text = quote_values(b",".join(objects))
    if UNSTORABLE_ESCAPE.search(text):
        return json.loads(b"[%b]" % text, strict=False, object_hook=_storable)
    return json.loads(b"[%b]" % text, strict=False)


def to_rows(records: Sequence[dict[str, Any]], lines: Sequence[int] | np.ndarray) -> pa.Table:
    return rows.from_records([flatten(record) for record in records], lines)


def flatten(record: dict[str, Any], prefix: str = "") -> dict[str, str | None]:
    flat: dict[str, str | None] = {}
    for name, value in record.items():
        if isinstance(value, dict):
            flat.update(flatten(value, f"{prefix}{name}."))
        elif value is not None or prefix + name not in flat:
            flat[prefix + name] = value
    return flat


def _storable(record: dict[str, Any]) -> dict[str, Any]:
    return {
        _UNSTORABLE.sub("", name): _UNSTORABLE.sub("", value) if isinstance(value, str) else value
        for name, value in record.items()
    }
