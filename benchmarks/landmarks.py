"""Landmark maps: how near they come to the full ones, and what they cost."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import dask.array as da
import numpy as np
from scipy.optimize import isotonic_regression
from scipy.sparse import csr_array
from scipy.spatial import procrustes
from scipy.spatial.distance import cdist, pdist

import mdscore

from . import accuracy, inputs
from .inputs import Floats
from .measure import Contender, Race, timed

_FEATURES = {
    "Bray–Curtis": (inputs.community, "braycurtis"),
    "Euclidean": (inputs.features, "euclidean"),
    "slow spectrum": (inputs.flat_features, "euclidean"),
}
_JUDGED = 3000  # a stress map is scored on all the pairs of its first so many rows


def races(seed: int, folder: Path) -> Iterator[Race]:
    for family in _FEATURES:
        score = partial(_disparity, family, seed)
        yield Race("landmarks", family, 5000, partial(_landmark_error, family, seed), "Procrustes disparity", score)
    for n in (100_000, 1_000_000):
        yield Race("landmarks", "Euclidean", n, partial(_landmarks, n, seed))
    for method, n in (("metric", 10_000), ("nonmetric", 3000)):
        contenders, stress = partial(_beside_full, method, n, seed), partial(_stress, method, n, seed)
        yield Race(f"{method} landmarks", "clusters", n, contenders, "stress-1", stress)
        for n in (100_000, 1_000_000):
            contenders, stress = partial(_stress_maps, method, n, seed), partial(_stress, method, n, seed)
            yield Race(f"{method} landmarks", "clusters", n, contenders, "stress-1", stress)
    yield Race("metric landmarks", "documents", 100_000, partial(_documents, 100_000, seed))


def _landmark_map(family: str, seed: int) -> Callable[..., mdscore.LandmarkEmbedding]:
    make, metric = _FEATURES[family]
    return partial(mdscore.landmark_mds, make(5000, np.random.default_rng(seed)), metric=metric, progress=False)


def _disparity(family: str, seed: int, count: int) -> float:
    """The median over nine choices of landmarks, since one can be lucky."""
    exact, scale = accuracy.leading_pairs(family, 5000, seed)[1], _landmark_map(family, seed)
    return float(np.median([procrustes(exact, scale(n_landmarks=count, rng=k).coordinates)[2] for k in range(9)]))


def _landmark_error(family: str, seed: int) -> Mapping[str, Contender]:
    scale = _landmark_map(family, seed)

    def with_landmarks(count: int) -> Contender:
        return timed(lambda: len(scale(n_landmarks=count).landmarks))

    return {f"{count} landmarks": with_landmarks(count) for count in (300, 1000)}


def _landmarks(n: int, seed: int) -> Mapping[str, Contender]:
    rows = inputs.features(n, np.random.default_rng(seed))

    def scaled(features: Any, **options: Any) -> Contender:
        return timed(lambda: mdscore.landmark_mds(features, progress=False, **options).coordinates.shape)

    return {
        "NumPy array": scaled(rows),
        "Dask array": scaled(da.from_array(rows, chunks=(50_000, -1), name=False)),
        "function": scaled(lambda some, others: cdist(rows[some], rows[others]), n_objects=n),
    }


def _clusters(n: int, seed: int) -> Floats:
    """Fifty features, in ten round clusters, in random order."""
    rng = np.random.default_rng(seed)
    return 2 * rng.standard_normal((10, 50))[rng.integers(10, size=n)] + rng.standard_normal((n, 50))


def _stress(method: str, n: int, seed: int, points: Floats) -> float:
    given, drawn = pdist(_clusters(n, seed)[:_JUDGED]), pdist(points)
    if method == "metric":
        fitted = given * (given @ drawn) / (given @ given)
    else:
        drawn = drawn[np.argsort(given)]
        fitted = isotonic_regression(drawn).x
    return float(np.linalg.norm(fitted - drawn) / np.linalg.norm(drawn))


def _stress_map(features: Any, method: str, **options: Any) -> Contender:
    return timed(lambda: mdscore.landmark_mds(features, method=method, progress=False, **options).coordinates[:_JUDGED])


def _beside_full(method: str, n: int, seed: int) -> Mapping[str, Contender]:
    rows, scale = _clusters(n, seed), mdscore.metric_mds if method == "metric" else mdscore.nonmetric_mds

    def in_full() -> Floats:
        return scale(mdscore.Dissimilarities.from_features(rows, "euclidean"), progress=False).coordinates[:_JUDGED]

    return {"landmarks": _stress_map(rows, method), "the whole table": timed(in_full, seconds=0)}


def _stress_maps(method: str, n: int, seed: int) -> Mapping[str, Contender]:
    rows = _clusters(n, seed)
    return {"landmarks": _stress_map(rows, method), "classical landmarks": _stress_map(rows, "classical")}


def _documents(n: int, seed: int) -> Mapping[str, Contender]:
    """Sixty words each, from a vocabulary of 50,000 whose common words differ between twenty topics."""
    rng = np.random.default_rng(seed)
    words = (rng.zipf(1.2, (n, 60)) + 25 * rng.integers(20, size=(n, 1))) % 50_000
    counts = csr_array((np.ones(words.size), (np.arange(n).repeat(60), words.ravel())), (n, 50_000))
    return {"sparse matrix": _stress_map(counts.sqrt(), "metric", metric="cosine")}
