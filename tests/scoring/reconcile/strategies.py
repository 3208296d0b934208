"""Records that collide as much as they can: few ids, few values, and times around the reach of an id."""

from datetime import UTC, datetime, timedelta

import pyarrow as pa
from hypothesis import strategies as st

FIRST = datetime(2024, 2, 27, tzinfo=UTC)
OFFSETS = [timedelta(seconds=seconds) for seconds in (0, 1, 50)] + [timedelta(hours=36 * n) for n in range(1, 6)]


def _one_of(*values):
    return st.sampled_from(values)


OWN_FIELDS = {
    "calls": {
        "number": _one_of(None, "204", "+442079460001", "+252612345678"),
        "direction": _one_of(None, "out", "in"),
        "duration": _one_of(None, 0.0, 30.0, 300.0, 200_000.0),
        "cost": _one_of(None, 0.0, 0.25, 4.0),
        "status": _one_of(None, "answered", "unanswered", "failed", "active"),
        "leg": _one_of(None, None, "a", "b"),
    },
    "logins": {"status": _one_of(None, "success", "failure"), "ip": _one_of(None, "192.0.2.1", "192.0.2.2")},
    "payments": {
        "amount": _one_of(None, 5.0, 80.0, -80.0),
        "merchant": _one_of(None, "Cafe", "Grocer"),
        "status": _one_of(None, "approved", "declined"),
    },
}


def rows(stream):
    times = st.sampled_from([FIRST + offset for offset in OFFSETS])
    common = {"id": _one_of("1", "1", "2"), "account": _one_of("100", "100", "200"), "time": times}
    row = st.fixed_dictionaries(common | {"updated": st.none() | times} | OWN_FIELDS[stream])
    return st.lists(row, min_size=3, max_size=12)


@st.composite
def deliveries(draw, rows):
    """The rows shuffled, with some repeated, in several batches."""
    shuffled = draw(st.permutations(rows + draw(st.lists(st.sampled_from(rows), max_size=4))))
    cuts = sorted(draw(st.sets(st.integers(1, len(shuffled) - 1), max_size=5)))
    return [shuffled[first:end] for first, end in zip([0, *cuts], [*cuts, None], strict=True)]


def as_records(stream, rows):
    return pa.Table.from_pylist(rows, stream.schema).append_column("row", pa.array(range(len(rows)), pa.int64()))
