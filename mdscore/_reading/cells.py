"""From text to rows of cells: the separator, quotes, and long lines that are left whole."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from .._base.errors import InputError
from .._base.limits import TABLE
from .bulk import WHITESPACE, cell_count
from .numbers import NUMBER
from .source import File

SEPARATORS = "\t;,|"
_LONG_LINE = 500  # characters
_SPACES = " \t\r\n\xa0"
_FORMULA_GUARD = re.compile(r"'(\s*[=+\-@]|[\t\r])")


@dataclass(frozen=True)
class Tail:
    """The rest of a long line, left unsplit. It holds no quote, and its last cell is filled."""

    text: str
    sep: str

    def cells(self) -> list[str]:
        TABLE.check(cell_count(self.text, self.sep))
        return self.text.split(None if self.sep == WHITESPACE else self.sep)

    def blanks(self) -> int:
        """How many blank cells it starts with."""
        return self.text.count(self.sep, 0, len(self.text) - len(self.text.lstrip(self.sep + _SPACES)))


Line = tuple[list[str], Tail | None]


@dataclass(frozen=True)
class Grid:
    """Lines of cells, which can be gone through more than once."""

    lines: Callable[[int], Iterator[Line]]  # takes the least number of cells to split off each line
    separator: str | None = None  # None for a sheet
    mark: str | None = None  # the decimal mark, if it is known
    utf8: bytes | None = None  # the text, if it has one record for each of the lines

    def rows(self, most: int | None = None) -> Iterator[list[str]]:
        """Each line's cells, or the first so many, without spaces around them and blank ones at the end."""
        for line in self.lines(most or 1):
            cells = [cell.strip() for cell in (line[0][:most] if most else all_cells(line))]
            yield cells[: len(cells) - leading_blanks(cells[::-1])]


def text_grid(file: File, sep: str | None, mark: str | None, choose: Callable[[list[str]], str]) -> Grid:
    """The text cut at `sep`, else at the separator that it declares, else at the one chosen for its first lines."""
    if declared := re.match(rb'"?sep=([ -~\t])"?[ \t,;]*(\r\n?|\n)', file.utf8):  # Excel's own hint
        file, sep = File(file.utf8[declared.end() :], encoding="utf-8"), sep or declared[1].decode()
    filled = (text[: _LONG_LINE - 1] for text in file.lines() if not text.isspace())
    separator = sep or choose(list(islice(filled, 40)))
    return Grid(lambda head: split(file.lines(), separator, head), separator, mark, file.utf8)


def separator_of_numbers(sample: list[str]) -> str:
    """The separator that sets the most numbers apart, and leaves the fewest together."""
    cut = {sep: _first_cells(sample, sep) for sep in SEPARATORS + WHITESPACE}
    merged = {sep: [sum(map(_is_several_numbers, row[1:])) for row in rows] for sep, rows in cut.items()}
    scores = {sep: number_count(rows) - 2 * sum(merged[sep]) for sep, rows in cut.items()}
    best = max(SEPARATORS, key=scores.__getitem__)
    makes_columns = {sep: sum(len(row) > 2 for row in cut[sep]) > len(sample) / 2 for sep in cut}
    if scores[best] <= 0:
        return WHITESPACE if scores[WHITESPACE] > 0 else max(SEPARATORS, key=lambda sep: len(cut[sep]))
    if makes_columns[best] and not any(merged[best]):
        return best
    # Spaces also occur inside labels such as "Site 1", so they must make columns, or win clearly.
    needed = scores[best] if best == "," and makes_columns[WHITESPACE] else 2 * scores[best] + 2
    return WHITESPACE if scores[WHITESPACE] >= needed else best


def _first_cells(sample: list[str], sep: str) -> list[list[str]]:
    """The first few cells of the lines that this separator cuts."""
    if sep != WHITESPACE and sep not in "".join(sample):
        return []
    return [cells[:12] for cells, _ in split(sample, sep, 12) if len(cells) > 1]


def separator_of_columns(sample: list[str]) -> str:
    """The separator that cuts the most lines into the same number of cells."""

    def agreement(sep: str) -> int:
        widths = Counter(len(cells) for cells, _ in split(sample, sep, _LONG_LINE) if len(cells) > 1)
        return max(widths.values(), default=0)

    best = max(SEPARATORS, key=agreement)
    only_spaces_agree = agreement(WHITESPACE) >= len(sample) - 1 > 2 * agreement(best)  # R's header is one short
    return WHITESPACE if only_spaces_agree else best


def _is_several_numbers(cell: str) -> bool:
    words = cell.replace(";", " ").split()
    return len(words) > 1 and all(map(NUMBER.fullmatch, words[:3])) and not NUMBER.fullmatch(cell.strip())


def number_count(rows: Iterable[list[str]]) -> int:
    return sum(bool(NUMBER.fullmatch(cell.strip())) for row in islice(rows, 40) for cell in row[:200])


def split(texts: Iterable[str], sep: str, head: int) -> Iterator[Line]:
    """Each line's cells. Of a long line at least `head` are split off, and the rest is its tail."""
    tail = None

    def heads() -> Iterator[str]:
        nonlocal tail
        for text in texts:
            text, tail = _cut(text.replace("\t", " ").strip() if sep == WHITESPACE else text, sep, head)
            yield text

    try:
        for cells in csv.reader(heads(), delimiter=sep, skipinitialspace=True):
            yield cells, tail
    except (csv.Error, TypeError) as error:
        raise InputError(
            f"The file cannot be split at {sep!r}: {error}. Look for a stray quote, or give sep=."
        ) from error


def _cut(text: str, sep: str, head: int) -> tuple[str, Tail | None]:
    """A long line cut in two, `head` cells after its last quote."""
    if len(text) < _LONG_LINE:
        return text, None
    after_quotes = text.rfind('"') + 1
    if text.count('"', 0, after_quotes) % 2:  # a quoted cell runs on into the next line
        return text, None
    cell = r"[^ ]* +" if sep == WHITESPACE else f"[^{re.escape(sep)}]*{re.escape(sep)}"
    found = re.compile(f"(?:{cell}){{{head + 1}}}").match(text, after_quotes)
    rest = text[found.end() :].rstrip(sep + _SPACES) if found else ""
    return (text[: found.end() - 1].rstrip(" "), Tail(rest, sep)) if found and rest else (text, None)


def all_cells(line: Line) -> list[str]:
    cells, tail = line
    return cells + tail.cells() if tail else cells


def is_filled(line: Line) -> bool:
    cells, tail = line
    return tail is not None or any(map(str.strip, cells))


def leading_blanks(cells: list[str]) -> int:
    return next((i for i, cell in enumerate(cells) if cell.strip()), len(cells))


def as_label(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running a label such as -20C as a formula."""
    label = cell.strip()
    return label[1:] if _FORMULA_GUARD.match(label) else label
