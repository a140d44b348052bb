"""Where a symmetric table's numbers are kept: in memory, in a memory-mapped file or in a Dask array."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from .arrays import Floats, safe_unit
from .totals import Term, above_diagonal, totals

# From a tile's rows, columns and dissimilarities, in multiples of `unit`: new arrays with a number for each pair.
PairTerms = Callable[[slice, slice, Floats], Sequence[Floats]]


class Storage:
    """A valid table in memory, which is not copied. `_tables/stored.py` has the other kinds."""

    in_memory = True

    def __init__(self, cells: Any, largest: float, *, incomplete: bool = False, signed: bool = False) -> None:
        self.cells = cells  # what a pass reads, tile by tile; only the cells above the diagonal count
        self.largest = largest  # in size
        self.incomplete, self.signed = incomplete, signed  # whether any pair is missing; negative

    def __len__(self) -> int:
        return len(self.cells)

    @property
    def values(self) -> Floats:
        """The whole square."""
        return self.cells

    @property
    def unit(self) -> float:
        """What to divide the values by, so that their powers stay in range."""
        return safe_unit(self.largest)

    @cached_property
    def row_squares(self) -> Floats:
        """Each object's sum of squared dissimilarities, in multiples of `unit`."""
        if self.unit == 1:
            return np.einsum("ij,ij->i", self.cells, self.cells)
        return self.pair_totals(lambda rows, columns, tile: [np.square(tile)], 1)[:, 0]

    def totals(self, term: Term, width: int, whole: bool = False) -> Floats:
        return totals(self.cells, term, width, whole)

    def pair_totals(self, terms: PairTerms, count: int) -> Floats:
        """For each object, the sums over its pairs of `count` terms."""
        unit = self.unit

        def term(rows: slice, columns: slice, tile: Any) -> tuple[Floats, Floats]:
            parts = terms(rows, columns, np.divide(np.asarray(tile), unit, dtype=float))
            parts = [above_diagonal(part, rows, columns) for part in parts]
            down, across = np.ones(tile.shape[0]), np.ones(tile.shape[1])
            return np.transpose([part @ across for part in parts]), np.transpose([down @ part for part in parts])

        return self.totals(term, count)
