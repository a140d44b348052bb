"""Which two columns of some rows hold the labels of pairs, if any do."""

import re
from collections.abc import Sequence
from itertools import pairwise

from .numbers import MISSING, NUMBER, PADDED

Cells = Sequence[str]
Sides = tuple[int, int]

VALUE_NAME = re.compile(r"d|dist(ance)?s?|(dis)?similarit(y|ies)|values?|ani|aai|pident|identity", re.IGNORECASE)
_SIDE_NAMES = [
    ("from", "to"),
    ("first", "second"),
    ("source", "target"),
    ("origin", "destination"),
    ("row", "col(umn)?"),
    ("i", "j"),
    ("q(uery)?(.?(file|id|seqid))?", "(ref(erence)?|subject|target|s)(.?(file|id|seqid))?"),
]
_TWIN_ENDINGS = {"1": "2", "a": "b", "i": "j"}  # sample1 and sample2, site_a and site_b
_LONG = 150  # so many rows may be only the start of a list, before any label has changed sides


def label_sides(header: Cells | None, rows: list[list[str]]) -> Sides | None:
    """By the header if it names them, else by the labels that recur."""
    if _is_table(header, rows):
        return None
    columns = list(zip(*rows, strict=True))
    sides = named_sides(header or [], rows) or _twin_sides(header or [], columns) or _adjacent_sides(columns)
    return sides or ((0, 1) if _is_one_against_others(header, columns) else None)


def holds_numbers(cells: Cells) -> bool:
    filled = [cell for cell in cells if cell.lower() not in MISSING]
    return sum(bool(NUMBER.fullmatch(cell)) for cell in filled) * 2 > len(filled)


def named_sides(header: Cells, rows: list[list[str]]) -> Sides | None:
    """Two columns that the header calls from and to, or the like."""
    names = [name.lower() for name in header[: len(rows[0])]]
    for patterns in _SIDE_NAMES:
        places = [[k for k, name in enumerate(names) if re.fullmatch(pattern, name)] for pattern in patterns]
        if all(places):
            first, second = sorted(found[0] for found in places)
            if not any(_has_fractions([row[k] for row in rows]) for k in (first, second)):
                return first, second
    return None


def _is_table(header: Cells | None, rows: list[list[str]]) -> bool:
    """Whether the top repeats the side, or the last rows make a square with one value along its diagonal."""
    top, width = set(header or rows[0][1:]) - {""}, len(rows[0])
    if len(top & {row[0] for row in rows}) > (1 if header else 2):
        return True
    return len(rows) - width in (0, 1) and len({row[k] for k, row in enumerate(rows[-width:])}) == 1


def _twin_sides(header: Cells, columns: Sequence[Cells]) -> Sides | None:
    """Of several twins, those with the most labels: PLINK's IID1 and IID2, not its families."""
    names = [name.lower() for name in header]
    twin_of = {k: name[:-1] + _TWIN_ENDINGS[name[-1]] for k, name in enumerate(names) if name[-1:] in _TWIN_ENDINGS}
    twins = [(k, names.index(twin)) for k, twin in twin_of.items() if twin in names[k + 1 :]]
    fitting = [sides for sides in reversed(twins) if _may_be_sides(columns, sides, are_twins=True)]
    return max(fitting, key=lambda sides: len({*columns[sides[0]], *columns[sides[1]]}), default=None)


def _adjacent_sides(columns: Sequence[Cells]) -> Sides | None:
    """The neighbours with the most labels in common."""
    fitting = [sides for sides in pairwise(range(len(columns))) if _may_be_sides(columns, sides, are_twins=False)]
    return max(fitting, key=lambda sides: len({*columns[sides[0]]} & {*columns[sides[1]]}), default=None)


def _may_be_sides(columns: Sequence[Cells], sides: Sides, are_twins: bool) -> bool:
    one, other = (columns[k] for k in sides)
    if "" in one or "" in other or not any(holds_numbers(cells) for k, cells in enumerate(columns) if k not in sides):
        return False
    if _holds_names(one) and _holds_names(other):
        return one != other and (not set(one).isdisjoint(other) or _may_be_start(one, other))
    if _has_fractions(one) or _has_fractions(other) or sides[1] == len(columns) - 1:
        return False

    # Counts and ratings recur too. Numbered pairs occur once for each subject, in a narrow table.
    subjects = [cells for cells in columns[: sides[0]] if len(set(cells)) * 2 <= len(cells)]
    if len(set(zip(*subjects, one, other, strict=True))) < len(one):
        return False
    if len(one) <= len(columns) + 1:
        return _is_short_list(columns)
    is_narrow = sides[0] <= 1 and (len(columns) <= 5 or are_twins)
    overlap = len(set(one) & set(other)) * 2 >= min(len(set(one)), len(set(other)))
    starts_long_list = len(one) >= _LONG and min(len(set(one)), len(set(other))) * 2 <= len(one)
    return is_narrow and ((_recur(one) and _recur(other) and overlap) or starts_long_list)


def _may_be_start(one: Cells, other: Cells) -> bool:
    """Whether these may begin a long list: one object against the rest, or many that recur."""
    fewest, most = sorted([len(set(one)), len(set(other))])
    return len(one) >= _LONG and most > len(one) / 4 and (fewest == 1 or most < len(one))


def _is_short_list(columns: Sequence[Cells]) -> bool:
    """Three or four rows of three numbers, which are no symmetric table."""
    if not len(columns) == 3 <= len(columns[0]):
        return False
    labels = {*columns[0], *columns[1]}
    is_symmetric = [cells[-3:] for cells in columns] == list(zip(*columns, strict=True))[-3:]
    return len(labels) <= len(columns[0]) + 1 and all(map(str.isdecimal, labels)) and not is_symmetric


def _is_one_against_others(header: Cells | None, columns: Sequence[Cells]) -> bool:
    one, other, *rest = columns
    are_names = _holds_names(one) and _holds_names(other) and "" not in {*one, *other}
    is_star = sorted([len(set(one)), len(set(other))]) == [1, len(one)]
    # With as many values as rows, it is a table behind a column that never changes.
    has_value = any(map(VALUE_NAME.fullmatch, header)) if header else len(rest) == 1 or len(rest) != len(one)
    return are_names and is_star and has_value


def _holds_names(cells: Cells) -> bool:
    return sum(bool(PADDED.fullmatch(cell)) or not NUMBER.fullmatch(cell) for cell in cells) * 2 > len(cells)


def _has_fractions(cells: Cells) -> bool:
    return not _holds_names(cells) and any(NUMBER.fullmatch(cell) and not cell.isdecimal() for cell in cells)


def _recur(cells: Cells) -> bool:
    return len(set(cells)) < len(cells)
