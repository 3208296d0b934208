"""The vendors' formats that are understood without a column mapping."""

from scoring.formats.format import Format, Translation

FORMATS: dict[str, Format] = {}

__all__ = ["FORMATS", "Format", "Translation"]
