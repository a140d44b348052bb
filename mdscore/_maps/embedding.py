"""A map together with the table that it was fitted to."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.spatial.distance import cdist, pdist, squareform

from .._base.arrays import Floats, frozen, pair_objects, safe_unit
from .._tables.dissimilarities import Dissimilarities
from .._tables.new_rows import new_rows
from .map import Map, coordinate_frame
from .misfit import Misses, PairFit, ratio_fit, ratio_misses
from .neighbors import neighbors_kept

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Embedding(Map):
    """A `Map` of a table of dissimilarities. Costly diagnostics are computed on first use.

    Attributes
    ----------
    dissimilarities
        The table that was scaled.
    """

    dissimilarities: Dissimilarities
    _ordinal: bool = False  # whether only the order of the dissimilarities was fitted

    @cached_property
    def distances(self) -> Floats:
        """The n × n distances on the map."""
        distances, unit = self._scaled_distances()
        return frozen(squareform(distances * unit))

    @property
    def stress(self) -> float:
        """Kruskal's stress-1, √(Σw(f(d) − δ)²/Σwδ²), for the best f that the method allows.

        For classical and ratio scaling f is the best multiple of d, so resizing the map changes nothing.
        """
        return self._misses.stress()

    @cached_property
    def point_stress(self) -> Floats:
        """Each object's share of the squared misses in `stress`. The shares sum to 1, or are 0 for an exact map."""
        totals = self._misses.by_object
        return frozen(totals / totals.sum() if self.stress > 1e-12 else np.zeros_like(totals))

    def pairs(self) -> pd.DataFrame:
        """One row per fitted pair, worst first: its objects, dissimilarity, distance, disparity and residual.

        A positive residual means that the pair is drawn too far apart.
        """
        fit = self._pair_fit()
        order = fit.worst_first()
        first, second = pair_objects(len(self.labels), order)
        return fit.frame(order, self.labels, first, second, self.dissimilarities.values[first, second])

    def neighborhood_preservation(self, k: int = 5) -> Floats:
        """For each object, the share of its k nearest on the map that are among its k nearest in the table."""
        return neighbors_kept(self.dissimilarities.values, self._drawn_rows, k)

    def project(self, new: Any) -> Any:
        """Place new objects in the map, which does not move.

        Parameters
        ----------
        new
            A row per new object, of its dissimilarities to the map's objects. The columns of a DataFrame
            are matched by label, and others are ignored. Give them uncorrected: any shift of the fitted
            table is applied here. Iterative maps allow NaN.

        Returns
        -------
        DataFrame or array
            The new coordinates; a DataFrame if `new` has labels.
        """
        rows, names, labelled = new_rows(new, self.dissimilarities, signed=self._ordinal)
        points = self._carried(self._place(rows, names))
        return coordinate_frame(points, names) if labelled else points

    def _place(self, rows: Floats, names: Sequence[Hashable]) -> Floats:
        """The new objects in the map as it was fitted, before any move."""
        raise NotImplementedError

    def _scaled_distances(self) -> tuple[Floats, float]:
        unit = safe_unit(np.abs(self.coordinates).max())
        return pdist(self.coordinates / unit), unit

    def _drawn_rows(self, rows: slice) -> Floats:
        """Some rows of the map's distances, in any unit."""
        points = self.coordinates / safe_unit(np.abs(self.coordinates).max())
        return cdist(points[rows], points)

    def _pair_fit(self) -> PairFit:
        d = self.dissimilarities
        return ratio_fit(d.condensed() / d.storage.unit, *self._scaled_distances())

    @cached_property
    def _misses(self) -> Misses:
        return self._measure_misses()

    def _measure_misses(self) -> Misses:
        return ratio_misses(self.dissimilarities.storage, self.coordinates)
