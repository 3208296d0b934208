"""How the first rows of a file would be read. Nothing is stored."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from django.utils import timezone

from fraudui.ingest.intake import Intake
from fraudui.ingest.wording import for_a_page
from scoring import read
from scoring.formats import FORMATS
from scoring.read.containers.rows import text_columns
from scoring.read.layout import sound_rows
from scoring.read.settings import check_reading
from scoring.reading import RawTable, ReadError

ROWS_READ = 2_000
ROWS_SHOWN = 6
ALWAYS_SHOWN = ("account", "time")
COLUMN = "="
"""What a choice of a column begins with. An empty choice leaves it to the reader."""


@dataclass(frozen=True)
class FieldChoice:
    name: str
    chosen: str | None
    found: str


@dataclass(frozen=True)
class Column:
    name: str
    example: str
    is_dropped: bool
    is_masked: bool


@dataclass
class Preview:
    columns: list[str] = field(default_factory=list)
    format: str = ""
    stream: str = ""
    fields: list[FieldChoice] = field(default_factory=list)
    headers: list[str] = field(default_factory=list)
    records: list[list[Any]] = field(default_factory=list)
    rows_read: int = 0
    skipped: int = 0
    rejected: int = 0
    rejects: list[dict[str, Any]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    error: str = ""
    is_everything: bool = True

    @property
    def is_hopeless(self) -> bool:
        """Later rows can settle what the first ones leave open, such as the date order."""
        return bool(self.error) and self.is_everything


def chosen_mapping(sent: Mapping[str, Any], base: Mapping[str, str]) -> dict[str, str]:
    """The page's choices, over those of the source or the earlier reading."""
    choices = {name.removeprefix("map-"): sent[name].replace("\0", "") for name in sent if name.startswith("map-")}
    kept = {name: column for name, column in base.items() if name not in choices}
    return kept | {name: choice.removeprefix(COLUMN) for name, choice in choices.items() if choice}


def columns_of(raw: RawTable, intake: Intake) -> list[Column]:
    table = text_columns(sound_rows(raw)[:ROWS_SHOWN])
    examples = {name: next(filter(None, table[name].to_pylist()), "") for name in table.column_names}
    return [Column(name, example, name in intake.drop, name in intake.mask) for name, example in examples.items()]


def preview_of(raw: RawTable, intake: Intake, is_cut: bool = False) -> Preview:
    """`is_cut`: only the file's start was sent, so its last row is half a row."""
    sample = replace(raw, rows=raw.rows[: min(ROWS_READ, max(len(raw.rows) - is_cut, 0))])
    preview = Preview(is_everything=len(sample.rows) == len(raw.rows))
    try:
        _guess(preview, sample, intake)
        _read(preview, sample, intake)
    except ReadError as error:
        preview.error = for_a_page(str(error))
    return preview


def _guess(preview: Preview, sample: RawTable, intake: Intake) -> None:
    chosen = intake.reading.mapping
    # Whatever else is wrong, the choices made so far stay on the page.
    preview.columns = list(chosen.values())
    preview.fields = [FieldChoice(name, column, "") for name, column in chosen.items()]
    check_reading(intake.reading)
    guess = read.guess(sample, intake.reading)
    own = [name for name, each in guess.stream.fields.items() if not each.derived] if guess.stream else []
    offered = list(dict.fromkeys([*ALWAYS_SHOWN, *own, *chosen]))
    preview.fields = [
        FieldChoice(name, chosen.get(name), "" if name in chosen else guess.mapping.get(name, "")) for name in offered
    ]
    preview.columns = list(dict.fromkeys([*guess.columns, *filter(None, chosen.values())]))
    preview.format = FORMATS[guess.format].title if guess.format in FORMATS else "A table"
    preview.stream = guess.stream.name if guess.stream else ""


def _read(preview: Preview, sample: RawTable, intake: Intake) -> None:
    parsed = intake.parse(sample, timezone.now())
    records = parsed.records[:ROWS_SHOWN]
    telling = [name for name, each in parsed.stream.fields.items() if not each.derived or name == "country"]
    filled = [name for name in telling if records[name].null_count < len(records)]
    preview.headers = list(dict.fromkeys([*ALWAYS_SHOWN, *filled]))
    preview.records = [list(record.values()) for record in records.select(preview.headers).to_pylist()]
    preview.rows_read, preview.skipped, preview.rejected = len(sample.rows), parsed.skipped, len(parsed.rejects)
    rejects = parsed.rejects[:ROWS_SHOWN].to_pylist()
    preview.rejects = [reject | {"cause": for_a_page(reject["cause"])} for reject in rejects]
    preview.warnings = [for_a_page(warning) for warning in parsed.warnings]
