"""A square or a triangle with no header."""

import numpy as np

from .._base.arrays import Floats
from .._base.errors import InputError
from .._base.labels import checked_labels
from .rows import Row
from .shapes import Hints, NoFitError, Table, is_packed_upper, not_square, refuse_text


def unheaded(rows: list[Row], labelled: bool, hints: Hints) -> Table:
    """A table with no header, whose shape alone says where the cells belong."""
    count, lengths = len(rows), [len(row) - labelled for row in rows]
    starts = [(row.gap if labelled else row.indent) for row in rows]
    first = lengths[0]
    slack = [first + k - length for k, length in enumerate(lengths)]  # gaps can shorten a few rows
    lower = first <= 1 and lengths[-1] > 0 and min(slack) == 0 and slack[1:].count(0) * 2 >= count - 1
    upper = is_packed_upper(rows, labelled) or (not labelled and count > 1 and starts == list(range(count)))
    names = [row.cells[0] for row in rows] if labelled else None
    if lower or upper:
        lines = [row.values[labelled + (start if upper else 0) :] for row, start in zip(rows, starts, strict=True)]
        edge = [line[0] if upper else line[-1] for line in lines if len(line)]
        looks_diagonal = _is_diagonal(edge, lines, hints, labelled)
        diagonal = len(edge) == count if labelled else looks_diagonal
        if labelled and looks_diagonal != diagonal and (looks_diagonal or len(set(edge)) > 2):
            raise NoFitError("The triangle has one label too many or too few. Give each object a row, or add a header.")
        n = count + (not labelled and not diagonal)
        spots = [(k + (n - count), 0) if lower else (k, k + (not diagonal)) for k in range(count)]
    elif max(lengths) == count and first > 0:
        n, lines, spots = count, [row.values[labelled:] for row in rows], [(k, 0) for k in range(count)]
    else:
        raise not_square(count, max(lengths))
    values, titles = np.full((n, n), np.nan), names or [str(k) for k in range(n)]
    for row, line, (i, j) in zip(rows, lines, spots, strict=True):
        if j + len(line) > n:
            raise not_square(count, max(lengths))
        refuse_text(row, labelled, titles[i], titles)
        values[i, j : j + len(line)] = line
    return values, names and list(map(str, checked_labels(names, n)))


def _is_diagonal(edge: list[float], lines: list[Floats], hints: Hints, labelled: bool) -> bool:
    """Whether a triangle's long edge holds each object against itself."""
    if hints.diagonal is not None:
        return hints.diagonal
    if np.isnan(edge).all() or not np.any(edge):
        return True
    constant = len(edge) > 2 and len(set(edge)) == 1 and edge[0] >= np.nanmax(np.concatenate(lines))
    if constant and edge[0] != 1 and not labelled:
        raise InputError(
            f"Every row of the triangle has {edge[0]:g} on its edge, which may or may not be the diagonal. "
            "Say which, with diagonal=True or diagonal=False."
        )
    return bool(constant)
