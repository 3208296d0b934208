"""The rows of an import that were set aside, with their causes, as CSV."""

import io
from collections.abc import Iterator

import pyarrow as pa
from django.http import StreamingHttpResponse

from fraudui.audit.actions import audit
from fraudui.store.models import Import
from fraudui.store.raw import BLOCK_ROWS, raw_rows
from scoring.csv_output import write_csv


def rejects_csv(origin: Import) -> Iterator[bytes]:
    """The file's own columns follow `line` and `cause`. A damaged row has its whole text in the first of them."""
    header = _csv(origin, [])
    yield header
    rejects, after = origin.rejects.order_by("row").values_list("row", "line", "cause"), -1
    while page := list(rejects.filter(row__gt=after)[:BLOCK_ROWS]):
        yield _csv(origin, page).removeprefix(header)
        after = page[-1][0]


def export_rejects(origin: Import, user: object = None) -> Iterator[bytes]:
    audit(user, "import.rejects_exported", origin.pk, name=origin.name, rows=origin.rejected)
    return rejects_csv(origin)


def rejects_response(origin: Import, user: object) -> StreamingHttpResponse:
    name = f"import-{origin.pk}-rejected.csv"
    headers = {"Content-Disposition": f'attachment; filename="{name}"', "Cache-Control": "no-store"}
    return StreamingHttpResponse(export_rejects(origin, user), content_type="text/csv; charset=utf-8", headers=headers)


def _csv(origin: Import, rejects: list[tuple[int, int, str]]) -> bytes:
    rows = raw_rows(origin.pk, [row for row, _, _ in rejects])
    columns = [
        pa.array([line for _, line, _ in rejects], pa.int64()),
        pa.array([cause for _, _, cause in rejects], pa.string()),
        *(pa.array([cells[name] for cells in rows], pa.string()) for name in origin.columns),
    ]
    write_csv(pa.table(columns, ["line", "cause", *origin.columns]), output := io.BytesIO())
    return output.getvalue()
