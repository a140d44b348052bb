"""A square or a triangle with no header."""

from itertools import pairwise

import numpy as np

from .._base.arrays import Floats
from .._base.labels import checked_labels
from .errors import AmbiguityError, NoFitError
from .rows import Row
from .shapes import Hints, Table, is_packed_upper, not_square, refuse_text


def unheaded(rows: list[Row], label_columns: int, hints: Hints) -> Table:
    """A table with no header, whose shape alone says where the cells belong."""
    lengths = [len(row) - label_columns for row in rows]
    skipped = [0] * len(rows)  # blank cells before each row's values
    if _is_lower(lengths):
        lines = [row.values[label_columns:] for row in rows]
        has_diagonal = _has_diagonal([line[-1] for line in lines if len(line)], lines, label_columns, hints)
        first_row = 0 if has_diagonal or label_columns else 1
        n, starts = first_row + len(rows), [(first_row + k, 0) for k in range(len(rows))]
    elif is_upper(rows, label_columns):
        skipped = [row.blanks_after(label_columns) for row in rows]
        lines = [row.values[label_columns + blanks :] for row, blanks in zip(rows, skipped, strict=True)]
        has_diagonal = _has_diagonal([line[0] for line in lines if len(line)], lines, label_columns, hints)
        n = len(rows) if has_diagonal or label_columns else len(rows) + 1
        starts = [(k, k if has_diagonal else k + 1) for k in range(len(rows))]
    elif max(lengths) == len(rows) and lengths[0] > 0:
        n, lines, starts = len(rows), [row.values[label_columns:] for row in rows], [(k, 0) for k in range(len(rows))]
    else:
        raise not_square(len(rows), max(lengths))

    names = [row.cells[0] for row in rows] if label_columns else None
    values, titles = np.full((n, n), np.nan), names or [str(k) for k in range(n)]
    for row, line, blanks, (i, j) in zip(rows, lines, skipped, starts, strict=True):
        if j + len(line) > n:
            raise not_square(len(rows), max(lengths))
        if len(row.texts) > label_columns or (row.texts and 0 not in row.texts):
            refuse_text(row, label_columns, titles[i], titles[j - blanks :])
        values[i, j : j + len(line)] = line
    if names:
        checked_labels(names, n)
    return values, names


def _is_lower(lengths: list[int]) -> bool:
    """Whether each row is one longer than the last. Missing values may shorten some of them."""
    shortfalls = [lengths[0] + k - length for k, length in enumerate(lengths)]
    mostly_whole = shortfalls[1:].count(0) * 2 >= len(lengths) - 1
    return lengths[0] <= 1 and lengths[-1] > 0 and min(shortfalls) == 0 and mostly_whole


def is_upper(rows: list[Row], label_columns: int) -> bool:
    staircase = len(rows) > 1 and rows[0].indent <= 1 and all(b.indent == a.indent + 1 for a, b in pairwise(rows))
    return is_packed_upper(rows, label_columns) or (staircase and not label_columns)


def _has_diagonal(edge: list[float], lines: list[Floats], label_columns: int, hints: Hints) -> bool:
    """Whether a triangle's long edge holds each object against itself."""
    looks_so = _looks_like_diagonal(edge, lines) if hints.diagonal is None else hints.diagonal
    if label_columns:  # each object has a row, so the shape settles it
        is_so = len(edge) == len(lines)
        if looks_so != is_so and (len(set(edge)) > 2 if is_so else not np.any(edge) or hints.diagonal):
            raise NoFitError("The triangle has one label too many or too few. Give each object a row, or add a header.")
        return is_so
    if looks_so and hints.diagonal is None and edge[0] not in (0, 1) and not np.isnan(edge[0]):
        raise AmbiguityError(
            f"Every row of the triangle has {edge[0]:g} on its edge, which may or may not be the diagonal. "
            "Say which, with diagonal=True or diagonal=False."
        )
    return looks_so


def _looks_like_diagonal(edge: list[float], lines: list[Floats]) -> bool:
    """Blank, zero, or the greatest similarity throughout."""
    if np.isnan(edge).all() or not np.any(edge):
        return True
    return len(edge) > 2 and len(set(edge)) == 1 and bool(edge[0] >= np.nanmax(np.concatenate(lines)))
