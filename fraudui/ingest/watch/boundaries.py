"""Where whole records end in a file that is still being written."""

import codecs
import json
import re

from scoring.read.containers import radius_detail

MOST_LINES_IN_A_RECORD = 200

_NOT_LINES = (b"PK\x03\x04", b"PAR1", b"\xd0\xcf\x11\xe0", codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_JSON_ARRAY = re.compile(rb"\[\s*(?:[\[\]{]|$)")
_BLANK_LINE = re.compile(rb"\n\r?\n")


def is_lines(head: bytes, encoding: str | None) -> bool:
    """Whether records can be appended to the file. Any other kind makes sense only as a whole."""
    text = head.removeprefix(codecs.BOM_UTF8).lstrip()
    if head.startswith(_NOT_LINES) or "\n".encode(encoding or "utf-8").removeprefix(codecs.BOM_UTF8) != b"\n":
        return False
    if text.startswith(b"{"):
        return text.partition(b"\n")[0].rstrip().endswith(b"}")
    return not _JSON_ARRAY.match(text)


def whole_records(data: bytes, head: bytes) -> int:
    """How many bytes of `data`, which starts with a record, are whole records. `head` is the file's start."""
    if radius_detail.recognises(head):
        return max((blank.end() for blank in _BLANK_LINE.finditer(data)), default=0)
    end = data.rfind(b"\n") + 1
    if head.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"{"):
        return len(data) if _is_json(data[end:]) else end
    return _before_open_quote(data[:end])


def _is_json(line: bytes) -> bool:
    try:
        return isinstance(json.loads(line), dict)
    except (ValueError, RecursionError):
        return False


def _before_open_quote(data: bytes) -> int:
    """A quote that a line leaves open may be closed by a later one. It was a stray if whole rows follow."""
    place, opened_at, waited, cells = 0, None, 0, 0
    for line in data.splitlines(keepends=True):
        is_odd = line.count(b'"') % 2
        if opened_at is None:
            if is_odd:
                opened_at, waited, cells = place, 0, _cells(line)
        elif is_odd or waited == MOST_LINES_IN_A_RECORD or _cells(line) >= max(cells, 3):
            opened_at = None
        waited += 1
        place += len(line)
    return place if opened_at is None else opened_at


def _cells(line: bytes) -> int:
    return 1 + max(map(line.count, b",;\t|"))
