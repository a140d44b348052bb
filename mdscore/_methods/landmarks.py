"""Landmark scaling: a map of a few objects, in which all the others are placed."""

from typing import Any

import numpy as np

from .._base.arrays import frozen, random_generator
from .._base.errors import TooLargeError, check_choice, check_count, check_dimensions
from .._base.limits import CLASSICAL, TRANSFORMED
from .._maps.embedding import Embedding
from .._tables.square import check_enough
from ._landmarks.choice import representatives
from ._landmarks.classical import classical_landmarks
from ._landmarks.result import LandmarkEmbedding
from ._landmarks.sample import sample_pairs
from ._landmarks.sources import source_of
from ._landmarks.stress import StressPlacer
from ._landmarks.survey import survey_of
from .flat import metric_mds, nonmetric_mds

__all__ = ["LandmarkEmbedding", "landmark_mds"]

_USUAL_LANDMARKS = {"classical": 300, "metric": 800, "nonmetric": 800}
_LIMITS = {"classical": CLASSICAL, "metric": TRANSFORMED, "nonmetric": TRANSFORMED}


def landmark_mds(
    features: Any,
    n_components: int = 2,
    metric: Any = "euclidean",
    *,
    method: str = "classical",
    n_objects: int | None = None,
    n_landmarks: int | None = None,
    n_init: int | None = None,
    max_iter: int = 2000,
    tol: float | None = None,
    rng: Any = 0,
    progress: bool | None = None,
    **options: Any,
) -> LandmarkEmbedding:
    """An approximate map, in time and memory proportional to the number of objects.

    A random few, the landmarks, are scaled in full, and each other object is placed by its distances to them.

    Parameters
    ----------
    features
        A DataFrame, an array, a SciPy sparse matrix or a Dask array, with a row per object. Or a function that
        takes two arrays of positions, from 0 to ``n_objects`` − 1, and returns the table of distances between them.
    metric, **options
        As in `Dissimilarities.from_features`. A sparse matrix stays sparse with ``"euclidean"``,
        ``"sqeuclidean"``, ``"cosine"``, ``"cityblock"``, ``"braycurtis"``, ``"jaccard"`` and ``"dice"``.
        Its empty rows have a cosine distance of 1 from the others, as in scikit-learn.
    method
        ``"classical"`` places the objects in 30 more of the landmarks' axes than are wanted, and keeps their own
        principal axes. It is exact for Euclidean data with no more dimensions than that. If a rare group lies
        far off those axes, some of its members join the landmarks.
        ``"metric"`` and ``"nonmetric"`` scale the landmarks with `metric_mds` or `nonmetric_mds`, and put each
        object where its own stress is least. Their landmarks are a stratified sample, in which remote objects
        are more likely to be chosen and weigh less.
    n_objects
        How many objects a function knows.
    n_landmarks
        By default 300 for a classical map and 800 for the others.
    n_init, max_iter, tol
        For the stress map of the landmarks, as in `metric_mds`.
    rng
        A seed or generator.
    progress
        Show a progress bar: always, never or, by default, once the run has taken two seconds.

    Examples
    --------
    >>> rows = np.random.default_rng(0).uniform(size=(5000, 2))
    >>> mdscore.procrustes(mdscore.landmark_mds(rows), rows).disparity < 1e-20
    True
    >>> round(mdscore.landmark_mds(rows, metric="cityblock", method="metric").stress, 2)
    0.09
    >>> days_apart = lambda some, others: abs(some[:, None] - others)
    >>> float(np.ptp(mdscore.landmark_mds(days_apart, 1, n_objects=366).coordinates).round(6))
    365.0

    References
    ----------
    De Silva and Tenenbaum (2004).
    """
    check_choice("method", method, list(_USUAL_LANDMARKS))
    source, rng = source_of(features, n_objects), random_generator(rng)
    n = len(source.labels)
    check_enough(n)
    count = _landmark_count(n_landmarks, method, n)
    check_dimensions(n_components, count)
    measure = source.metric(metric, options)
    own_map: Embedding
    if method == "classical":
        coordinates, survey, place, own_map = classical_landmarks(source, measure, count, n_components, rng, progress)
    else:
        landmarks, weights = representatives(source, measure, count, rng, progress)
        survey, table = survey_of(source, measure, landmarks)
        scale = metric_mds if method == "metric" else nonmetric_mds
        pair_weights = np.outer(weights, weights) if weights.min() < 1 else None
        search: dict[str, Any] = {"n_init": n_init, "max_iter": max_iter, "tol": tol, "rng": rng, "progress": progress}
        own_map = scale(table, n_components, pair_weights, **search)
        place = StressPlacer(own_map, weights)
        coordinates = survey.coordinates(source, place, n_components, progress)
    return LandmarkEmbedding(
        coordinates=coordinates,
        labels=source.labels,
        method=method,
        landmarks=frozen(survey.landmarks),
        landmark_map=own_map,
        _survey=None if callable(features) else survey,
        _place=place,
        _sample=sample_pairs(source, measure, rng),
    )


def _landmark_count(asked: int | None, method: str, n: int) -> int:
    count, limit = _USUAL_LANDMARKS[method] if asked is None else asked, _LIMITS[method]
    check_count("n_landmarks", count, 2)
    if min(count, n) > limit.objects:
        raise TooLargeError(
            f"A {method} map takes at most {limit.objects:,} landmarks; {min(count, n):,} would need about "
            f"{min(count, n) ** 2 * limit.bytes_per_cell / 1e9:,.1f} GB of memory. A few thousand are plenty."
        )
    return min(count, n)
