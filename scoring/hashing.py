"""Stable 64-bit hashes of columns. Stored keys are made of these, so they must never change."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from scoring.columns import Column, byte_runs, to_array
from scoring.compiled import kernel, kernel_step

WORD = 8


@kernel
def scramble(value: np.uint64) -> np.uint64:
    """The SplitMix64 finaliser."""
    value = (value ^ (value >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return value ^ (value >> np.uint64(31))


@kernel
def signed(value: np.uint64) -> int:
    """Numba's `int` leaves it unsigned, and adds that to a signed number as floats."""
    return np.int64(value)  # type: ignore[return-value]


@kernel
def _mix_words(hashes: np.ndarray, words: np.ndarray) -> None:
    for row in range(len(hashes)):
        hashes[row] = scramble(scramble(hashes[row] + np.uint64(1)) ^ words[row])


@kernel_step
def _word(data: np.ndarray, start: int, size: int) -> np.uint64:
    word = np.uint64(0)
    for at in range(size):
        word = word << np.uint64(8) | np.uint64(data[np.uint64(start) + np.uint64(at)])
    return word


@kernel
def _mix_bytes(hashes: np.ndarray, data: np.ndarray, starts: np.ndarray) -> None:
    for row in range(len(hashes)):
        start, end = starts[row], starts[row + 1]
        state = scramble(hashes[row] + np.uint64(end - start + 1))
        for at in range(start, end - WORD + 1, WORD):
            state = scramble(state ^ _word(data, at, WORD))
        last = _word(data, end - WORD, WORD) if end - start >= WORD else _word(data, start, end - start)
        hashes[row] = scramble(state + last)


def hash_rows(columns: Iterable[Column | np.ndarray], start: np.ndarray) -> np.ndarray:
    """Mixes the columns into a copy of `start`. Null and empty text hash alike."""
    hashes = start.astype(np.uint64)
    for column in columns:
        if isinstance(column, np.ndarray):
            _mix_words(hashes, column.astype(np.uint64))
        elif column.null_count == len(column) and pa.types.is_string(column.type):
            _mix_bytes(hashes, np.empty(0, np.uint8), np.zeros(len(column) + 1, np.int64))
        elif pa.types.is_string(column.type) or pa.types.is_large_string(column.type):
            _mix_bytes(hashes, *byte_runs(column))
        else:
            numbers = column.cast(pa.int64()) if pa.types.is_boolean(column.type) else column
            _mix_words(hashes, to_array(numbers, missing=-1).view(np.uint64))
    return hashes.view(np.int64)


def hash_column(column: Column) -> np.ndarray:
    return hash_rows([column], np.zeros(len(column), np.int64))


def chances(keys: np.ndarray, purpose: int) -> np.ndarray:
    """Uniform numbers that depend on the keys alone, so that a draw is repeatable."""
    return (hash_rows([np.full(len(keys), purpose)], keys) >> 11 & 2**53 - 1) / 2**53
