"""Scores that judge every contender alike. Lower is better, and nothing here calls mdscore."""

from functools import lru_cache

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.sparse.linalg import eigsh
from scipy.spatial.distance import pdist, squareform

from .inputs import Floats, table


def gram(distances: Floats) -> Floats:
    matrix = np.square(distances) / -2
    matrix -= matrix.mean(axis=0)
    matrix -= matrix.mean(axis=1, keepdims=True)
    return matrix


@lru_cache(maxsize=1)
def leading_pairs(family: str, n: int, seed: int) -> tuple[Floats, Floats]:
    """The two largest eigenvalues and the exact classical map, by ARPACK at machine precision."""
    values, vectors = eigsh(gram(table(family, n, seed)), 2, which="LA", tol=0, v0=np.cos(np.arange(n)))
    return values[::-1], (vectors * np.sqrt(values))[:, ::-1]


def eigenvalue_error(points: Floats, exact: Floats) -> float:
    """The larger relative error of the two eigenvalues, which are the axes' sums of squares."""
    return float(np.abs(np.square(points).sum(axis=0) / exact - 1).max())


def metric_stress(points: Floats, distances: Floats) -> float:
    drawn, wanted = pdist(points), squareform(distances)
    return float(np.linalg.norm(drawn - wanted * (wanted @ drawn) / (wanted @ wanted)) / np.linalg.norm(drawn))


def nonmetric_stress(points: Floats, distances: Floats) -> float:
    """Kruskal's stress-1 with primary ties."""
    drawn = pdist(points)
    drawn = drawn[np.lexsort([drawn, squareform(distances)])]
    return float(np.linalg.norm(drawn - isotonic_regression(drawn).x) / np.linalg.norm(drawn))


def cailliez_error(constant: float, distances: Floats) -> float:
    """The least eigenvalue of the corrected G beside the largest, which the right constant makes zero."""
    corrected = gram(distances + constant * (1 - np.eye(len(distances))))
    lifted = corrected + np.trace(corrected) / len(corrected) ** 2  # moves the zero that centring always gives
    values = np.linalg.eigvalsh(lifted)
    return float(abs(values[0]) / values[-1])
