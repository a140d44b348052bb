"""Flat space, as the engine sees it."""

import numpy as np

from .._base.arrays import Floats
from ._space import Pairs, Space


class Euclidean(Space):
    """Distances by one matrix product, for speed. Results measure theirs again exactly."""

    scales_freely = True

    def __init__(self, dimension: int) -> None:
        self.dimension = dimension

    def distances(self, a: Floats, b: Floats) -> Floats:
        squares = _lifted(a) @ _lowered(_lifted(b))
        return np.sqrt(squares, out=squares)

    def gradients(self, a: Floats, b: Floats, distances: Floats, slopes: Floats) -> tuple[Floats, Floats]:
        return chord_gradients(a, b, np.divide(slopes, distances, out=slopes))

    def _pairs(self, points: Floats) -> Pairs:
        return FlatPairs(points)


class FlatPairs(Pairs):
    """The points are lifted once for all tiles, and a tile only adds to Σⱼ pullᵢⱼ(xⱼ, 1)."""

    def __init__(self, points: Floats, precision: type[np.floating] = np.float64) -> None:
        self.points, self.width = points, points.shape[1] + 1
        self.lifted = _lifted(points)
        self.lowered, self.with_ones = _lowered(self.lifted), self.lifted[:, :-1].astype(precision, copy=False)

    def distances(self, rows: slice, columns: slice) -> Floats:
        # This product cancels for close pairs, so it always has double precision.
        squares = (self.lifted[rows] @ self.lowered[:, columns]).astype(self.with_ones.dtype, copy=False)
        return np.sqrt(squares, out=squares)

    def pulls(self, rows: slice, columns: slice, distances: Floats, slopes: Floats) -> tuple[Floats, Floats]:
        slopes /= distances
        return slopes @ self.with_ones[columns], slopes.T @ self.with_ones[rows]

    def pulls_within(self, rows: slice, distances: Floats, slopes: Floats) -> Floats:
        slopes /= distances
        return slopes @ self.with_ones[rows]

    def gradient(self, sums: Floats) -> Floats:
        return _chords(self.points, sums)


def _lifted(points: Floats) -> Floats:
    """Rows (x, 1, |x|²). The squares are raised past round-off, so that no distance comes out as zero."""
    n, m = points.shape
    lifted, squares = np.empty((n, m + 2)), np.vecdot(points, points)
    lifted[:, :m], lifted[:, m] = points, 1
    lifted[:, -1] = squares * (1 + 1e-15 * (2 + m)) + (1e-18 * squares.sum() / n + 1e-200)
    return lifted


def _lowered(lifted: Floats) -> Floats:
    """Columns (−2y, |y|², 1), whose products with lifted rows are squared distances."""
    lowered = np.multiply(lifted.T, -2, order="C")
    lowered[-2], lowered[-1] = lifted[:, -1], 1
    return lowered


def chord_gradients(a: Floats, b: Floats, pulls: Floats) -> tuple[Floats, Floats]:
    """Σⱼ pullsᵢⱼ(aᵢ − bⱼ) for each row of `a`, and its counterpart for `b`."""
    return _chords(a, pulls @ _with_ones(b)), _chords(b, pulls.T @ _with_ones(a))


def _chords(points: Floats, sums: Floats) -> Floats:
    return sums[:, -1:] * points - sums[:, :-1]


def _with_ones(points: Floats) -> Floats:
    padded = np.ones((len(points), points.shape[1] + 1))
    padded[:, :-1] = points
    return padded
