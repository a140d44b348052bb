"""Additive constants: the least shift that makes a table a metric, or Euclidean."""

from collections.abc import Sequence
from math import sqrt

import numpy as np
from scipy.spatial.distance import cdist

from .._base.arrays import Floats
from .._base.blas import one_blas_thread
from .._base.parallel import Tile, share_out, upper_tiles
from .._base.storage import Storage
from .centering import gram_product, scaled_gram
from .lanczos import lanczos
from .orientation import ZERO

_LARGEST_DENSE = 200  # where Lanczos overtakes a full decomposition


def triangle_constant(d: Storage) -> float:
    # The largest |dᵢₖ − dⱼₖ| over k is the Chebyshev distance between rows i and j.
    values = d.values

    def worst(tiles: Sequence[Tile]) -> float:
        return max(((cdist(values[i], values[j], "chebyshev") - values[i, j]).max() for i, j in tiles), default=0)

    excess = float(max(share_out(worst, upper_tiles(len(d), 64))))
    return excess if excess > 1e-13 * d.largest else 0.0


def lingoes_length(d: Storage) -> float:
    """√(2c) for Lingoes' constant c, which stays in range where c does not."""
    return sqrt(2 * _most_negative(d)[0]) * d.unit


@one_blas_thread()
def cailliez_constant(d: Storage) -> float:
    """Raise a until G(a), the matrix G of d + a, has no negative eigenvalue.

    For a centred unit vector y, yᵀG(a + t)y = yᵀG(a)y + (a − yᵀDy)t + t²/2. Its larger root cannot
    pass the constant, so stepping to it for the lowest eigenvector converges from below, quadratically.
    Arnoldi's method on Cailliez's block matrix stalls on nearly Euclidean tables; this does not.
    """
    constant, vector = 0.0, None
    while True:
        depth, vector = _most_negative(d, constant, vector, slack=0.03)  # any vector gives a safe step
        if not depth:
            return constant * d.unit
        slope = constant - float(vector @ d.values @ vector) / d.unit
        root = sqrt(slope * slope + 2 * depth)
        step = 2 * depth / (root + slope) if slope > 0 else root - slope
        constant += step
        if step < 1e-7 * constant:
            return constant * d.unit


def _most_negative(
    d: Storage, constant: float = 0.0, guess: Floats | None = None, slack: float = 0.0
) -> tuple[float, Floats]:
    """How far the lowest eigenvalue of G(constant) lies below zero, and its eigenvector, in scaled units."""
    if len(d) <= _LARGEST_DENSE:
        values, vectors = np.linalg.eigh(-scaled_gram(d, constant))
        values, vectors = values[::-1], vectors[:, ::-1]
    else:
        multiply, start = gram_product(d, constant), np.random.default_rng(0).standard_normal((4, len(d)))
        if guess is not None:  # some noise stays, in case the guess is the wrong eigenvector
            start[0] += 100 * sqrt(len(d)) * guess
        values, vectors = lanczos(lambda rows: -multiply(rows), start, 1, slack)
    return float(values[0]) if values[0] > ZERO * np.abs(values).max() else 0.0, vectors[:, 0]
