"""Growth with n, landmarks, and tables that are kept outside memory."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any
from unittest.mock import patch

import dask.array as da
import numpy as np
from distributed import Client
from scipy.spatial import procrustes
from scipy.spatial.distance import cdist, pdist, squareform

import mdscore
from mdscore._base.progress import Progress

from . import accuracy, inputs
from .inputs import Floats
from .measure import Contender, Measurement, Race, timed

_FEATURES = {
    "Bray–Curtis": (inputs.community, "braycurtis"),
    "Euclidean": (inputs.features, "euclidean"),
    "slow spectrum": (inputs.flat_features, "euclidean"),
}


def races(seed: int, folder: Path) -> Iterator[Race]:
    for n in (316, 1000, 3162, 10_000):
        yield Race("one step", "slow spectrum", n, partial(_steps, n, seed))
    for family in _FEATURES:
        score = partial(_disparity, family, seed)
        yield Race("landmarks", family, 5000, partial(_landmark_error, family, seed), "Procrustes disparity", score)
    for n in (100_000, 1_000_000):
        yield Race("landmarks", "Euclidean", n, partial(_landmarks, n, seed))
    n = 16_000
    yield Race("outside memory", "city block", n, partial(_outside, n, seed, folder), "μ₁", lambda values: values[0])


def _seconds_per_step(method: Callable[..., Any], options: Mapping[str, Any], table: Any) -> float:
    """The mean time between a descent's reports of progress. The first and last are left out, with the setting up."""
    reports = []
    with patch.object(Progress, "update", lambda *_: reports.append(perf_counter())):
        method(table, **options)
    return float(np.diff(reports)[1:-1].mean())


def _steps(n: int, seed: int) -> Mapping[str, Contender]:
    key = "slow spectrum", n, seed
    options = {"init": accuracy.leading_pairs(*key)[1], "tol": 0, "max_iter": 32}

    def per_step(method: Any) -> Measurement:
        descend = partial(_seconds_per_step, method, options)
        result = timed(descend, lambda: mdscore.Dissimilarities(inputs.table(*key)))()
        return Measurement(result.answer, result.megabytes, None)

    return {"metric": partial(per_step, mdscore.metric_mds), "non-metric": partial(per_step, mdscore.nonmetric_mds)}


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


def _chunk(path: Path, block_info: Any) -> Floats:
    return np.array(np.load(path, mmap_mode="r")[tuple(slice(*ends) for ends in block_info[None]["array-location"])])


def _outside(n: int, seed: int, folder: Path) -> Mapping[str, Contender]:
    path = folder / "table.npy"
    np.save(path, squareform(pdist(inputs.features(n, np.random.default_rng(seed)), "cityblock")))
    chunks = da.map_blocks(partial(_chunk, path), chunks=((2000,) * (n // 2000),) * 2, meta=np.empty((0, 0)))

    def scaled(table: Any) -> Floats:
        return mdscore.classical_mds(table, progress=False).eigenvalues

    def cluster() -> Client:
        return Client(n_workers=2, threads_per_worker=1, memory_limit="600MB", dashboard_address=None)

    def on_cluster(client: Client) -> Floats:
        with client:
            return scaled(chunks)

    return {
        "memory-mapped file": timed(lambda: scaled(np.load(path, mmap_mode="r"))),
        "Dask, two workers": timed(on_cluster, cluster, seconds=0),
        "loaded into memory": timed(lambda: scaled(np.load(path))),
    }
