"""Landmark scaling: a classical map of a few objects, in which all the others are placed."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from .._base.arrays import Floats, Indices, frozen, random_generator, scaled_squares
from .._base.blas import one_blas_thread
from .._base.errors import InputError, check_count, check_dimensions, quoted
from .._base.labels import checked_labels
from .._base.progress import Progress
from .._base.summary import Summarized, Summary, counted
from .._maps.map import coordinate_frame
from .._tables.dissimilarities import Dissimilarities, from_storage
from .classical import ClassicalEmbedding, classical_map, warn_if_degenerate
from .landmark_sources import Source, source_of

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class LandmarkEmbedding(Summarized):
    """The result of `landmark_mds`. It holds no table of all the pairs, so its diagnostics are the landmarks'.

    Attributes
    ----------
    coordinates
        One row per object.
    labels
        Their names.
    landmarks
        The positions of the landmarks among the objects.
    landmark_map
        Their classical map, in the same frame of reference.
    """

    coordinates: Floats
    labels: Sequence[Hashable]
    landmarks: Indices
    landmark_map: ClassicalEmbedding

    def to_frame(self) -> pd.DataFrame:
        """The coordinates as a DataFrame."""
        return coordinate_frame(self.coordinates, self.labels)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.array(self.coordinates, dtype=dtype, copy=copy)

    def _summary(self) -> Summary:
        n, m = self.coordinates.shape
        facts = {"landmarks": f"{len(self.landmarks):,}", "their stress-1": f"{self.landmark_map.stress:.4f}"}
        return Summary(f"Landmark scaling of {n:,} objects in {counted(m, 'dimension')}", facts)


def landmark_mds(
    features: Any,
    n_components: int = 2,
    metric: Any = "euclidean",
    *,
    n_objects: int | None = None,
    n_landmarks: int = 300,
    rng: Any = 0,
    progress: bool | None = None,
    **options: Any,
) -> LandmarkEmbedding:
    """An approximate classical map, in time and memory proportional to the number of objects.

    It is exact for Euclidean data with no more dimensions than the map has axes.

    Parameters
    ----------
    features
        A DataFrame, an array or a Dask array, with a row per object. Or a function that takes two arrays
        of positions, from 0 to ``n_objects`` − 1, and returns the table of distances between them.
    metric, **options
        As in `Dissimilarities.from_features`.
    n_objects
        How many objects a function knows.
    n_landmarks
        How many objects, chosen at random, to scale exactly. If they leave an axis empty that a rare
        object would fill, it joins them.
    rng
        A seed or generator for that choice.
    progress
        Show a progress bar: always, never or, by default, once the run has taken two seconds.

    Examples
    --------
    >>> rows = np.random.default_rng(0).uniform(size=(5000, 2))
    >>> mdscore.procrustes(mdscore.landmark_mds(rows), rows).disparity < 1e-20
    True
    >>> days_apart = lambda some, others: abs(some[:, None] - others)
    >>> float(np.ptp(mdscore.landmark_mds(days_apart, 1, n_objects=366).coordinates).round(6))
    365.0

    References
    ----------
    De Silva and Tenenbaum (2004).
    """
    check_count("n_landmarks", n_landmarks, 2)
    source = source_of(features, metric, n_objects, options)
    n = len(source.labels)
    landmarks = np.sort(random_generator(rng).choice(n, min(n, n_landmarks), replace=False))
    check_dimensions(n_components, len(landmarks))
    while True:
        fit, values = _landmark_map(source, landmarks, n_components)
        coordinates, heights = _placed(source, landmarks, fit, progress)
        highest = int(heights.argmax())
        # An object that stands clear of a map with an empty axis has a direction that no landmark has.
        if fit._kept[-1] or fit.strain > 1e-9 or heights[highest] < 1e-9 * values[0] or highest in landmarks:
            break
        landmarks = np.union1d(landmarks, [highest])
    warn_if_degenerate(values, n_components)
    return LandmarkEmbedding(frozen(coordinates), source.labels, frozen(landmarks), fit)


def _landmark_map(source: Source, landmarks: Indices, count: int) -> tuple[ClassicalEmbedding, Floats]:
    among = source.among(landmarks)
    _check_comparable(among, [source.labels[i] for i in landmarks])
    try:
        table = Dissimilarities(among, landmarks.tolist())  # so that an error names the objects themselves
    except InputError as error:
        raise InputError(f"Among the landmarks: {error}") from None
    numbered = from_storage(table.storage, checked_labels(None, len(table)))
    return classical_map(numbered, count, "auto", False)


def _placed(source: Source, landmarks: Indices, fit: ClassicalEmbedding, show: bool | None) -> tuple[Floats, Floats]:
    """The coordinates, and each object's squared distance from the map's own span."""
    n, done = len(source.labels), 0
    coordinates, heights = np.empty((n, fit.n_components)), np.empty(n)
    with one_blas_thread(), Progress("Landmark scaling", n, "object", show) as bar:
        for part in source.placed(landmarks, partial(_place, fit)):
            coordinates[done : done + len(part)], heights[done : done + len(part)] = part[:, :-1], part[:, -1]
            done += len(part)
            bar.update(len(part))
    return coordinates, heights


def _place(fit: ClassicalEmbedding, distances: Floats, names: Sequence[Hashable]) -> Floats:
    _check_comparable(distances, names)
    points, unit = fit._place(distances, names), fit.dissimilarities.storage.unit
    heights = np.zeros(len(points))
    if not fit._kept[-1]:
        heights = scaled_squares(distances, unit).mean(axis=1) - scaled_squares(points, unit).sum(axis=1)
        heights -= fit._gram_diagonal.mean()
    return np.column_stack([points, heights])


def _check_comparable(distances: Floats, names: Sequence[Hashable]) -> None:
    if not np.isfinite(distances.max()):
        name = names[int(np.isfinite(distances).sum(axis=1).argmin())]
        raise InputError(f"{quoted([name])} cannot be compared with every landmark. Fill its gaps, or drop it.")
