"""The largest eigenpairs of a doubly centred matrix that is known only by its products."""

from collections.abc import Callable
from math import sqrt

import numpy as np

from .._base.arrays import Floats
from .._base.blas import one_blas_thread
from .._base.errors import ConvergenceWarning, warn
from .orientation import ZERO, through_ties

# Takes vectors as rows and returns their images as rows.
Product = Callable[[Floats], Floats]

_MOST_STEPS, _FIRST_CHECK = 3000, 3
_LARGE = 2500  # objects from which a product costs far more than the rest of a step
_LEAST_CAPACITY, _ROOM_PER_PAIR, _BLOCKS_PER_RESTART = 48, 3, 10  # the size of the basis
_DIGITS_PER_STEP = 2  # a step seldom gains more, so checks in between would be wasted

# How small a residual must be.
_FINEST = 1e-10  # beside the largest eigenvalue in size
_OWN_SHARE, _ROUND_OFF = 1e-6, 1e-15  # beside its own eigenvalue, but no less than round-off beside the largest
_LARGE_ANGLE = 1e-5  # beside the gap to the next eigenvalue, on a large table

_TINY = 1e-290
_WELL_APART, _ORTHOGONAL = 1e-3, 1e-8  # the least ratio of squared lengths, and the most overlap, of settled rows


@one_blas_thread()
def lanczos(multiply: Product, start: Floats, count: int, slack: float = 0.0) -> tuple[Floats, Floats]:
    """Block Lanczos with thick restarts, until the `count` largest pairs, and any that tie with them, have converged.

    It returns all its estimates of eigenvalues, descending, and the eigenvectors of the converged ones
    as columns. It works at right angles to the constant vector, which centring sends to zero. Of a
    repeated eigenvalue it is sure to find only as many copies as `start` has rows. A residual within
    the share `slack` of its own eigenvalue always counts as converged.
    """
    (block, n), rng = start.shape, np.random.default_rng(0)
    capacity = min(n, max(_LEAST_CAPACITY, _ROOM_PER_PAIR * count + _BLOCKS_PER_RESTART * block))
    basis, projected = np.empty((capacity, n)), np.zeros((capacity, capacity))
    basis[0] = 1 / sqrt(n)
    fresh, end, next_check = start, 1, _FIRST_CHECK
    for step in range(1, _MOST_STEPS + 1):
        # 1. Add a block to the basis, and multiply it.
        begin, end = end, min(end + block, n)
        basis[begin:end] = _new_directions(fresh, basis[:begin], end - begin, rng)
        images = multiply(basis[begin:end])
        projected[begin:end, 1:end] = images @ basis[1:end].T
        # Only the newest images reach outside the basis, so they hold every residual.
        fresh = images - projected[begin:end, 1:end] @ basis[1:end]
        full = end == n or (capacity < n and end + block > capacity)
        if not full and (end <= count + 1 or step < next_check):
            continue

        # 2. See how far the best estimates in the basis are from converged.
        values, mixes = np.linalg.eigh(projected[1:end, 1:end])
        values, mixes = values[::-1], mixes.T[::-1]
        wanted = through_ties(values, count)
        leading = mixes[:wanted] @ basis[1:end]
        newest = mixes[:wanted, begin - 1 :]
        residuals = np.sqrt(np.abs(((newest @ (fresh @ fresh.T)) * newest).sum(axis=1)))
        excess = (residuals / np.maximum(_tolerances(values, n), slack * values)[:wanted]).max()
        if end == n or excess <= 1:
            break
        next_check = step + (1 if n >= _LARGE else int(np.log10(excess) / _DIGITS_PER_STEP))

        # 3. When the basis is full, keep its better half.
        if full:
            kept = capacity // 2
            basis[1 : kept + 1] = mixes[:kept] @ basis[1:end]
            projected[1 : kept + 1, 1 : kept + 1], end = np.diag(values[:kept]), kept + 1
    else:
        warn(f"Lanczos did not converge in {_MOST_STEPS} steps. Try solver='dense'.", ConvergenceWarning)
    return values, leading.T


def _tolerances(values: Floats, n: int) -> Floats:
    """How small each residual must be.

    On a large table it is enough that it be 1e-5 of the gap to the next eigenvalue. The eigenvector
    is then right to an angle of about 1e-5, and the eigenvalue to 1e-10.
    """
    steps = -np.diff(values)
    gaps = np.minimum(np.append(steps, 0), np.append(np.inf, steps))
    largest = np.abs(values).max()
    # A thin axis, such as the one within two distant groups, is judged by its own size unless it is round-off.
    own = np.where(values > ZERO * largest, _OWN_SHARE * values + _ROUND_OFF * largest, np.inf)
    tolerances = np.minimum(own, _FINEST * largest)
    return np.maximum(tolerances, _LARGE_ANGLE * gaps) if n >= _LARGE else tolerances


def _new_directions(rows: Floats, basis: Floats, count: int, rng: np.random.Generator) -> Floats:
    """Orthonormal rows at right angles to the basis, which span `rows`; random ones where those add nothing."""
    while True:
        squares, mixes = np.linalg.eigh(rows @ rows.T)
        squares, mixes = squares[-count:], mixes.T[-count:]
        noise = _ROUND_OFF * squares[-1] + _TINY
        rows = (mixes / np.sqrt(np.maximum(squares, noise))[:, None]) @ rows
        if squares[0] <= noise:
            rows += 1e-16 * rng.standard_normal(rows.shape)  # lost beside a real direction; later rounds raise it
        overlaps = rows @ basis.T
        rows -= overlaps @ basis
        if squares[0] > _WELL_APART * squares[-1] + _TINY and np.abs(overlaps).max() < _ORTHOGONAL:
            return rows  # so little was changed that round-off cannot have grown
