from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.read import guess, load, parse
from scoring.reading import ReadError, Reading
from tests.scoring.read.files import MASKING, RECEIVED, as_csv, cells, raw
from tests.scoring.read.test_containers import SAVED_AS

QUICK = settings(max_examples=300, derandomize=True, deadline=None, database=None)
SOUND = [each.encode() if isinstance(each, str) else each for each in SAVED_AS.values()]


@st.composite
def spoiled_files(draw):
    content = draw(st.sampled_from(SOUND))
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(content)))
        patch = draw(st.binary(max_size=4) | st.text('"\n,;{}[]\\:-.09eE', max_size=4).map(str.encode))
        content = content[:start] + patch + content[start + draw(st.integers(0, 4)) :]
    return content


@QUICK
@given(st.binary() | spoiled_files())
def test_any_bytes_give_records_or_a_read_error(content):
    reading = Reading(stream="calls", timezone="Europe/London", region="GB")
    try:
        tables = load(content, "file", MASKING)
    except ReadError:
        return
    for table in tables:
        guess(table, reading)
        try:
            parsed = parse(table, reading, RECEIVED)
        except ReadError:
            continue
        assert len(parsed.records) + len(parsed.rejects) + parsed.skipped == len(table.rows)
        assert "\\x00" not in str(parsed.records.to_pydict())


@QUICK
@given(st.lists(st.text('ab ,"\n', max_size=6), min_size=1, max_size=4), st.sampled_from([1, 70]))
def test_what_a_csv_writer_wrote_is_read_back(notes, repeats):
    rows = [["a", "1", note] for note in notes] * repeats
    found = cells(raw(as_csv([["account", "time", "note"], *rows])))
    assert [row["note"].strip() for row in found] == [note.strip() for _, _, note in rows]
