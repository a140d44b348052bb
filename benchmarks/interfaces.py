"""The other things that people call: checks, conversions, the file reader, the estimators and the import."""

import subprocess
import sys
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from skbio import DistanceMatrix
from sklearn import manifold

import mdscore
from mdscore import Dissimilarities, estimators

from . import accuracy, inputs
from .measure import Contender, Race, timed
from .r_peers import in_r

_FAMILY = "Bray–Curtis"
_SCIPY_PARTS = "cluster.hierarchy", "linalg", "optimize", "sparse.csgraph", "spatial.distance"


def races(seed: int, folder: Path) -> Iterator[Race]:
    for n in (100, 5000):
        yield Race("validation", _FAMILY, n, partial(_validation, n, seed))
        yield Race("Gower", "mixed columns", n, partial(_gower, n, seed))
        yield Race("reading a CSV file", _FAMILY, n, partial(_reading, n, seed, folder))
    for n in (100, 1000):
        yield Race("triangle constant", _FAMILY, n, partial(_triangle, n, seed))
    for name, sizes in {"ClassicalMDS": (100, 5000), "MetricMDS": (100, 2000), "NonmetricMDS": (100, 500)}.items():
        score = accuracy.nonmetric_stress if name == "NonmetricMDS" else accuracy.metric_stress
        for n in sizes:
            scored = partial(_scored, score, n, seed)
            yield Race(f"{name} estimator", "Euclidean", n, partial(_estimator, name, n, seed), "stress-1", scored)
    yield Race("import", "new process", 0, _import)


def _scored(score: Any, n: int, seed: int, points: inputs.Floats) -> float:
    return score(points, inputs.table("Euclidean", n, seed))


def _validation(n: int, seed: int) -> Mapping[str, Contender]:
    values = inputs.table(_FAMILY, n, seed)
    return {
        "mdscore": timed(lambda: len(Dissimilarities(values))),
        "scikit-bio, on a copy": timed(lambda: DistanceMatrix(values.copy()).shape),
    }


def _gower(n: int, seed: int) -> Mapping[str, Contender]:
    frame = inputs.mixed_columns(n, np.random.default_rng(seed))
    return {
        "mdscore": timed(lambda: len(Dissimilarities.from_features(frame))),
        "R daisy": in_r("daisy", (-1,), frame=frame),
    }


def _reading(n: int, seed: int, folder: Path) -> Mapping[str, Contender]:
    path, names, numbers = folder / "table.csv", [f"site {k}" for k in range(n)], ",%.6f" * n
    with path.open("w") as file:
        print("", *names, sep=",", file=file)
        for name, row in zip(names, inputs.table(_FAMILY, n, seed), strict=True):
            print(name + numbers % tuple(row), file=file)
    return {
        "mdscore": timed(lambda: mdscore.read_matrix(path).to_numpy().shape, seconds=6),
        "pandas": timed(lambda: pd.read_csv(path, index_col=0).to_numpy().shape, seconds=6),
    }


def _triangle(n: int, seed: int) -> Mapping[str, Contender]:
    values = inputs.table(_FAMILY, n, seed)
    return {
        "mdscore": timed(lambda: mdscore.additive_constant(values)),
        "plain NumPy": timed(lambda: max((values - (row[:, None] + row)).max() for row in values)),
    }


def _estimator(name: str, n: int, seed: int) -> Mapping[str, Contender]:
    rows = inputs.features(n, np.random.default_rng(seed))
    if name == "ClassicalMDS":
        ours, peer = estimators.ClassicalMDS(), manifold.ClassicalMDS()
    else:
        ours = getattr(estimators, name)(n_init=1)
        peer = manifold.MDS(metric_mds=name == "MetricMDS", init="classical_mds", n_init=1)
    return {"mdscore": timed(lambda: ours.fit_transform(rows)), "scikit-learn": timed(lambda: peer.fit_transform(rows))}


def _import() -> Mapping[str, Contender]:
    def importing(modules: str) -> Contender:
        return timed(lambda: subprocess.run([sys.executable, "-c", f"import {modules}"], check=True))

    return {"mdscore": importing("mdscore"), "its SciPy parts": importing(",".join(f"scipy.{p}" for p in _SCIPY_PARTS))}
