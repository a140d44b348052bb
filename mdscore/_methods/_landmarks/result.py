"""The result of landmark scaling."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import scipy  # its parts load on first use

from ..._base.arrays import Floats, Indices, is_frame, is_series, safe_unit
from ..._base.errors import InputError
from ..._base.labels import positions_of
from ..._base.summary import Summary
from ..._maps.embedding import Embedding
from ..._maps.map import Map, coordinate_frame
from ..._maps.misfit import PairFit, ratio_fit
from ..._tables.new_rows import new_rows
from .sample import PairSample
from .sources import source_of
from .survey import Placer, Survey, check_comparable

if TYPE_CHECKING:
    import pandas as pd

_TITLES = {
    "classical": "Landmark scaling",
    "metric": "Metric landmark scaling",
    "nonmetric": "Non-metric landmark scaling",
}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LandmarkEmbedding(Map):
    """The result of `landmark_mds`: a `Map` with no table, which is judged by a random sample of its pairs.

    Attributes
    ----------
    method
        ``"classical"``, ``"metric"`` or ``"nonmetric"``.
    landmarks
        The positions of the landmarks among the objects.
    landmark_map
        The map of the landmarks alone, laid over this one.
    """

    method: str
    landmarks: Indices
    landmark_map: Embedding
    _survey: Survey | None  # a distance function is not kept
    _place: Placer
    _sample: PairSample

    @cached_property
    def stress(self) -> float:
        """Kruskal's stress-1, as `Embedding.stress` defines it, over about 120,000 random pairs.

        Up to 500 objects, these are all the pairs.
        """
        fit = self._pair_fit()
        return float(np.sqrt(fit.squared_misses().sum() / (fit.distances @ fit.distances)))

    def pairs(self) -> pd.DataFrame:
        """The pairs behind `stress`, in the form of `Embedding.pairs`."""
        sample, fit = self._sample, self._pair_fit()
        order = fit.worst_first()
        return fit.frame(order, self.labels, sample.first[order], sample.second[order], sample.dissimilarities[order])

    def project(self, new: Any, *, progress: bool | None = None) -> Any:
        """Place new objects in the map, which does not move.

        Parameters
        ----------
        new
            Their features, in any form that `landmark_mds` takes; a DataFrame's columns are matched by name.
            If the map was made from a function, a row per new object of its distances to the `landmarks`.

        Returns
        -------
        DataFrame or array
            The new coordinates; a DataFrame if `new` is one.
        """
        if callable(new):
            raise InputError("project needs a table with a row per new object, not a function.")
        if self._survey is None:
            return self._project_distances(new)
        source = source_of(_with_columns(new, self._survey.columns))
        if len(source.columns) != len(self._survey.columns):
            raise InputError(
                f"Each new object needs a row of {len(self._survey.columns)} features; got {len(source.columns)}."
            )
        points = self._carried(self._survey.coordinates(source, self._place, self._as_fitted.shape[1], progress))
        return coordinate_frame(points, source.labels) if is_frame(new) or is_series(new) else points

    def _project_distances(self, new: Any) -> Any:
        rows, names, labelled = new_rows(new, self.landmark_map.dissimilarities, signed=False)
        check_comparable(rows, names)
        points = self._carried(self._place(rows))
        return coordinate_frame(points, names) if labelled else points

    def _pair_fit(self) -> PairFit:
        sample, unit = self._sample, safe_unit(np.abs(self.coordinates).max())
        distances = np.linalg.norm((self.coordinates[sample.first] - self.coordinates[sample.second]) / unit, axis=1)
        if self.method != "nonmetric":
            return ratio_fit(sample.dissimilarities / sample.dissimilarities.max(), distances, unit)
        order, disparities = np.lexsort([distances, sample.dissimilarities]), np.empty(len(distances))
        disparities[order] = scipy.optimize.isotonic_regression(distances[order]).x
        return PairFit(distances, disparities, None, unit)

    def _moved(self, matrix: Floats, shift: Floats) -> Self:
        return replace(super()._moved(matrix, shift), landmark_map=self.landmark_map._moved(matrix, shift))

    def _summary(self) -> Summary:
        stress = f"{self.stress:.3f}, over {len(self._sample.first):,} pairs"
        return Summary(self._title(_TITLES[self.method]), {"landmarks": f"{len(self.landmarks):,}", "stress-1": stress})


def _with_columns(new: Any, columns: Any) -> Any:
    """The new features in the fitted order. A flat row is one object, unless there is only one feature."""
    if is_series(new) and len(columns) > 1:
        new = new.to_frame().T.infer_objects()
    if is_frame(new) and not isinstance(columns, range):
        return new.iloc[:, positions_of(columns, new.columns, "The header of the new features")]
    if isinstance(new, list | tuple) and not isinstance(columns, range):
        new = np.array(new, dtype=object)  # NumPy would turn numbers among text into text
    return np.ma.atleast_2d(new) if np.ndim(new) == 1 and len(columns) > 1 else new
