"""How records are read: the settings of a command, request or source, over those of the install. No database."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path

import pyarrow as pa
from django.conf import settings
from django.utils.crypto import salted_hmac

from scoring import read
from scoring.accounts import with_account_details
from scoring.read.raw_file import RawFile
from scoring.reading import Lookups, Masking, Parsed, RawTable, ReadError, Reading


class _MaskingKey:
    """Derived when a value is first masked, so that reading a file without secrets creates no secret key."""

    def __bytes__(self) -> bytes:
        return self._key

    @cached_property
    def _key(self) -> bytes:
        return salted_hmac("fraudui.masking", b"", algorithm="sha256").digest()


@dataclass(frozen=True)
class Intake:
    reading: Reading
    drop: tuple[str, ...] = ()
    mask: tuple[str, ...] = ()
    encoding: str | None = None
    rates: pa.Table | None = None
    rates_are_saved: bool = False
    """Whether a source holds the rate deck, so that an import need not."""
    details_of: Callable[[str, pa.Array], pa.Table] | None = None
    """Given a namespace and accounts, their rows of the accounts file."""

    @property
    def masking(self) -> Masking:
        return Masking(_MaskingKey(), self.drop, self.mask)

    def load(self, data: bytes, name: str) -> list[RawTable]:
        return read.load(data, name, self.masking, self.encoding)

    def load_path(self, path: Path) -> list[RawTable]:
        return read.load_path(path, self.masking, self.encoding)

    def open_path(self, path: Path) -> Iterator[RawFile]:
        return read.open_path(path, self.masking, self.encoding)

    @property
    def with_defaults(self) -> Reading:
        return replace(
            self.reading,
            timezone=self.reading.timezone or settings.DEFAULT_TIMEZONE,
            region=self.reading.region or settings.DEFAULT_REGION,
        )

    def parse(self, raw: RawTable, received: datetime) -> Parsed:
        return self.with_details(self.parse_without_details(raw, received))

    def parse_without_details(self, raw: RawTable, received: datetime) -> Parsed:
        """Any thread may call it."""
        return read.parse(raw, self.with_defaults, received, Lookups(self.rates, tuple(settings.GEOIP_FILES)))

    def with_details(self, parsed: Parsed) -> Parsed:
        if self.details_of is None:
            return parsed
        details = self.details_of(self.reading.namespace, parsed.records["account"].unique())
        return replace(parsed, records=with_account_details(parsed.records, details))

    def parse_all(self, raws: list[RawTable], received: datetime) -> list[tuple[RawTable, Parsed]]:
        files = []
        for raw in raws:
            with naming(raw.name if len(raws) > 1 else ""):
                files.append((raw, self.parse(raw, received)))
        return files

    def read_paths(self, paths: list[Path], received: datetime) -> list[tuple[RawTable, Parsed]]:
        """Reads every file before any is used, so that one bad file stops all of them."""
        files = []
        for path in paths:
            with naming(path.name):
                files += self.parse_all(self.load_path(path), received)
        return files


@contextmanager
def naming(name: str) -> Iterator[None]:
    try:
        yield
    except ReadError as error:
        raise type(error)(str(error) if name in str(error) else f"{name}: {error}") from None
