"""The interface of a source format."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import pyarrow as pa

from scoring.reading import Reading
from scoring.streams import Stream


@dataclass(frozen=True)
class Translation:
    """A format's view of a raw table. Every array has one value for each raw row."""

    columns: Mapping[str, pa.Array]
    """By field name. Text is parsed as any table's would be; an array of the field's own type is taken as it is."""
    skip: pa.Array | None = None
    """True for sound rows that are not events of the stream."""
    causes: pa.Array | None = None
    """Why a row must be set aside, or null."""
    timezone: str | None = None
    """The zone of times that carry none, where the format or the file itself settles it."""
    origins: Mapping[str, str] = field(default_factory=dict)
    """The source's name for a field's column, for messages."""
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Format:
    """Both functions get the raw text columns. Nested JSON keys are joined by dots, arrays stay JSON text, and a
    file with no header row has columns "1", "2" and so on. An empty cell is "", and one that a row lacks is null."""

    name: str
    title: str
    stream: Stream
    recognises: Callable[[pa.Table], bool]
    translate: Callable[[pa.Table, Reading], Translation]
    sees_calls_in_progress: bool = False
