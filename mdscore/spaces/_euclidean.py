"""Flat space, as the engine sees it."""

import numpy as np

from .._arrays import Floats
from ._space import Space


class Euclidean(Space):
    """Distances by one matrix product, for speed. Results measure theirs again exactly."""

    scales_freely = True

    def __init__(self, dimension: int) -> None:
        self.dimension = dimension

    def distances(self, a: Floats, b: Floats) -> Floats:
        left = _lifted(a)
        right = left if b is a else _lifted(b)
        squares = left @ np.vstack([-2 * b.T, right[:, -1], right[:, -2]])
        return np.sqrt(squares, out=squares)

    def gradients(self, a: Floats, b: Floats, distances: Floats, slopes: Floats) -> tuple[Floats, Floats]:
        return chord_gradients(a, b, np.divide(slopes, distances, out=slopes))


def _lifted(points: Floats) -> Floats:
    """Rows (x, |x|², 1). The squares are raised past round-off, so that no distance comes out as zero."""
    lifted = np.ones((len(points), points.shape[1] + 2))
    lifted[:, :-2] = points
    squares = np.einsum("ij,ij->i", points, points)
    lifted[:, -2] = squares * (1 + 1e-15 * (2 + points.shape[1])) + (1e-18 * squares.sum() / len(points) + 1e-200)
    return lifted


def chord_gradients(a: Floats, b: Floats, pulls: Floats) -> tuple[Floats, Floats]:
    """Σⱼ pullsᵢⱼ(aᵢ − bⱼ) for each row of `a`, and its counterpart for `b`."""
    left = _with_ones(a)
    on_a, on_b = pulls @ (left if b is a else _with_ones(b)), pulls.T @ left
    return on_a[:, -1:] * a - on_a[:, :-1], on_b[:, -1:] * b - on_b[:, :-1]


def _with_ones(points: Floats) -> Floats:
    padded = np.ones((len(points), points.shape[1] + 1))
    padded[:, :-1] = points
    return padded
