"""A list as a file for a switch or a firewall."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc
from django import forms

from fraudui.audit.actions import audit
from fraudui.labels.export import Export
from fraudui.labels.export.formats import FORMATS as TABLE_FORMATS
from fraudui.labels.export.formats import Format
from fraudui.labels.forms import OptionalChoice
from fraudui.lists.queries import current_entries
from fraudui.lists.values import FIELD_NAMES
from fraudui.users.models import User
from scoring.streams import Stream


def _lines(tables: Iterator[pa.Table]) -> Iterator[bytes]:
    for table in tables:
        # A stranger names a merchant, and a line break in that name would add an entry of their choosing.
        values = table["value"].filter(pc.invert(pc.match_substring_regex(table["value"], r"[\p{Cc}\p{Zl}\p{Zp}]")))
        yield "".join(f"{value}\n" for value in values.to_pylist()).encode()


FORMATS = {"txt": Format("txt", "Text", "text/plain; charset=utf-8", _lines, is_text=True), **TABLE_FORMATS}


class ExportForm(forms.Form):
    format = OptionalChoice(list(FORMATS), "Text")
    field = OptionalChoice(list(FIELD_NAMES), "All fields")


def export_list(stream: Stream, kind: str, format: str, field: str, user: User | None) -> Export:
    """Plain text has no room for a field's name, so it holds one field: by default the stream's first."""
    encoding = FORMATS[format or "txt"]
    field = field or (stream.listed[0] if encoding.name == "txt" else "")
    audit(user, "list.exported", stream.name, kind=kind, field=field, format=encoding.name)
    name = "-".join(filter(None, (stream.name, kind, field)))
    chunks = encoding.encode(current_entries(stream.name, kind, field))
    return Export(f"{name}.{encoding.name}", encoding.content_type, chunks)
