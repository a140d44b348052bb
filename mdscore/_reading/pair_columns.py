"""Telling a list of pairs from a table by its first rows, and finding what each column holds."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice

from .._base.errors import InputError, quoted
from .bulk import cell_count
from .cells import Grid
from .errors import AmbiguityError
from .numbers import MISSING, NUMBER, PADDED

_MOST_COLUMNS = 60
_SAMPLE = 200  # rows

_PAIR_NAMES = [
    ("from", "to"),
    ("first", "second"),
    ("source", "target"),
    ("origin", "destination"),
    ("row", "col(umn)?"),
    ("i", "j"),
    ("q(uery)?(.?(file|id|seqid))?", "(ref(erence)?|subject|target|s)(.?(file|id|seqid))?"),
]
_VALUE_NAME = re.compile(r"d|dst|dist(ance)?s?|(dis)?similarit(y|ies)|values?|ani|aai|pident|identity", re.IGNORECASE)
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
        columns = [k for k, cells in enumerate(zip(*self.sample, strict=True)) if _holds_numbers(cells)]
        columns = [k for k in columns if k not in (self.first, self.second)]
        columns = [k for k in columns if not SUBJECT_NAME.fullmatch(self.name(k))]
        return [k for k in columns if k > self.second] or columns

    def value(self, chosen: str | int | None, subjects: Collection[int] = ()) -> int:
        if chosen is not None:
            return self.position(chosen, "value")
        columns = [k for k in self.numeric() if k not in subjects]
        named = [k for k in columns if _VALUE_NAME.fullmatch(self.name(k))]
        if len(named or columns) == 1:
            return (named or columns)[0]
        if self._is_from_known_tool():
            return 2
        raise AmbiguityError(
            f"Several columns of this list of pairs hold numbers. {self.choice(columns, 'value')} "
            "If each is a subject's, use mdscore.read_matrices."
        )

    def holds_identities(self, column: int) -> bool:
        """Whether the file says that its values are percent identities."""
        return bool(_IDENTITY_NAME.fullmatch(self.name(column)))

    def _is_from_known_tool(self) -> bool:
        """Mash, FastANI and BLAST write no header, and put the value third."""
        if self.header or (self.first, self.second) != (0, 1):
            return False
        mash, fastani, blast = r"\S+ \S+ \d+/\d+", r"(\d\d|100)(\.\d+)? \d+ \d+", r"[\d.]+( \d+){7} \S+ \S+"
        return all(re.fullmatch(f"{mash}|{fastani}|{blast}", " ".join(row[2:])) for row in self.sample)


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
    above = [row for k, row in numbered if k < start and len(row) - row.count("") >= 3][-1:]
    sample = [row + [""] * (width - len(row)) for k, row in pairs if k >= start]
    header = _header(above[0], sample) if above else None
    sides = _named_sides(header, sample) or _matching_sides(header, sample) or ((0, 1) if is_certain else None)
    if sides is None:
        return None
    # A first pair whose value is missing has no number.
    if above and header and any(header[side] in {row[k] for row in sample for k in sides} for side in sides):
        header = None
    for k, row in reversed(numbered):
        if k < start and len(row) > max(sides) and all(row[side] for side in sides) and _is_gap(row, sides, sample):
            start = k
    found = PairColumns(start, header, sample, *sides)
    return found if found.numeric() else None


def _is_gap(row: list[str], sides: tuple[int, int], sample: list[list[str]]) -> bool:
    labels = {cells[side] for cells in sample for side in sides}
    return any(row[side] in labels for side in sides) and row[-1].lower() in MISSING | {row[sides[1]].lower()}


def _may_be_pair(row: list[str]) -> bool:
    return len(row) - row.count("") >= 3 and not row[0].startswith("# ") and any(map(NUMBER.fullmatch, row))


def _holds_numbers(cells: tuple[str, ...] | list[str]) -> bool:
    filled = [cell for cell in cells if cell.lower() not in MISSING]
    return sum(bool(NUMBER.fullmatch(cell)) for cell in filled) * 2 > len(filled)


def _holds_names(cells: list[str]) -> bool:
    return sum(bool(PADDED.fullmatch(cell)) or not NUMBER.fullmatch(cell) for cell in cells) * 2 > len(cells)


def _header(row: list[str], sample: list[list[str]]) -> list[str] | None:
    width = len(sample[0])
    row = [row[0].lstrip("# "), *row[1:]] if row[0] != "#" or len(row) == width else row[1:]
    row_names = [cells[0] for cells in sample]
    if len(row) == width - 1 and len(set(row_names)) == len(sample) and all(map(str.isdecimal, row_names)):
        return ["", *row]  # R names no column of row numbers
    return row[:width] + [""] * (width - len(row)) if len(row) >= width - 1 else None


def _named_sides(header: list[str] | None, sample: list[list[str]]) -> tuple[int, int] | None:
    """Two columns that the header calls from and to, or the like."""
    names = [name.lower() for name in header or []]
    if len(set(header or []) & {row[0] for row in sample}) > 1:  # a table, whose objects have these names
        return None
    for one, other in _PAIR_NAMES:
        places = [[k for k, name in enumerate(names) if re.fullmatch(pattern, name)] for pattern in (one, other)]
        if all(places):
            sides = sorted(found[0] for found in places)
            if not any(_holds_fractions([row[k] for row in sample]) for k in sides):
                return sides[0], sides[1]
    return None


def _holds_fractions(cells: list[str]) -> bool:
    return _holds_numbers(cells) and not all(map(str.isdecimal, cells))


def _matching_sides(header: list[str] | None, sample: list[list[str]]) -> tuple[int, int] | None:
    """The two columns that have the most labels in common."""
    columns = [list(cells) for cells in zip(*sample, strict=True)]
    if len(set(header or sample[0][1:]) & set(columns[0]) - {""}) > (1 if header else 2):  # a table's two sides
        return None
    names = [name.lower() for name in header or []]
    twins = [(k, names.index(twin)) for k, name in enumerate(names) if (twin := _twin(name)) in names[k + 1 :]]
    fitting = []
    for k, m in {*twins, *((k, k + 1) for k in range(len(columns) - 1))}:
        one, other = columns[k], columns[m]
        if "" in one + other or not any(_holds_numbers(cells) for j, cells in enumerate(columns) if j not in (k, m)):
            continue
        are_names = _holds_names(one) and _holds_names(other)
        if _are_named_sides(one, other) if are_names else _are_numbered_sides(columns, k, m, (k, m) in twins):
            fitting.append(((k, m) in twins, len(set(one) & set(other)), -k, m))
    if not fitting:
        return None
    *_, negative_first, second = max(fitting)
    return -negative_first, second


def _twin(name: str) -> str | None:
    """sample2 for sample1, and site_b for site_a."""
    endings = {"1": "2", "a": "b", "i": "j"}
    return name[:-1] + endings[name[-1]] if name[-1:] in endings else None


def _are_named_sides(one: list[str], other: list[str]) -> bool:
    """Whether names recur across the two columns, or a long list begins with one object against all the others."""
    shared, fewest = set(one) & set(other), min(len(set(one)), len(set(other)))
    is_cut_short = len(one) >= _SAMPLE - 20 and max(len(set(one)), len(set(other))) > len(one) / 4
    return one != other and (bool(shared) or len(one) == 1 or (is_cut_short and fewest < len(one)))


def _are_numbered_sides(columns: list[list[str]], k: int, m: int, are_twins: bool) -> bool:
    """Whether numbers in two columns are labels. Counts and ratings recur too, so this takes more."""
    one, other = columns[k], columns[m]
    if any(NUMBER.fullmatch(cell) and not cell.isdecimal() for cell in one + other) or m == len(columns) - 1:
        return False
    subjects = [cells for cells in columns[:k] if len(set(cells)) * 2 <= len(cells)]
    are_distinct = len(set(zip(*subjects, one, other, strict=True))) == len(one)
    if len(one) <= len(columns) + 1:  # few enough rows for a table
        unordered = {frozenset(pair) for pair in zip(one, other, strict=True) if len(set(pair)) == 2}
        return len(columns) == 3 and len(unordered) == len(one) > 2 and len({*one, *other}) <= len(one)
    both_recur = len(set(one)) < len(one) and len(set(other)) < len(other)
    is_one_against_all = min(len(set(one)), len(set(other))) <= 2 and len(one) >= _SAMPLE - 20
    overlap = len(set(one) & set(other)) * 2 >= min(len(set(one)), len(set(other)))
    is_narrow = k <= 1 and (len(columns) <= 5 or are_twins)
    return is_narrow and are_distinct and ((both_recur and overlap) or is_one_against_all)
