"""The largest eigenpairs of a doubly centred matrix that is known only by its products."""

from dataclasses import dataclass
from math import sqrt

import numpy as np

from ._arrays import Floats
from ._blas import one_blas_thread
from ._centering import Product
from ._errors import ConvergenceWarning, warn

_TOLERANCE = 1e-10  # of a residual, beside the largest eigenvalue in size
_MOST_STEPS = 3000


@dataclass(frozen=True)
class RitzPairs:
    """Approximate eigenpairs, largest first, with the vectors as rows."""

    values: Floats
    vectors: Floats
    residuals: Floats


@one_blas_thread()
def lanczos(multiply: Product, n: int, count: int, block: int = 1, guess: Floats | None = None) -> RitzPairs:
    """Block Lanczos with thick restarts, until the `count` largest pairs have converged.

    It works at right angles to the constant vector, which centring sends to zero, and finds
    at most `block` copies of a repeated eigenvalue.
    """
    rng = np.random.default_rng(0)
    capacity = min(n - 1, max(48, 3 * count + 10 * block))
    basis, images = np.empty((capacity + 1, n)), np.empty((capacity + 1, n))
    projected = np.zeros((capacity + 1, capacity + 1))
    basis[0] = 1 / sqrt(n)
    fresh, end = rng.standard_normal((block, n)), 1
    if guess is not None:  # some noise stays, in case the guess is the wrong eigenvector
        fresh[0] += 100 * sqrt(n) * guess
    for _ in range(_MOST_STEPS):
        begin = end
        for direction in fresh[: capacity + 1 - end]:
            basis[end] = _new_direction(direction, basis[:end], rng)
            end += 1
        images[begin:end] = multiply(basis[begin:end])
        projected[begin:end, 1:end] = images[begin:end] @ basis[1:end].T
        values, mixes = np.linalg.eigh(projected[1:end, 1:end])
        values, mixes = values[::-1], mixes.T[::-1]
        # Only the newest images reach outside the basis, so they hold every residual.
        fresh = images[begin:end] - projected[begin:end, 1:end] @ basis[1:end]
        newest = mixes[:, begin - 1 :]
        residuals = np.sqrt(np.abs(((newest @ (fresh @ fresh.T)) * newest).sum(axis=1)))
        if end == n or (end > count and residuals[:count].max() <= _TOLERANCE * np.abs(values).max()):
            break
        if end + block > capacity + 1 and capacity < n - 1:
            kept = capacity // 2
            basis[1 : kept + 1], images[1 : kept + 1] = (
                mixes[:kept] @ basis[1:end],
                mixes[:kept] @ images[1:end],
            )
            projected[1 : kept + 1, 1 : kept + 1] = np.diag(values[:kept])
            values, mixes, residuals, end = values[:kept], np.eye(kept), residuals[:kept], kept + 1
    else:
        warn(f"Lanczos did not converge in {_MOST_STEPS} steps. Try solver='dense'.", ConvergenceWarning)
    return RitzPairs(values, mixes @ basis[1:end], residuals)


@one_blas_thread()
def may_hide_a_copy(multiply: Product, pairs: RitzPairs, count: int) -> bool:
    """Whether an eigenvalue as large as the first `count` positive ones lies outside them.

    A single Lanczos run sees a repeated eigenvalue once. A second run from a new start builds
    polynomials p with ‖p(G)v‖ = 1, so an eigenvector at μ can hold at most 1/p(μ) of that start.
    Once this is far less than any random start holds, there is no such eigenvector.
    """
    kept = pairs.values[:count]
    level = 0.999 * kept[kept > 1e-9 * kept[0]][-1]
    if (pairs.values[count:] >= level).any():
        return True
    settled = pairs.residuals < 1e-2 * np.abs(level - pairs.values) / sqrt(len(pairs.values))
    settled[:count] = True
    known, n = pairs.vectors[settled], pairs.vectors.shape[1]
    if len(known) == n - 1:
        return False
    rng = np.random.default_rng(1)
    known = np.vstack([np.full(n, 1 / sqrt(n)), known])
    vector, previous = _new_direction(rng.standard_normal(size=(n,)), known, rng), np.zeros(n)
    growth, earlier_growth, beta = 1.0, 0.0, 0.0
    for _ in range(_MOST_STEPS):
        image = multiply(vector[None])[0]
        alpha = vector @ image
        image -= alpha * vector + beta * previous + (known @ image) @ known
        rise = (level - alpha) * growth - beta * earlier_growth
        beta = sqrt(image @ image)
        if rise <= 0 or rise > 1e4 * sqrt(n) * beta:
            return bool(rise <= 0)  # a change of sign means that a Ritz value has passed the level
        growth, earlier_growth, vector, previous = rise / beta, growth, image / beta, vector
    return True


def _new_direction(direction: Floats, basis: Floats, rng: np.random.Generator) -> Floats:
    """A unit vector at right angles to the basis; a random one if `direction` adds nothing."""
    while True:
        length = sqrt(direction @ direction)
        direction = direction - (basis @ direction) @ basis
        left = sqrt(direction @ direction)
        if left > 0.7 * length:
            return direction / left
        if left <= 1e-14 * length:
            direction = rng.standard_normal(len(direction))
