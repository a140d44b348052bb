"""What every map has."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from scipy.spatial.distance import cdist, pdist, squareform

from .._base.arrays import Floats, frozen, pair_objects, safe_unit
from .._base.labels import Labels
from .._base.summary import Summarized, counted
from .._tables.dissimilarities import Dissimilarities
from .._tables.matching import rows_by_label
from .misfit import Misses, PairFit, ratio_fit, ratio_misses
from .neighbors import neighbors_kept
from .procrustes import align
from .projection import new_rows
from .rotation import rotation_matrix
from .variables import fit_variables

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Embedding(Summarized):
    """A map of the objects. It is immutable; costly diagnostics are computed on first use.

    Attributes
    ----------
    coordinates
        One row per object, one column per axis.
    dissimilarities
        The table that was scaled.
    """

    coordinates: Floats
    dissimilarities: Dissimilarities
    _zoom: float = field(default=1.0)  # how much `aligned_to` has resized the map

    _ordinal: bool = False  # whether only the order of the dissimilarities was fitted

    def __post_init__(self) -> None:
        frozen(self.coordinates)

    @property
    def labels(self) -> Labels:
        """The objects' names, in the order of the rows."""
        return self.dissimilarities.labels

    @property
    def n_components(self) -> int:
        """The number of axes."""
        return self.coordinates.shape[1]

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
        import pandas as pd

        fit, labels = self._pair_fit(), pd.Index(self.labels, tupleize_cols=False)
        order = np.argsort(-fit.squared_misses(), kind="stable")
        order = order[~np.isnan(fit.disparities[order])]
        first, second = pair_objects(len(labels), order)
        distances, disparities = fit.distances[order] * fit.unit, fit.disparities[order] * fit.unit
        return pd.DataFrame(
            {
                "first": labels[first],
                "second": labels[second],
                "dissimilarity": self.dissimilarities.values[first, second],
                "distance": distances,
                "disparity": disparities,
                "residual": distances - disparities,
            }
        )

    def aligned_to(self, target: Any, *, scale: bool = False) -> Self:
        """The same map, shifted, turned and perhaps mirrored to lie closest to `target`.

        Parameters
        ----------
        target
            Another map or a DataFrame, matched by label, or an array in the same order.
        scale
            Whether to resize it too.
        """
        if isinstance(target, Embedding):
            target = target.to_frame()
        move = align(self.coordinates, rows_by_label(target, self.labels, "The target"), scale, self.labels)
        return self._moved(move.coordinates, move.scale)

    def rotated(self, rotation: Any = "varimax") -> Self:
        """The same map, turned about its centre.

        Parameters
        ----------
        rotation
            ``"varimax"`` brings the objects as near to the axes as it can, with no row normalisation.
            A number turns the first two axes anticlockwise by so many degrees. An orthogonal matrix
            multiplies the coordinates from the right.
        """
        centre = self.coordinates.mean(axis=0)
        centred = self.coordinates - centre
        return self._moved(centred @ rotation_matrix(rotation, centred) + centre, 1.0)

    def neighborhood_preservation(self, k: int = 5) -> Floats:
        """For each object, the share of its k nearest on the map that are among its k nearest in the table."""
        return neighbors_kept(self.dissimilarities.values, self._drawn_rows, k)

    def fit_variables(self, variables: Any, *, permutations: int = 999, rng: Any = 0) -> pd.DataFrame:
        """Regress outside variables on the map, as vegan's ``envfit`` does.

        Parameters
        ----------
        variables
            A DataFrame or Series, matched by label. A gap leaves that object out for that variable.

        Returns
        -------
        DataFrame
            Per variable: the unit arrow along which it grows fastest, ``r2``, and the permutation ``p``.
            A column of categories has no arrow; its ``r2`` is the share of the map's spread between the groups.
        """
        return fit_variables(self.coordinates, self.labels, variables, permutations, rng)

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
        rows, names, labelled = new_rows(new, self.dissimilarities)
        points = self._place(rows, names)
        return coordinate_frame(points, names) if labelled else points

    def to_frame(self) -> pd.DataFrame:
        """The coordinates as a DataFrame, with columns MDS1, MDS2, … and the labels as its index."""
        return coordinate_frame(self.coordinates, self.labels)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.array(self.coordinates, dtype=dtype, copy=copy)

    def _moved(self, coordinates: Floats, scale: float) -> Self:
        return replace(self, coordinates=coordinates, _zoom=self._zoom * scale)

    def _place(self, rows: Floats, names: Sequence[Hashable]) -> Floats:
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
        return ratio_fit(d.condensed() / d._unit, *self._scaled_distances())

    @cached_property
    def _misses(self) -> Misses:
        return self._measure_misses()

    def _measure_misses(self) -> Misses:
        return ratio_misses(self.dissimilarities, self.coordinates)

    def _title(self, method: str) -> str:
        return f"{method} of {len(self.coordinates):,} objects in {counted(self.n_components, 'dimension')}"


def coordinate_frame(points: Floats, names: Sequence[Hashable]) -> pd.DataFrame:
    import pandas as pd

    columns = [f"MDS{axis + 1}" for axis in range(points.shape[1])]
    return pd.DataFrame(points, index=list(names), columns=columns, copy=True)
