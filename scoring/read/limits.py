"""The stated limits on input. docs/files.md lists them."""

from scoring.reading import TooLarge

# Just under 2 GiB, which is all the text that one Arrow array can hold.
FILE_BYTES = 2_000_000_000
UNPACKED_BYTES = 2_000_000_000
STREAMED_BYTES = 20_000_000_000
"""Of a file that is read a piece at a time."""
ROW_BYTES = 1_000_000
COLUMNS = 2_000
CELLS = 500_000_000
JSON_DEPTH = 64
ARCHIVE_FILES = 10_000
ARCHIVE_DEPTH = 3


def check_file(size: int) -> None:
    if size > FILE_BYTES:
        raise TooLarge(f"The file has {size:,} bytes and the limit is {FILE_BYTES:,}. Split it.")


def check_unpacked(size: int) -> None:
    if size > UNPACKED_BYTES:
        raise TooLarge(f"The file unpacks to more than the limit of {UNPACKED_BYTES:,} bytes. Split it.")


def check_streamed(size: int) -> None:
    if size > STREAMED_BYTES:
        raise TooLarge(f"The file holds more than the limit of {STREAMED_BYTES:,} bytes. Split it.")


def check_row(size: int, line: int) -> None:
    if size > ROW_BYTES:
        raise TooLarge(f"Line {line} is longer than the limit of {ROW_BYTES:,} bytes. Is this a file of records?")


def check_shape(rows: int, columns: int) -> None:
    if columns > COLUMNS:
        raise TooLarge(f"The file has more than the limit of {COLUMNS:,} columns. Export fewer.")
    # A cell takes memory even when it is missing, so a few very wide rows can multiply a small file.
    if rows * columns > CELLS:
        raise TooLarge(f"The file has more than the limit of {CELLS:,} cells (rows times columns). Split it.")


def too_deep() -> TooLarge:
    return TooLarge(f"The JSON is nested deeper than the limit of {JSON_DEPTH} levels.")
