"""CSV and its kin.

A CSV parser that meets a stray quote swallows the rows after it, and none reports true line numbers. So lines are
sorted first: those that are plainly one whole row go to Arrow together, and the few others are read one by one.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import chain, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from scoring.read import limits
from scoring.read.containers import rows
from scoring.read.containers.header import ROWS_SEARCHED, Header, find_header, tidy
from scoring.read.containers.text import filled_lines, join_lines, lines_at, split_lines
from scoring.read.names import KNOWN_NAMES, key
from scoring.reading import LINE
from scoring.texts import contains

_SEPARATORS = ",;\t|"
_MOST_LINES_IN_A_ROW = 200
_FEWEST_LINES_FOR_ARROW = 64
_WIDEST_ROW_FOR_ARROW = 500
_MOST_WIDTHS_FOR_ARROW = 8

# The module's own limit is below ours, and it has no setting for one reader alone.
csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_BYTES))


def read(text: bytes, familiar: Set[str] = KNOWN_NAMES) -> pa.Table:
    """`familiar` column names mark the header."""
    (table,) = read_pieces([text], familiar)
    return table


def read_pieces(pieces: Iterable[bytes], familiar: Set[str] = KNOWN_NAMES) -> Iterator[pa.Table]:
    """The last lines of each piece wait for the next one, since a row that starts among them may run on."""
    header, separator = None, ""
    waiting, lines_before = b"", 0
    for piece, following in pairwise(chain(pieces, [None])):
        lines = split_lines(waiting + (piece or b""), lines_before)
        done = max(len(lines) - 1 - _MOST_LINES_IN_A_ROW, 0) if following is not None else len(lines)
        filled = filled_lines(lines[:done])
        if len(filled) or following is None:
            separator = separator or _find_separator(lines.take(filled[:ROWS_SEARCHED]).to_pylist(), familiar)
            sheet = _Sheet(lines, separator)
            if header is None:
                opening = list(sheet.split(filled[:ROWS_SEARCHED], width=None))
                header = find_header([cells or [] for _, cells in opening], familiar)
                preamble = [index for place in header.preamble for index in opening[place][0]]
                filled = filled[~np.isin(filled, preamble)]
            table, reached = _read_rows(sheet, filled, header)
            yield rows.shifted(table, LINE, lines_before)
            done = max(done, reached)
        waiting, lines_before = join_lines(lines[done:]).to_pybytes(), lines_before + done


def _read_rows(sheet: "_Sheet", indices: np.ndarray, header: Header) -> tuple[pa.Table, int]:
    """The rows that start on these lines, and the line after the last that one of them ran on to."""
    parts, rest = sheet.read_plain_lines(indices, header)
    sound, numbers, damaged, reached = [], [], [], 0
    for span, cells in sheet.split(rest, header.width):
        reached = span.stop
        is_cut_short = span.stop == len(sheet.lines) and len(cells or ()) < header.width
        if cause := _damage(cells, header, is_cut_short):
            damaged.append(rows.Damaged(span.start + 1, sheet.line(span.start), cause))
        elif cells:
            sound.append(cells)
            numbers.append(span.start + 1)
    width = header.width if header.cells else max(map(len, sound), default=0)
    limits.check_shape(len(sound), width)
    columns = {
        name: pa.array([cells[place] if place < len(cells) else None for cells in sound], pa.string())
        for place, name in enumerate(header.column_names(width))
    }
    return tidy(rows.join([*parts, rows.build(columns, numbers)], damaged), header), reached


def _find_separator(first_lines: Sequence[str], familiar: Set[str]) -> str:
    """The one that gives most lines the same number of cells, unless Excel's `sep=` line names it."""
    if first_lines and (declared := re.match(r'"?sep=([,;\t|])', first_lines[0])):
        return declared[1]
    if _is_one_column(first_lines, familiar):
        return ","
    unquoted = [re.sub(r'"[^"]*"', "", line) for line in first_lines]

    def agreement(separator: str) -> tuple[int, int]:
        counts = Counter(line.count(separator) for line in unquoted)
        return max(((lines, count) for count, lines in counts.items() if count), default=(0, 0))

    return max(_SEPARATORS, key=agreement)


def _is_one_column(first_lines: Sequence[str], familiar: Set[str]) -> bool:
    """Its values may all hold a separator, as `auth0|123` does."""
    cells = (re.split(f"[{_SEPARATORS}]", line) for line in first_lines)
    if len(first := next(cells, [])) != 1 or key(first[0][:200]) not in familiar:
        return False
    return all(sum(key(cell[:200]) in familiar for cell in row) < 2 for row in cells)


