"""Rows of a file, parsed as they are read so that a large one is never held as strings."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np

from .._base.arrays import Floats
from .._base.errors import InputError
from .._base.limits import TABLE
from .._base.parallel import in_turn
from .bulk import runs_of_numbers
from .cells import Grid, Line, Tail, all_cells, as_label, is_filled, leading_blanks
from .numbers import NUMBER, PADDED, could_be_thousands, decimal_mark, parse

TOP = 30  # the table starts within this many rows
_CELLS_PER_BATCH = 200_000


@dataclass(frozen=True)
class Row:
    """Cells up to the last one that is filled."""

    values: Floats  # NaN where blank, missing or text
    texts: dict[int, str]  # the cells that are neither numbers nor missing
    cells: list[str]  # as labels: all of them in a row that may be a header, else only the first two
    indent: int  # blank cells at the start
    gap: int  # blank cells after the first

    def __len__(self) -> int:
        return len(self.values)

    def blanks_after(self, label_columns: int) -> int:
        return self.gap if label_columns else self.indent

    def cut(self, length: int) -> "Row":
        texts = {column: text for column, text in self.texts.items() if column < length}
        return replace(self, values=self.values[:length], texts=texts)

    def extended(self, values: Floats, tail: Tail) -> "Row":
        indent = self.indent + (tail.blanks() if self.indent == len(self) else 0)
        gap = self.gap + (tail.blanks() if self.gap == len(self) - 1 else 0)
        return Row(np.concatenate([self.values, values]), self.texts, self.cells, indent, gap)

    def is_name(self, column: int) -> bool:
        """Whether the cell can only be a label, as "Rome" and "007" can."""
        return column in self.texts or bool(PADDED.fullmatch(self.cells[column]))


def read_rows(grid: Grid) -> list[Row]:
    """The rows that are not blank, without the blank columns to the left of them all."""
    margin = _margin(grid)
    mark = grid.mark or decimal_mark(_cells_with_values(grid, margin), grid.separator)
    lines = filter(is_filled, grid.lines(margin + 2))
    rows = [_whole_row(line, margin, mark, keep=True) for line in islice(lines, TOP)]
    if not rows:
        raise InputError("The file is empty.")
    TABLE.check(max(map(len, rows)) - 1)
    size = max(1, min(100, _CELLS_PER_BATCH // max(map(len, rows))))
    batches = iter(lambda: list(islice(lines, size)), [])
    for batch in in_turn(lambda batch: _later_rows(batch, margin, mark), batches):
        rows += batch
        TABLE.check(max(len(rows) - 2 * TOP, *(len(row) - 1 for row in batch)))
    return rows


def _margin(grid: Grid) -> int:
    """The blank columns to the left of the table. A title may stand in them."""
    indents = []
    for cells, tail in islice(filter(is_filled, grid.lines(1)), 200):
        if tail and not any(map(str.strip, cells)):
            indents.append(len(cells) + tail.blanks())
            continue
        indent = leading_blanks(cells)
        is_lone_text = not (tail or any(map(str.strip, cells[indent + 1 :])) or NUMBER.fullmatch(cells[indent].strip()))
        if not is_lone_text:
            indents.append(indent)
    return min(indents, default=0)


def _cells_with_values(grid: Grid, margin: int) -> Iterator[str]:
    """The cells that may tell the decimal mark: those of the first lines, and of every later line with a mark."""
    lines = filter(is_filled, grid.lines(margin + 1))
    top = list(islice(lines, TOP))
    marks = {".", ","} - {grid.separator}
    marked = (line for line in islice(lines, TABLE.objects) if any(mark in _text(line, margin) for mark in marks))
    # Labels such as 1990 and 2.1 say nothing about the values.
    side = ["".join(cells[margin : margin + 1]).strip() for cells, _ in top]
    has_header, has_mark = False, False
    for place, line in enumerate(chain(top, marked)):
        cells = all_cells(line)[margin + 1 :]
        if place < TOP and not has_header and _is_header(side[place], cells, side[place + 1 :]):
            has_header = True
            continue
        has_mark = has_mark or any(mark in _text(line, margin) for mark in marks)
        yield from cells
    if not has_header:
        yield from (cell for cell in side if cell.isdecimal() or not has_mark)


def _text(line: Line, margin: int) -> str:
    cells, tail = line
    return "".join(cells[margin + 1 :]) + (tail.text if tail else "")


def _is_header(corner: str, cells: list[str], side: list[str]) -> bool:
    repeats_side = len(cells) > 1 and len(side) > 1 and cells[1].strip() in side[:2]
    # With a blank diagonal, the first row of values repeats the side too.
    return repeats_side and not NUMBER.fullmatch(corner) and not any(map(could_be_thousands, cells))


def _later_rows(lines: list[Line], margin: int, mark: str) -> list[Row]:
    tails = [tail for _, tail in lines if tail]
    runs = runs_of_numbers([tail.text for tail in tails], tails[0].sep, mark) if tails else None
    if runs is None:
        return [_whole_row(line, margin, mark, keep=False) for line in lines]
    rests = iter(runs)
    return [
        _row(cells[min(margin, leading_blanks(cells)) :], mark, keep=False).extended(next(rests), tail)
        if tail
        else _whole_row((cells, tail), margin, mark, keep=False)
        for cells, tail in lines
    ]


def _whole_row(line: Line, margin: int, mark: str, keep: bool) -> Row:
    cells = all_cells(line)
    return _row(cells[min(margin, leading_blanks(cells)) : len(cells) - leading_blanks(cells[::-1])], mark, keep)


def _row(cells: list[str], mark: str, keep: bool) -> Row:
    values, texts = np.empty(len(cells)), {}
    rest = _floats(cells[1:]) if mark == "." else None
    if rest is not None:
        values[1:] = rest
    for column, cell in enumerate(map(str.strip, cells if rest is None else cells[:1])):
        value = parse(cell, mark)
        values[column] = np.nan if value is None else value
        if value is None:
            texts[column] = cell
    labels = list(map(str.strip, cells if keep else cells[:2]))
    for column in texts:
        if column < len(labels):
            labels[column] = as_label(labels[column])
    return Row(values, texts, labels, leading_blanks(cells), leading_blanks(cells[1:]))


def _floats(cells: list[str]) -> Floats | None:
    """The quick way through cells that are all plain numbers."""
    if "_" in "".join(cells):  # Python takes 1_0 for 10
        return None
    try:
        return np.fromiter(map(float, cells), float, len(cells))
    except ValueError:
        return None
