"""What every map has."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from scipy.spatial.distance import pdist, squareform

from ._arrays import Floats, frozen, safe_unit
from ._dissimilarities import Dissimilarities
from ._fit import PairFit, ratio_fit
from ._labels import Labels
from ._procrustes import align
from ._summary import Summarized, counted
from ._tables import rows_by_label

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

    @cached_property
    def stress(self) -> float:
        """Kruskal's stress-1, √(Σw(f(d) − δ)²/Σwδ²), for the best f that the method allows.

        For classical and ratio scaling f is the best multiple of d, so resizing the map changes nothing.
        """
        return self._pair_fit().stress()

    @cached_property
    def point_stress(self) -> Floats:
        """Each object's share of the squared misses in `stress`. The shares sum to 1, or are 0 for an exact map."""
        totals = squareform(self._pair_fit().squared_misses()).sum(axis=1)
        return frozen(totals / totals.sum() if self.stress > 1e-12 else np.zeros_like(totals))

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
        return replace(self, coordinates=move.coordinates, _zoom=self._zoom * move.scale)

    def to_frame(self) -> pd.DataFrame:
        """The coordinates as a DataFrame, with columns MDS1, MDS2, … and the labels as its index."""
        import pandas as pd

        columns = [f"MDS{axis + 1}" for axis in range(self.n_components)]
        return pd.DataFrame(self.coordinates, index=list(self.labels), columns=columns, copy=True)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.array(self.coordinates, dtype=dtype, copy=copy)

    def _scaled_distances(self) -> tuple[Floats, float]:
        unit = safe_unit(np.abs(self.coordinates).max())
        return pdist(self.coordinates / unit), unit

    def _pair_fit(self) -> PairFit:
        d = self.dissimilarities
        return ratio_fit(d.condensed() / d._unit, *self._scaled_distances())

    def _title(self, method: str) -> str:
        return f"{method} of {len(self.coordinates):,} objects in {counted(self.n_components, 'dimension')}"
