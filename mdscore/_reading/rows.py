"""Rows of a file, parsed as they are read so that a large one is never held as strings."""

import re
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from .._base.arrays import Floats
from .._base.errors import InputError
from .._base.limits import TABLE
from .._base.parallel import in_turn
from .cells import Grid, Line, Tail, all_cells
from .numbers import decimal_mark, parse
from .tails import tail_values

TOP = 30  # the table starts within this many rows
_CELLS_PER_BATCH = 200_000
_PADDED = re.compile(r"0\d+")


@dataclass(frozen=True)
class Row:
    """Cells up to the last one that is filled."""

    values: Floats  # NaN where blank, missing or text
    texts: dict[int, str]  # the cells that are neither numbers nor missing
    cells: list[str]  # as written: all of them near the top of the file, else only the first few
    indent: int  # blank cells at the start
    gap: int  # blank cells after the first

    def __len__(self) -> int:
        return len(self.values)

    def cut(self, length: int) -> "Row":
        texts = {column: text for column, text in self.texts.items() if column < length}
        return replace(self, values=self.values[:length], texts=texts)

    def extended(self, values: Floats, tail: Tail) -> "Row":
        indent = self.indent + (tail.blanks() if self.indent == len(self) else 0)
        gap = self.gap + (tail.blanks() if self.gap == len(self) - 1 else 0)
        return Row(np.concatenate([self.values, values]), self.texts, self.cells, indent, gap)

    def is_name(self, column: int) -> bool:
        """Whether the cell can only be a label, as "Rome" and "007" can."""
        return column in self.texts or bool(_PADDED.fullmatch(self.cells[column]))


def read_rows(grid: Grid, decimal: str | None) -> list[Row]:
    """The rows that are not blank, without the blank columns to the left of them all."""
    # The first 200 cells of the first 200 lines show the decimal mark and the margin.
    starts = (all_cells(line) if not any(line[0]) else line[0] for line in islice(grid.lines(200), 200))
    sample = [cells for cells in starts if any(map(str.strip, cells))]
    mark = decimal or decimal_mark((cell for cells in sample for cell in cells[1:200]), grid.separator)
    margin = _margin(sample, mark)
    lines = (line for line in grid.lines(margin + 2) if line[1] or any(map(str.strip, line[0])))
    rows = [_whole_row(line, margin, mark, keep=True) for line in islice(lines, TOP)]
    if not rows:
        raise InputError("The file is empty.")
    TABLE.check(max(map(len, rows)) - 1)
    size = max(1, _CELLS_PER_BATCH // max(map(len, rows)))
    batches = iter(lambda: list(islice(lines, min(size, 100))), [])
    for batch in in_turn(lambda batch: _later_rows(batch, margin, mark), batches):
        rows += batch
        TABLE.check(max(len(rows) - 2 * TOP, *(len(row) - 1 for row in batch)))
    return rows


def _later_rows(lines: list[Line], margin: int, mark: str) -> list[Row]:
    tails = [tail for _, tail in lines if tail]
    if not tails or (values := tail_values(tails, mark)) is None:
        return [_whole_row(line, margin, mark, keep=False) for line in lines]
    rests = iter(values)
    return [
        _row(cells[min(margin, _blanks(cells)) :], mark, keep=False).extended(next(rests), tail)
        if tail
        else _whole_row((cells, tail), margin, mark, keep=False)
        for cells, tail in lines
    ]


def _whole_row(line: Line, margin: int, mark: str, keep: bool) -> Row:
    cells = all_cells(line)
    return _row(cells[min(margin, _blanks(cells)) : len(cells) - _blanks(cells[::-1])], mark, keep)


def _margin(sample: list[list[str]], mark: str) -> int:
    """The blank columns to the left of the table. A title may stand in them."""
    indents = [(_blanks(cells), cells) for cells in sample]
    margin = min((i for i, cells in indents if any(map(str.strip, cells[i + 1 :]))), default=0)
    return min([margin, *(i for i, cells in indents if parse(cells[i].strip(), mark) is not None)])


def _blanks(cells: list[str]) -> int:
    return next((i for i, cell in enumerate(cells) if cell.strip()), len(cells))


def _row(cells: list[str], mark: str, keep: bool) -> Row:
    values, texts, plain = np.empty(len(cells)), {}, 1
    try:
        if mark == "," or "_" in "".join(cells[1:]):
            raise ValueError
        values[1:] = np.fromiter(map(float, cells[1:]), float, len(cells) - 1)
    except ValueError:
        plain = len(cells)
    for column, cell in enumerate(map(str.strip, cells[:plain])):
        value = parse(cell, mark)
        values[column] = np.nan if value is None else value
        if value is None:
            texts[column] = cell
    return Row(
        values, texts, [cell.strip() for cell in (cells if keep else cells[:2])], _blanks(cells), _blanks(cells[1:])
    )
