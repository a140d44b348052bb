"""Telling a list of pairs from a table by its first rows, and finding what each column holds."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice

from .._base.errors import InputError, quoted
from .bulk import cell_count
from .cells import Grid
from .errors import AmbiguityError
from .numbers import MISSING, NUMBER
from .pair_sides import VALUE_NAME, holds_numbers, label_sides, named_sides

_MOST_COLUMNS = 60
_SAMPLE = 200  # rows

SUBJECT_NAME = re.compile(r"(subject|participant|judge|rater|assessor|respondent|person|source).?(id)?", re.IGNORECASE)
_IDENTITY_NAME = re.compile(r"ani|aai|pident|(percent.?)?identity", re.IGNORECASE)


@dataclass(frozen=True)
class PairColumns:
    """Where a list of pairs starts, and what its first rows hold."""

    start: int  # lines above the first pair
    header: list[str] | None
    sample: list[list[str]]  # all of one length
    first: int
    second: int

    def name(self, column: int) -> str:
        return (self.header and self.header[column]) or f"column {column}"

    def position(self, column: str | int, argument: str) -> int:
        others = [k for k in range(len(self.sample[0])) if k not in (self.first, self.second)]
        found = [k for k in others if column in (k, self.name(k))]
        if not found:
            raise InputError(f"The file has no such column as {column!r}. {self.choice(others, argument)}")
        return found[0]

    def choice(self, columns: list[int], argument: str) -> str:
        names = quoted(map(self.name, columns), 12) if self.header else ", ".join(map(str, columns))
        return f"Choose among {names} with {argument}=" + ("." if self.header else ", which counts from 0.")

    def numeric(self) -> list[int]:
        """The columns that may hold the values. Those before the labels count only if there are none after."""
        columns = [k for k, cells in enumerate(zip(*self.sample, strict=True)) if holds_numbers(cells)]
        columns = [k for k in columns if k not in (self.first, self.second)]
        columns = [k for k in columns if not SUBJECT_NAME.fullmatch(self.name(k))]
        return [k for k in columns if k > self.second] or columns

    def value(self, chosen: str | int | None, subjects: Collection[int] = ()) -> int:
        if chosen is not None:
            return self.position(chosen, "value")
        columns = [k for k in self.numeric() if k not in subjects]
        named = [k for k in columns if VALUE_NAME.fullmatch(self.name(k))]
        if len(named or columns) == 1:
            return (named or columns)[0]
        if self._is_from_known_tool():
            return 2
        raise AmbiguityError(
            f"Several columns of this list of pairs hold numbers. {self.choice(columns, 'value')} "
            "If each is a subject's, use mdscore.read_matrices."
        )

    def holds_identities(self, column: int) -> bool:
        """Whether the file says that its values are identities, in percent or as shares."""
        return bool(_IDENTITY_NAME.fullmatch(self.name(column)))

    def _is_from_known_tool(self) -> bool:
        """Mash, FastANI and BLAST write no header, and put the value third."""
        if self.header or (self.first, self.second) != (0, 1):
            return False
        mash, fastani, blast = r"\S+ \S+ \d+/\d+", r"(\d\d|100)(\.\d+)? \d+ \d+", r"[\d.]+( \d+){7} \S+ \S+"
        alike = [re.fullmatch(f"{mash}|{fastani}|{blast}", " ".join(row[2:])) for row in self.sample]
        return alike.count(None) * 4 < len(alike)


def pair_columns(grid: Grid, is_certain: bool) -> PairColumns | None:
    """The columns of a list of pairs, or None if the rows are something else."""
    if any(tail and cell_count(tail.text, tail.sep) > _MOST_COLUMNS for _, tail in islice(grid.lines(1), 10)):
        return None
    numbered = [(k, row) for k, row in enumerate(islice(grid.rows(_MOST_COLUMNS + 1), _SAMPLE)) if row]
    # The pairs are the rows with a number and two more cells. The header is the row just above.
    pairs = [(k, row) for k, row in numbered if _may_be_pair(row)]
    width = max((len(row) for _, row in pairs), default=0)
    if not 3 <= width <= _MOST_COLUMNS or len(pairs) < len(numbered) / 2 - 2:
        return None
    start = next(k for k, row in pairs if len(row) * 2 > width)
    sample = [row + [""] * (width - len(row)) for k, row in pairs if k >= start]
    above = [(k, row) for k, row in numbered if k < start]
    while above and _lacks_only_a_number(above[-1][1], sample):
        start, _ = above.pop()
    header = next((_header(row, sample) for _, row in reversed(above) if len(row) - row.count("") >= 3), None)
    sides = label_sides(header, sample) or ((0, 1) if is_certain else None)
    found = sides and PairColumns(start, header, sample, *sides)
    return found if found and found.numeric() else None


def _lacks_only_a_number(row: list[str], sample: list[list[str]]) -> bool:
    """Whether this is a pair whose value is missing or mistyped, and not a header or a title."""
    names = {cell for cells in sample for cell in cells[:3] if cell}
    shared = len(names.intersection(row))
    is_header = named_sides(row, sample) or shared > 2
    return len(row) > 1 and not is_header and (shared > 0 or (len(row) > 2 and row[-1].lower() in MISSING))


def _may_be_pair(row: list[str]) -> bool:
    return len(row) - row.count("") >= 3 and not row[0].startswith("# ") and any(map(NUMBER.fullmatch, row))


def _header(row: list[str], sample: list[list[str]]) -> list[str] | None:
    width = len(sample[0])
    row = [row[0].lstrip("# "), *row[1:]] if row[0] != "#" or len(row) == width else row[1:]
    row_names = [cells[0] for cells in sample]
    if len(row) == width - 1 and len(set(row_names)) == len(sample) and all(map(str.isdecimal, row_names)):
        return ["", *row]  # R names no column of row numbers
    return row[:width] + [""] * (width - len(row)) if len(row) >= width - 1 else None
