"""What a reader is told, and what it gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, SupportsBytes

import pyarrow as pa

from scoring.streams import Stream


class ReadError(Exception):
    """The whole input is unusable. The message is for the user: it names the cause and the way out."""


class TooLarge(ReadError):
    """The input is past a stated limit."""


@dataclass(frozen=True)
class Reading:
    """How to understand a source's records. Every value fits in JSON, so that an import can keep it."""

    stream: str | None = None
    format: str | None = None
    mapping: Mapping[str, str] = field(default_factory=dict)
    """Field name to column name."""
    timezone: str | None = None
    region: str | None = None
    outside_prefix: str = ""
    currency: str | None = None
    date_order: Literal["dmy", "mdy"] | None = None
    decimal: Literal[".", ","] | None = None
    namespace: str = ""
    trunks: tuple[str, ...] = ()


@dataclass(frozen=True)
class Masking:
    """What must never be written anywhere. Full card numbers are always masked."""

    key: bytes | SupportsBytes
    """Asked for only when there is something to mask."""
    drop: tuple[str, ...] = ()
    mask: tuple[str, ...] = ()


@dataclass(frozen=True)
class Lookups:
    """The operator's own reference data."""

    rates: pa.Table | None = None
    """Columns `prefix` (E.164 digits, no plus) and `price` (a minute)."""
    geoip_files: tuple[str, ...] = ()


LINE = "__line__"
DAMAGE = "__damage__"


@dataclass(frozen=True)
class RawTable:
    """A file's records as its source wrote them, masked. It is stored, and can be parsed again under any Reading."""

    name: str
    rows: pa.Table
    """Text columns, then LINE (int64: the row's place in the file) and DAMAGE (text: why it is unreadable, or null)."""


@dataclass(frozen=True)
class Parsed:
    stream: Stream
    format: str
    mapping: Mapping[str, str]
    """The column that each field was read from, where it is a plain copy."""
    records: pa.Table
    """The stream's schema, then `row` (int64: index into the raw table). In the file's order."""
    rejects: pa.Table
    """`row` and `line` (int64) and `cause` (text) of each record that was set aside."""
    skipped: int = 0
    """Sound rows that are not events of the stream, such as a token refresh in a login log."""
    sees_calls_in_progress: bool = False
    warnings: tuple[str, ...] = ()
