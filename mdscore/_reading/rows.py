"""Rows of a file, parsed as they are read so that a large one is never held as strings."""

import re
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from .._arrays import Floats
from .._errors import InputError
from .._limits import TABLE
from .cells import Grid
from .numbers import decimal_mark, parse

TOP = 30  # the table starts within this many rows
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

    def is_name(self, column: int) -> bool:
        """Whether the cell can only be a label, as "Rome" and "007" can."""
        return column in self.texts or bool(_PADDED.fullmatch(self.cells[column]))


def read_rows(grid: Grid, decimal: str | None) -> list[Row]:
    """The rows that are not blank, without the blank columns to the left of them all."""
    sample = [cells for cells in islice(grid.rows(), 200) if any(map(str.strip, cells))]
    mark = decimal or decimal_mark((cell for cells in sample for cell in cells[1:200]), grid.separator)
    indents = [_blanks(cells) for cells in sample]
    # A title may stand to the left of the table.
    margin = min(
        (i for i, cells in zip(indents, sample, strict=True) if any(map(str.strip, cells[i + 1 :]))), default=0
    )
    margin = min(
        [margin, *(i for i, cells in zip(indents, sample, strict=True) if parse(cells[i].strip(), mark) is not None)]
    )
    rows: list[Row] = []
    for cells in grid.rows():
        while cells and not cells[-1].strip():
            cells = cells[: len(cells) - _blanks(cells[::-1])]
        if cells:
            TABLE.check(len(cells) - margin - 1)
            rows.append(_row(cells[min(margin, _blanks(cells)) :], mark, keep=len(rows) < TOP))
        if len(rows) > TABLE.objects + 2 * TOP:
            TABLE.check(len(rows))
    if not rows:
        raise InputError("The file is empty.")
    return rows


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
