"""Lanczos with one vector, for a table of middling size, where the bookkeeping of blocks would cost most.

It handles the usual case, a few distinct positive eigenvalues, and gives up on any other.
"""

from functools import lru_cache
from math import sqrt

import numpy as np
from scipy.linalg.blas import dgemv, dsymv
from scipy.linalg.lapack import dstev

from .._base.arrays import Floats, frozen, scaled_squares
from .._base.storage import Storage

_MOST_STEPS, _FIRST_CHECK = 70, 10
_ANGLE = 1e-7  # to which an eigenvector is found
_ROUND_OFF = 1e-14  # of a residual, beside the largest eigenvalue
_CLEAR = 1e-4  # eigenvalues this far apart, beside the largest, are clearly distinct, and clearly not zero
_SURE = 1e-4  # a hidden eigenvector is ruled out once it would have to be this rare in a random start


def short_lanczos(table: Storage, count: int) -> tuple[Floats, Floats] | None:
    """The `count` largest eigenvalues of the scaled G and their eigenvectors as columns, or None."""
    n, squares = len(table), scaled_squares(table.values, table.unit).T  # BLAS takes columns first
    first_start, second_start = _starts(n)
    # 1. Grow a Krylov space until the leading pairs have converged.
    krylov, next_check = _Krylov(squares, np.empty((0, n)), first_start), max(_FIRST_CHECK, count + 2)
    while True:
        krylov.grow(next_check)
        values, mixes = krylov.ritz_pairs()
        gaps = -np.diff(np.append(values, 0)[: count + 1])
        if len(values) < count or not values[count - 1] > _CLEAR * np.abs(values).max():
            return None
        allowed = _ANGLE * np.minimum(gaps, np.append(np.inf, gaps[:-1])) + _ROUND_OFF * values[0]
        excess = (krylov.lengths[-1] * np.abs(mixes[-1, :count]) / allowed).max()
        if excess <= 1:
            break
        if next_check >= _MOST_STEPS:
            return None
        next_check = min(_MOST_STEPS, next_check + 2 + int(1.5 * np.log10(excess)))
    if gaps.min() < _CLEAR * values[0]:
        return None
    vectors = mixes[:, :count].T @ krylov.basis[1 : len(values) + 1]

    # 2. One vector sees only one copy of a repeated eigenvalue. There is no other if G's norm leaves no room for it,
    means = table.row_squares / n
    norm = (np.vdot(squares.T, squares.T) - 2 * n * means @ means + (n * means.mean()) ** 2) / 4
    others = np.delete(values, slice(count, count + 1))  # by interlacing, all but the next are matched by larger ones
    if norm - others @ others < 0.9 * values[count - 1] ** 2:
        return values[:count], vectors.T
    # or if a second start, at right angles to the pairs found, has next to no part along one.
    if _Krylov(squares, vectors, second_start).stays_below(values[count - 1] - _CLEAR * values[0] / 2):
        return values[:count], vectors.T
    return None


@lru_cache(maxsize=4)
def _starts(n: int) -> Floats:
    return frozen(np.random.default_rng(0).standard_normal((2, n)))


class _Krylov:
    """An orthonormal basis in which G is tridiagonal, at right angles to the constant and to `known` vectors."""

    def __init__(self, squares: Floats, known: Floats, start: Floats) -> None:
        self.squares, self.size, self.diagonal, self.lengths = squares, len(known) + 1, list[float](), list[float]()
        self.basis = np.empty((self.size + _MOST_STEPS + 1, len(start)))
        self.basis[0], self.basis[1 : self.size] = len(start) ** -0.5, known
        self._add(start.copy())

    def grow(self, steps: int) -> None:
        while len(self.diagonal) < steps:
            own, length = self._add(dsymv(-0.5, self.squares, self.basis[self.size - 1]))
            self.diagonal.append(own)
            self.lengths.append(length)

    def ritz_pairs(self) -> tuple[Floats, Floats]:
        values, mixes, _ = dstev(self.diagonal, self.lengths[:-1])
        return values[::-1], mixes[:, ::-1]

    def stays_below(self, bound: float) -> bool:
        """Whether all the eigenvalues are below the bound.

        The start's part along an eigenvector is at most one over the Lanczos polynomials at its eigenvalue. They grow
        fast above the spectrum, and change sign at the bound once an estimate has passed it.
        """
        before, now, last_length = 0.0, 1.0, 0.0
        for step in range(1, _MOST_STEPS + 1):
            self.grow(step)
            before, now = now, ((bound - self.diagonal[-1]) * now - last_length * before) / self.lengths[-1]
            last_length = self.lengths[-1]
            if now <= 0 or now * _SURE > len(self.squares) ** 0.5:
                return now > 0
        return False

    def _add(self, vector: Floats) -> tuple[float, float]:
        """Append the vector's new part. Returns its overlap with the last vector, and the length of that part."""
        basis = self.basis[: self.size].T
        overlaps = dgemv(1.0, basis, vector, trans=1)
        vector = dgemv(-1.0, basis, overlaps, 1.0, vector, overwrite_y=1)
        vector = dgemv(-1.0, basis, dgemv(1.0, basis, vector, trans=1), 1.0, vector, overwrite_y=1)  # twice is enough
        length = sqrt(vector.dot(vector)) + 1e-300
        np.divide(vector, length, out=self.basis[self.size])
        self.size += 1
        return overlaps[-1], length