def _damage(cells: Sequence[str] | None, header: Header, is_cut_short: bool) -> str | None:
    if cells is None:
        return "the row has a stray or unclosed quote"
    if not "".join(cells).strip():
        return None
    if header.cells is None:
        return "the file ends in the middle of this row" if is_cut_short else None
    if len(cells) < header.named_width or "".join(cells[header.width :]).strip():
        return f"the row has {len(cells)} cells where the header has {header.width}"
    return None


class _Sheet:
    def __init__(self, lines: pa.Array, separator: str) -> None:
        self.lines = lines
        self.separator = separator

    def line(self, index: int) -> str:
        return self.lines[index].as_py()

    def read_plain_lines(self, indices: np.ndarray, header: Header) -> tuple[list[pa.Table], np.ndarray]:
        """Gives the lines that are each one well-formed row as tables, and the indices of the others."""
        parts: list[pa.Table] = []
        width = header.width
        for _ in range(1 if header.cells else _MOST_WIDTHS_FOR_ARROW):
            if len(indices) < _FEWEST_LINES_FOR_ARROW or not 1 < width <= _WIDEST_ROW_FOR_ARROW:
                break
            lines = lines_at(self.lines, indices)
            cell = f'(?:"(?:[^"]|"")*"|[^"{self.separator}]*)'
            plain = contains(lines, f"^{cell}(?:[{self.separator}]{cell}){{{width - 1}}}$")
            if not plain.all():
                # One of FreeSWITCH's templates has a space before a quote on every line, which Arrow cannot read.
                spaced = ~plain & contains(lines, f'^"[^"]*"(?:[{self.separator}] ?"[^"]*"){{{width - 1}}}$')
                if spaced.any():
                    closed_up = pc.replace_substring(lines, f'"{self.separator} "', f'"{self.separator}"')
                    lines, plain = pc.if_else(spaced, closed_up, lines), plain | spaced
            if plain.any():
                chosen = lines_at(lines, np.flatnonzero(plain))
                parts.append(self._read_with_arrow(chosen, indices[plain], header.column_names(width)))
            indices = indices[~plain]
            # With no header, a change of the switch's settings changes the width in the middle of the file.
            width = len(self._cells(self.line(indices[len(indices) // 2])) or ()) if len(indices) else 0
            if width < header.width / 2:
                break
        return parts, indices

    def _read_with_arrow(self, lines: pa.Array, indices: np.ndarray, headers: list[str]) -> pa.Table:
        text = join_lines(lines)
        block_size = min(len(text) + 1, 4 * limits.ROW_BYTES)
        table = pyarrow.csv.read_csv(
            pa.BufferReader(text),
            pyarrow.csv.ReadOptions(column_names=headers, block_size=block_size, use_threads=False),
            pyarrow.csv.ParseOptions(delimiter=self.separator),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(headers, pa.string()), check_utf8=False),
        )
        return rows.build(dict(zip(headers, table.columns, strict=True)), indices + 1)

    def split(self, indices: np.ndarray, width: int | None) -> Iterator[tuple[range, list[str] | None]]:
        """Each row's lines and its cells, which are None where the quotes make no sense."""
        done = 0
        for index, line in zip(indices.tolist(), self.lines.take(indices).to_pylist(), strict=True):
            if index < done:
                continue
            done, cells = index + 1, self._cells(line)
            if cells is None:
                done, cells = self._run_on(index, width) or (done, self._unescaped_cells(line, width))
            yield range(index, done), cells

    def _cells(self, text: str) -> list[str] | None:
        try:
            return next(csv.reader([text], delimiter=self.separator, skipinitialspace=True, strict=True))
        except csv.Error:
            return None

    def _run_on(self, first: int, width: int | None) -> tuple[int, list[str]] | None:
        """A row with line breaks inside its quotes. It may not take in a line that is a whole row by itself."""
        text = self.line(first)
        for index in range(first + 1, min(first + _MOST_LINES_IN_A_ROW, len(self.lines))):
            if len(text) > limits.ROW_BYTES or self._cells(text + '"') is None:
                break
            line = self.line(index)
            alone = self._cells(line) or []
            if len(alone) >= (width or text.count(self.separator) + 2) and line.count('"') % 2 == 0:
                break
            text += "\n" + line
            if (cells := self._cells(text)) is not None:
                return (index + 1, cells) if width in (None, len(cells)) else None
        return None

    def _unescaped_cells(self, line: str, width: int | None) -> list[str] | None:
        """FreeSWITCH quotes every cell, and leaves the quotes inside a value as they are."""
        line = line.strip()
        cells = re.split(f'" *[{self.separator}] *"', line[1:-1])
        return cells if line[:1] == line[-1:] == '"' and len(cells) > 1 and width in (None, len(cells)) else None
