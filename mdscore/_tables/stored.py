"""A table that stays in its memory-mapped file or Dask array."""

from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._base.arrays import Floats, first_marked, is_dask, largest_cell, scaled_squares, unmasked
from .._base.dask_totals import dask_totals
from .._base.errors import InputError
from .._base.labels import checked_labels
from .._base.limits import STORED
from .._base.storage import PairTerms, Storage
from .._base.totals import Term, above_diagonal
from .square import cell_name, object_count, square_table
from .validation import (
    asymmetric_pair,
    check_diagonal,
    check_finite,
    check_not_all_zero,
    check_not_negative,
    disagreements,
    missing_pair,
    round_off,
    validated,
    zero_triangle,
)

_LARGEST_COPIED = 2000  # a table this small is copied into memory like any other
_CORNER = 500  # objects from which the size of the values is judged
_SUSPECTS = 16  # rows read again for each kind of fault
_PROBES = 8
# What the survey adds up for each object. The probes' columns follow.
_DIAGONAL, _INFINITE, _NEGATIVE, _BLANK_ABOVE, _BLANK_BELOW, _SQUARES_ABOVE, _SQUARES_BELOW = _SUMS = range(7)


def is_stored(table: Any) -> bool:
    """Whether this is a large square of numbers that is kept outside memory."""
    outside = (isinstance(table, np.memmap) and table.mode is not None) or is_dask(table)  # a copy has no mode
    return outside and table.ndim == 2 and table.dtype.kind in "biuf" and table.shape[0] > _LARGEST_COPIED


def stored(table: Any) -> "Stored":
    return InDask(table) if is_dask(table) else InFile(table)


class Stored(Storage):
    """Checked in one pass, and from then on read by one triangle. `values` loads it, if it is within the limit."""

    in_memory = False
    place: str

    def __init__(self, table: Any) -> None:
        n = object_count(table)
        STORED.check(n)
        self.cells, self._labels = table, checked_labels(None, n)
        corner = self._read(np.s_[:_CORNER, :_CORNER])
        super().__init__(table, float(corner.max(initial=0, where=np.isfinite(corner))))
        signs, noise = np.random.default_rng(0).choice([-1.0, 1.0], (n, _PROBES)), round_off(corner)
        sums = self.totals(partial(_survey, signs, self.unit), len(_SUMS) + _PROBES, whole=True)
        check_diagonal(sums[:, _DIAGONAL], corner, self._labels, noise)
        self._check(sums, noise)
        upper = not sums[:, _BLANK_ABOVE].any()
        self.cells = table if upper else table.T
        self.row_squares = sums[:, _SQUARES_ABOVE if upper else _SQUARES_BELOW]
        check_not_all_zero(self.row_squares.max())

    def _read(self, part: Any) -> Floats:
        return np.array(self.cells[part], dtype=float)

    def _check(self, sums: Floats, noise: float) -> None:
        """The survey says which rows look worst; the usual checks then judge those, cell by cell."""
        n, (blank_above, blank_below) = len(self), sums[:, [_BLANK_ABOVE, _BLANK_BELOW]].sum(axis=0)
        triangle = {blank_above, blank_below} == {0, n * (n - 1)}
        blanks = sums[:, _BLANK_ABOVE] + sums[:, _BLANK_BELOW]
        probes = np.abs(sums[:, len(_SUMS) :])
        faults = [sums[:, _INFINITE], sums[:, _NEGATIVE]]
        faults += [] if triangle else [blanks, (probes.max(axis=1) > noise / 2) * probes.sum(axis=1)]
        suspects = sorted({int(i) for fault in faults for i in np.argsort(-fault)[:_SUSPECTS] if fault[i]})
        if not suspects:
            return
        rows = self._read(suspects)
        rows[range(len(suspects)), suspects] = 0
        check_finite(rows, suspects, self._labels)
        check_not_negative(rows, suspects, self._labels, noise)
        if triangle:
            return
        mirrors = self._read(np.s_[:, suspects]).T
        mirrors[range(len(suspects)), suspects] = 0
        if blanks.any():
            raise _blank(rows, mirrors, suspects)
        above, below = sums[:, _SQUARES_ABOVE].any(), sums[:, _SQUARES_BELOW].any()
        if above != below:
            raise zero_triangle("upper" if above else "lower")
        if (gaps := disagreements(rows, mirrors, noise) * np.abs(rows - mirrors)).any():
            i, j = largest_cell(gaps)
            raise asymmetric_pair(suspects[i], j, rows[i, j], mirrors[i, j])

    @cached_property
    def values(self) -> Floats:
        loaded = validated(*square_table(self.cells))
        self._check_unchanged(loaded.row_squares * (loaded.unit / self.unit) ** 2, 1e-4)
        return loaded.values

    def pair_totals(self, terms: PairTerms, count: int) -> Floats:
        sums = super().pair_totals(lambda *tile: [np.square(tile[2]), *terms(*tile)], count + 1)
        self._check_unchanged(sums[:, 0], 1e-10)
        return sums[:, 1:]

    def _check_unchanged(self, row_squares: Floats, tolerance: float) -> None:
        if not np.allclose(row_squares, self.row_squares, tolerance, 0):
            raise InputError("The stored table has changed since it was scaled. Scale it again.")


