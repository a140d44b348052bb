"""Growth with n, and tables that are kept outside memory."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any
from unittest.mock import patch

import dask.array as da
import numpy as np
from distributed import Client
from scipy.spatial.distance import pdist, squareform

import mdscore
from mdscore._base.progress import Progress

from . import accuracy, inputs
from .inputs import Floats
from .measure import Contender, Measurement, Race, timed


def races(seed: int, folder: Path) -> Iterator[Race]:
    for n in (316, 1000, 3162, 10_000):
        yield Race("one step", "slow spectrum", n, partial(_steps, n, seed))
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
