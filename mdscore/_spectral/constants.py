"""Additive constants: the least shift that makes a table a metric, or Euclidean."""

from collections.abc import Sequence
from math import sqrt
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from .._base.arrays import Floats
from .._base.blas import one_blas_thread
from .._base.errors import check_choice
from .._base.limits import CLASSICAL, TRIANGLE
from .._base.parallel import Tile, share_out, upper_tiles
from .._tables.dissimilarities import Dissimilarities, Shift, as_complete
from .centering import gram_product, scaled_gram
from .lanczos import lanczos
from .orientation import ZERO

_LARGEST_DENSE = 200  # where Lanczos overtakes a full decomposition


def additive_constant(d: Any, method: str = "triangle") -> float:
    """The least constant that repairs a table; 0 if it needs none.

    Parameters
    ----------
    d
        `Dissimilarities`, or anything that it accepts, with no pair missing.
    method
        ``"triangle"``: the least a for which d + a obeys the triangle inequality.
        ``"cailliez"``: the least a for which d + a is Euclidean.
        ``"lingoes"``: the least c for which √(d² + 2c) is Euclidean.

    Examples
    --------
    >>> d = mdscore.datasets.dogs_and_wolves()
    >>> [round(mdscore.additive_constant(d, m), 3) for m in ("triangle", "cailliez", "lingoes")]
    [11.0, 16.626, 187.249]

    References
    ----------
    Lingoes (1971); Cailliez (1983).
    """
    return _as_constant(correction(d, method))


def added_constant(corrected: Dissimilarities) -> float:
    """The `additive_constant` that a corrected table was given, without finding it again."""
    return _as_constant(corrected._shifts[-1])


def _as_constant(shift: Shift) -> float:
    kind, amount = shift
    return amount if kind == "plain" else amount * amount / 2


def correction(d: Any, method: str) -> Shift:
    check_choice("method", method, ["triangle", "cailliez", "lingoes"])
    table = as_complete(d, "An additive constant", TRIANGLE if method == "triangle" else CLASSICAL)
    if method == "triangle":
        return "plain", _triangle(table)
    if method == "lingoes":
        return "squares", sqrt(2 * _most_negative(table)[0]) * table._unit
    return "plain", _cailliez(table) * table._unit


def _triangle(d: Dissimilarities) -> float:
    # The largest |dᵢₖ − dⱼₖ| over k is the Chebyshev distance between rows i and j.
    values = d.values

    def worst(tiles: Sequence[Tile]) -> float:
        return max(((cdist(values[i], values[j], "chebyshev") - values[i, j]).max() for i, j in tiles), default=0)

    excess = float(max(share_out(worst, upper_tiles(len(d), 64))))
    return excess if excess > 1e-13 * d._largest else 0.0


@one_blas_thread()
def _cailliez(d: Dissimilarities) -> float:
    """Raise a until G(a), the matrix G of d + a, has no negative eigenvalue.

    For a centred unit vector y, yᵀG(a + t)y = yᵀG(a)y + (a − yᵀDy)t + t²/2. Its larger root cannot
    pass the constant, so stepping to it for the lowest eigenvector converges from below, quadratically.
    Arnoldi's method on Cailliez's block matrix stalls on nearly Euclidean tables; this does not.
    """
    constant, vector = 0.0, None
    while True:
        depth, vector = _most_negative(d, constant, vector, slack=0.03)  # any vector gives a safe step
        if not depth:
            return constant
        slope = constant - float(vector @ d.values @ vector) / d._unit
        root = sqrt(slope * slope + 2 * depth)
        step = 2 * depth / (root + slope) if slope > 0 else root - slope
        constant += step
        if step < 1e-7 * constant:
            return constant


def _most_negative(
    d: Dissimilarities, constant: float = 0.0, guess: Floats | None = None, slack: float = 0.0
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
