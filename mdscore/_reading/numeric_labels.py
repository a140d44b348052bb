"""Tables whose first row and column hold numbers, which may be labels or values."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from .._base.arrays import Floats
from .._base.errors import InputError, TooLargeError, quoted
from .errors import AmbiguityError
from .headed import headed
from .numbers import NUMBER
from .rows import Row
from .shapes import Hints, Table, counts_up, has_even_diagonal, not_square
from .unheaded import is_upper, unheaded

_SIDE, _HEADER, _BOTH = "first column", "first row", "first row and column"
_SAMPLE = 40  # objects whose values are weighed
_MOST_BROKEN_TRIANGLES = 0.1  # road distances break a few; labels taken for distances break about half


@dataclass(frozen=True)
class _Reading:
    """A way to take some of the numbers for labels."""

    where: str
    cells: list[str]
    read: Callable[[], Table]


def table_of_numbers(rows: list[Row], hints: Hints) -> Table:
    """The one reading that fits. If the numbers could as well be labels as values, the caller must say."""
    readings = _labelled_readings(rows, hints)
    plain = _without_labels(rows, hints)
    if plain is None or hints.labels:
        readings.sort(key=lambda reading: _likeness(reading, plain, rows), reverse=True)
        table = next(filter(None, map(_attempt, readings)), None)
        return table or _plain_or_failure(rows, hints, plain)
    has_names = any(0 in row.texts for row in rows) or bool(rows[0].texts)
    for reading in readings:
        if not (has_names or _look_like_labels(reading, plain, rows)) or not (table := _attempt(reading)):
            continue
        names = [cell for cell in reading.cells if not _is_number(cell)]
        if names and all(map(_is_whole_or_name, reading.cells)) and _has_fractions(table[0]):
            return table
        doubt = f"The {reading.where} may hold labels or values. Say which, with labels=True or labels=False."
        raise AmbiguityError(f"{doubt} If they are values, correct {quoted(names)}." if names else doubt)
    return unheaded(rows, 0, hints) if any(row.texts for row in rows) else (plain, None)


def _labelled_readings(rows: list[Row], hints: Hints) -> list[_Reading]:
    top, below = rows[0], rows[1:]
    side = [row.cells[0] for row in rows]
    readings = [
        _Reading(_SIDE, side, lambda: unheaded(rows, 1, hints)),
        _Reading(_HEADER, top.cells, lambda: headed(top, below, 0)),
    ]
    # The header repeats the side: after a corner, with none as in R, or one ahead as R prints a triangle.
    if set(top.cells) == set(side[1:]) or top.cells[1:] in (side[1:], side[1:-1]):
        if len(top) == len(rows):  # a corner that is a number may equal one of the labels
            top = replace(top, cells=["", *top.cells[1:]])
        readings.insert(0, _Reading(_BOTH, side[1:], lambda: headed(top, below, 1)))
    return [reading for reading in readings if len(set(reading.cells) - {""}) == len(reading.cells)]


def _likeness(reading: _Reading, plain: Floats | None, rows: list[Row]) -> tuple[float, ...]:
    """How much the cells are like labels. A triangle may fit with labels in its first row, and in its first column."""
    broken = 0 if plain is None else _broken_share(*_sample(reading, plain, rows))
    are_whole, of_one_length = all(map(_is_whole_or_name, reading.cells)), len(set(map(len, reading.cells))) == 1
    return reading.where == _BOTH, are_whole, counts_up(reading.cells), of_one_length, broken


def _attempt(reading: _Reading) -> Table | None:
    try:
        table = reading.read()
    except TooLargeError:
        raise
    except InputError:
        return None
    return table if len(table[0]) > 1 and has_even_diagonal(table[0]) else None


def _without_labels(rows: list[Row], hints: Hints) -> Floats | None:
    """The table with every cell taken for a value, and text for a gap, if its shape allows that."""
    try:
        values = unheaded([replace(row, texts={}) if row.texts else row for row in rows], 0, hints)[0]
    except AmbiguityError:
        raise
    except InputError:
        return None
    is_full = all(len(row) == len(rows) for row in rows)
    return values if is_full or has_even_diagonal(values) else None


def _plain_or_failure(rows: list[Row], hints: Hints, plain: Floats | None) -> Table:
    """With no reading that fits, raise the error of the one that comes nearest."""
    width = max(map(len, rows))
    if len(rows) == width + 1 == len(set(rows[0].cells)) + 1:
        return headed(rows[0], rows[1:], 0)
    if hints.labels or width == len(rows) + 1:
        return unheaded(rows, 1, hints)
    unheaded(rows, 0, hints)
    raise not_square(len(rows), width)


def _sample(reading: _Reading, plain: Floats, rows: list[Row]) -> tuple[Floats, NDArray[np.bool_]]:
    """A corner of the table read without labels, and the pairs whose values this reading takes for labels."""
    corner = plain[:_SAMPLE, :_SAMPLE]
    row, column = np.indices((len(corner), len(corner)))
    are_on_edge = reading.where == _SIDE and is_upper(rows, 0)
    return np.fmax(corner, corner.T), column == row + 1 if are_on_edge else (row == 0) & (column > 0)


def _look_like_labels(reading: _Reading, plain: Floats, rows: list[Row]) -> bool:
    """Whether these numbers, which are all different, stand apart from the others."""
    sample, is_suspect = _sample(reading, plain, rows)
    suspects, others = sample[is_suspect], sample[np.triu(~is_suspect, 1)]
    others = others[~np.isnan(others)]
    if len(suspects) < 3 or not len(others):
        return False
    are_whole = all(map(str.isdecimal, reading.cells))
    are_sorted = counts_up(reading.cells) or (len(suspects) > 3 and all(a < b for a, b in pairwise(suspects)))
    break_triangles = _broken_share(sample, is_suspect) > _MOST_BROKEN_TRIANGLES
    if not are_whole:
        return are_sorted and break_triangles
    if reading.where == _BOTH:  # as in any symmetric table, so it takes more
        mostly_fractions = np.mean(others % 1 > 0) > 0.9 and len(others) > 3
        return not has_even_diagonal(plain) or mostly_fractions or (counts_up(reading.cells) and break_triangles)
    return _has_fractions(others) or are_sorted or break_triangles or suspects.min() > others.max()


def _broken_share(table: Floats, is_suspect: NDArray[np.bool_]) -> float:
    """The share of the triangles on the suspect pairs whose longest side exceeds the other two."""
    first, second = np.nonzero(is_suspect)
    table = np.where(np.eye(len(table), dtype=bool), np.nan, table)
    base, one, other = table[first, second][:, None], table[first], table[second]
    broken = (base > one + other) | (base < np.abs(one - other))
    return float(broken.sum() / max(1, np.count_nonzero(~np.isnan(base + one + other))))


def _has_fractions(values: Floats) -> bool:
    return bool((values[:_SAMPLE] % 1 > 0).any())


def _is_number(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell))


def _is_whole_or_name(cell: str) -> bool:
    return cell.isdecimal() or not _is_number(cell)