class InFile(Stored):
    place = "a memory-mapped file"


class InDask(Stored):
    place = "a Dask array"

    def totals(self, term: Term, width: int, whole: bool = False) -> Floats:
        return dask_totals(self.cells, term, width, whole)

    def _read(self, part: Any) -> Floats:
        return np.array(unmasked(self.cells[part].compute()), dtype=float)


def _survey(signs: Floats, unit: float, rows: slice, columns: slice, tile: NDArray[Any]) -> tuple[Floats, Floats]:
    """A tile's part of the sums. With random signs s, (D − Dᵀ)s shows asymmetry without reading a mirror image."""
    cells = np.array(tile, dtype=float)
    by_rows, by_columns = (np.zeros((size, len(_SUMS) + _PROBES)) for size in cells.shape)
    shared = np.arange(max(rows.start, columns.start), min(rows.stop, columns.stop))
    diagonal = shared - rows.start, shared - columns.start
    by_rows[diagonal[0], _DIAGONAL], cells[diagonal] = cells[diagonal], 0

    def add_by_side(terms: NDArray[Any], above: int, below: int) -> None:
        sides = {above if columns.start >= rows.stop else below: terms}
        if len(shared):
            sides[above] = above_diagonal(terms.copy(), rows, columns)
            terms -= sides[above]
        for column, side in sides.items():
            by_rows[:, column], by_columns[:, column] = side.sum(axis=1), side.sum(axis=0)

    if not 0 <= cells.min() <= cells.max() < np.inf:
        by_rows[:, _INFINITE] = np.isinf(cells).sum(axis=1)
        add_by_side(np.isnan(cells).astype(float), _BLANK_ABOVE, _BLANK_BELOW)
        cells[~np.isfinite(cells)] = 0
        by_rows[:, _NEGATIVE] = -cells.min(axis=1, initial=0)
    by_rows[:, len(_SUMS) :], by_columns[:, len(_SUMS) :] = cells @ signs[columns], -(cells.T @ signs[rows])
    add_by_side(scaled_squares(cells, unit, out=cells), _SQUARES_ABOVE, _SQUARES_BELOW)
    return by_rows, by_columns


def _blank(rows: Floats, mirrors: Floats, suspects: list[int]) -> InputError:
    if (missing := np.isnan(rows) & np.isnan(mirrors)).any():
        i, j = first_marked(missing)
        return missing_pair("Classical scaling", suspects[i], j)
    i, j = first_marked(np.isnan(rows) | np.isnan(mirrors))
    return InputError(
        f"{cell_name(*(suspects[i], j) if np.isnan(rows[i, j]) else (j, suspects[i]))} is blank. A table kept outside "
        "memory must be full, or one whole triangle. Fill the cell, or load the table with Dissimilarities(table)."
    )
