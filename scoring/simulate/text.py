"""From arrays of numbers to columns of text."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


def glue(*parts: str | np.ndarray | pa.Array) -> pa.Array:
    pieces = [pa.array(part).cast(pa.string()) if isinstance(part, np.ndarray) else part for part in parts]
    return pc.binary_join_element_wise(*pieces, "")


def named(names: Sequence[str], index: np.ndarray) -> pa.Array:
    return pa.array(names, pa.string()).take(index.astype(np.int64))


def blank(column: pa.Array, missing: np.ndarray) -> pa.Array:
    return pc.if_else(pa.array(missing), pa.scalar(None, column.type), column)


def identifier(prefix: str, index: np.ndarray) -> pa.Array:
    """Eight digits, distinct for distinct indexes, that hide the order in which things were made."""
    return glue(prefix, 10_000_000 + (index.astype(np.int64) + 1) * 61_803_397 % 90_000_000)
