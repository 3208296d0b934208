"""A raw table's columns by name, and the operations on text that every format needs."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.columns import whole
from scoring.texts import matches, only, trimmed, without

SAMPLE = 50
"""How many rows a format looks at to recognise a file."""
NO_VALUE = ("", "NULL", "\\N")


class Cells:
    """Names ignore case and punctuation, so `start_time` and `StartTime` are one column. A blank cell is null."""

    def __init__(self, table: pa.Table, wrapper: str = "") -> None:
        """`wrapper` is a JSON key under which some exports nest the record."""
        self.table = table
        self.cleaned: dict[int, pa.Array] = {}
        self.places: dict[str, list[int]] = {}
        for place, name in enumerate(table.column_names):
            self.places.setdefault(_plain(name.removeprefix(f"{wrapper}.")), []).append(place)

    def __len__(self) -> int:
        return len(self.table)

    def __call__(self, *names: str) -> pa.Array:
        """For each row, the first of these columns that it has a value in."""
        places = [place for name in names for place in self.places.get(_plain(name), ())]
        for place in set(places) - self.cleaned.keys():
            self.cleaned[place] = filled(whole(self.table.column(place)))
        return reduce(pc.coalesce, (self.cleaned[place] for place in places)) if places else nothing(len(self))

    def has(self, *names: str) -> bool:
        return all(_plain(name) in self.places for name in names)

    def pick(self, sources: Mapping[str, Sequence[str]]) -> dict[str, pa.Array]:
        """Fields that are plain copies, each with the columns that it may be in."""
        return {field: self(*names) for field, names in sources.items()}


def first_names(sources: Mapping[str, Sequence[str]]) -> dict[str, str]:
    return {field: names[0] for field, names in sources.items()}


def by_position(table: pa.Table, names: Sequence[str]) -> pa.Table:
    """Names the columns of a file that has no header."""
    columns = dict(zip(table.column_names, table.columns, strict=True))
    return pa.table({name: columns.get(str(place), nothing(len(table))) for place, name in enumerate(names, 1)})


def mostly(condition: pa.Array) -> bool:
    return condition.true_count * 2 >= len(condition) > 0


def nothing(length: int) -> pa.Array:
    return pa.nulls(length, pa.string())


def filled(column: pa.Array) -> pa.Array:
    return without(trimmed(column), NO_VALUE)


def unless(column: pa.Array, *placeholders: str) -> pa.Array:
    return without(column, placeholders)


def among(column: pa.Array, values: Iterable[str]) -> pa.Array:
    return pc.is_in(column, pa.array(list(values), pa.string()))


def same(one: pa.Array, other: pa.Array) -> pa.Array:
    return pc.equal(one, other).fill_null(False)


def every(*conditions: pa.Array) -> pa.Array:
    return reduce(pc.and_, conditions)


def some(*conditions: pa.Array) -> pa.Array:
    return reduce(pc.or_, conditions)


def joined(separator: str, *parts: pa.Array | str) -> pa.Array:
    """Null where any part is."""
    return pc.binary_join_element_wise(*parts, separator)


def found(column: pa.Array, pattern: str) -> pa.Array:
    """What the pattern's one group, named `it`, first matches."""
    return filled(pc.struct_field(pc.extract_regex(column, pattern), "it"))


def looked_up(column: pa.Array, meanings: Mapping[str, str]) -> pa.Array:
    return pa.array([*meanings.values()]).take(pc.index_in(column, pa.array([*meanings])))


def numbers(column: pa.Array) -> np.ndarray:
    """NaN where the text is no plain number."""
    plain = only(matches(column, r"\d{1,18}(?:\.\d+)?"), column)
    return plain.cast(pa.float64()).to_numpy(zero_copy_only=False)


def as_text(values: np.ndarray) -> pa.Array:
    return pa.array(values, from_pandas=True).cast(pa.string())


@lru_cache(maxsize=10_000)
def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())
