"""Families of inputs. Each is seeded, and comes in any size."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.spatial.distance import pdist, squareform

Floats = NDArray[np.float64]


def community(n: int, rng: np.random.Generator) -> Floats:
    """Counts of 60 species, each most common at its own place on two gradients, with a few strays."""
    sites, optima = rng.random((n, 1, 2)), rng.random((60, 2))
    counts = rng.poisson(20 * np.exp(-12 * np.square(sites - optima).sum(axis=2)))
    return (counts + (rng.random((n, 60)) < 0.05)).astype(float)


def features(n: int, rng: np.random.Generator) -> Floats:
    """Twenty normal features; the spread of the k-th is 1/k."""
    return rng.standard_normal((n, 20)) / np.arange(1, 21)


def flat_features(n: int, rng: np.random.Generator) -> Floats:
    """Two hundred normal features; the variance of the k-th is only 1/√k."""
    return rng.standard_normal((n, 200)) * np.arange(1, 201) ** -0.25


def mixed_columns(n: int, rng: np.random.Generator) -> pd.DataFrame:
    """Six columns of numbers and four of categories."""
    frame = pd.DataFrame(features(n, rng)[:, :6], columns=list("abcdef"))
    return frame.assign(**{name: rng.choice(list("uvwxy"), n) for name in "ghij"})


def _ratings(n: int, rng: np.random.Generator) -> Floats:
    distances = pdist(features(n, rng))
    return np.clip(np.ceil(3 * distances / distances.mean() + rng.normal(0, 0.3, len(distances))), 1, 7)


FAMILIES: dict[str, Callable[[int, np.random.Generator], Floats]] = {
    "Bray–Curtis": lambda n, rng: pdist(community(n, rng), "braycurtis"),
    "Euclidean": lambda n, rng: pdist(features(n, rng)),
    "slow spectrum": lambda n, rng: pdist(flat_features(n, rng)),
    "heavy ties": _ratings,
}


@lru_cache(maxsize=1)
def table(family: str, n: int, seed: int) -> Floats:
    return squareform(FAMILIES[family](n, np.random.default_rng(seed)))
