"""Labelled incidents as a stream of bytes: one file, or an archive that also has their events and features."""

import zipfile
from array import array
from collections.abc import Iterator
from dataclasses import dataclass

from fraudui.audit.actions import audit
from fraudui.labels import queries
from fraudui.labels.export.formats import FORMATS, Format, Sink
from fraudui.labels.export.tables import TABLES
from fraudui.labels.forms import ExportForm


@dataclass(frozen=True)
class Export:
    file_name: str
    content_type: str
    chunks: Iterator[bytes]
    incidents: int | None = None


def export_incidents(user: object | None, chosen: ExportForm, format_name: str) -> Export:
    """Audited before the first byte leaves, since a download that breaks off has still shown data."""
    # Settled now, so that every table is about the same incidents, whatever is decided meanwhile.
    ids = array("q", queries.incidents(chosen).order_by("id").values_list("id", flat=True).iterator())
    audit(user, "incidents.exported", format=format_name, incidents=len(ids), **chosen.in_words())
    encoding = FORMATS[format_name]
    if extras := chosen.cleaned_data["include"]:
        names = [name for name in TABLES if name == "incidents" or name in extras]
        return Export("incidents.zip", "application/zip", _archive(names, ids, encoding), len(ids))
    chunks = encoding.encode(TABLES["incidents"](ids))
    return Export(f"incidents.{format_name}", encoding.content_type, chunks, len(ids))


def _archive(names: list[str], ids: "array[int]", encoding: Format) -> Iterator[bytes]:
    sink = Sink()
    with zipfile.ZipFile(sink, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name in names:
            with archive.open(f"{name}.{encoding.name}", "w", force_zip64=True) as member:
                for chunk in encoding.encode(TABLES[name](ids)):
                    member.write(chunk)
                    yield sink.take()
    yield sink.take()
