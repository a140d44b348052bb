"""Flat space, as the engine sees it."""

from typing import NamedTuple

import numpy as np

from .._base.arrays import Floats, Indices
from ._frames import Frame
from ._placement import downhill, places_to_try
from ._space import Space

# For each precision: the error of a product for each of its terms, and a square that stays in range.
_ROUND_OFF: dict[type, tuple[float, float]] = {np.float64: (1e-15, 1e-200), np.float32: (1.5e-7, 1e-20)}
_CROWD_STARTS, _CROWD_TOL = 64, 1e-5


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

    def _frame(self, points: Floats) -> Frame:
        return FlatFrame(points)


class FlatFrame(Frame):
    """The whole batch at once. The points are lifted once for all tiles, and a tile only adds to Σⱼ pullᵢⱼ(xⱼ, 1)."""

    def __init__(self, points: Floats, precision: type[np.floating] = np.float64) -> None:
        self.points, self.width, self.lifted = points, points.shape[2] + 1, _lifted(points, precision)
        self.lowered, self.with_ones = _lowered(self.lifted), self.lifted[..., :-1]

    def distances(self, rows: slice, columns: slice, out: Floats | None = None) -> Floats:
        squares = np.matmul(self.lifted[:, rows], self.lowered[:, :, columns], out=out)
        return np.sqrt(squares, out=squares)

    def pulls(
        self, rows: slice, columns: slice, distances: Floats, slopes: Floats, overwrite: bool = False
    ) -> tuple[Floats, Floats]:
        pulls = np.divide(slopes, distances, out=slopes if overwrite else None)
        return pulls @ self.with_ones[:, columns], pulls.mT @ self.with_ones[:, rows]

    def pulls_within(self, rows: slice, distances: Floats, slopes: Floats) -> Floats:
        slopes /= distances
        return slopes @ self.with_ones[:, rows]

    def gradient(self, sums: Floats) -> Floats:
        return _chords(self.points, sums)


class Leeway(NamedTuple):
    """Targets that follow the distances between bounds, as tied ones do, and are then stretched."""

    least: Floats
    most: Floats
    stretch: float


class Crowd:
    """Places very many objects, each by its distances to all the same weighted anchors.

    An object that cannot be fitted well is pushed off each anchor, which would leave a hole round every one.
    So the anchors hover above the map, by `blur` times their spread.
    """

    def __init__(self, anchors: Floats, weights: Floats, blur: float) -> None:
        lifted = _lifted(anchors)
        lifted[:, -1] += blur**2 * np.average(lifted[:, -1], weights=weights)
        self.lowered, self.weighted = _lowered(lifted), weights[:, None] * lifted
        self.weights, self.totals, self.rest = weights, self.weighted.sum(axis=0), 1e-16 * anchors.var(axis=0).sum()
        self.starts = places_to_try(anchors, _CROWD_STARTS)
        lengths = np.sqrt(_lifted(self.starts) @ self.lowered)
        self.start_squares, self.start_pulls = np.square(lengths) @ weights, -2 * (lengths * weights).T

    def place(self, targets: Floats, leeway: Leeway | None = None) -> Floats:
        starts = self.starts[(self.start_squares + targets @ self.start_pulls).argmin(axis=1)]
        squares = np.square(targets if leeway is None else leeway.stretch * leeway.most) @ self.weights

        def evaluate(rows: Indices, points: Floats) -> tuple[Floats, Floats]:
            lifted, constant = _lifted(points), squares[rows]
            work = lifted @ self.lowered
            distances = np.sqrt(work, out=work)
            if leeway is None:
                wanted = targets if len(rows) == len(targets) else targets[rows]
            else:
                wanted = leeway.stretch * np.clip(distances, leeway.least[rows], leeway.most[rows])
                constant = constant + (np.square(wanted) @ self.weights - constant) / leeway.stretch
            # The cost and its gradient are both sums of target/distance times a polynomial in each anchor.
            pulled = np.divide(wanted, distances, out=work) @ self.weighted
            costs = constant + np.einsum("ik,ki->i", self.totals - 2 * pulled, _lowered(lifted))
            round_off = 1e-13 * squares[rows]
            return np.maximum(costs, round_off), _chords(points, (self.totals - pulled)[:, :-1])

        length = np.full(len(starts), 2 / self.weights.sum())  # twice the step of majorization, which still descends
        return downhill(evaluate, starts, length, 100, _CROWD_TOL, self.rest)[0]


def _lifted(points: Floats, precision: type[np.floating] = np.float64) -> Floats:
    """Rows (x, 1, |x|²). The squares are raised past round-off, so that no distance comes out as zero."""
    m, (round_off, least) = points.shape[-1], _ROUND_OFF[precision]
    lifted = np.empty((*points.shape[:-1], m + 2), precision)
    squares = np.square(points) @ np.full(m, 1 + round_off * (2 + m))
    lifted[..., :m], lifted[..., m] = points, 1
    lifted[..., -1] = squares + (1e-18 * squares.sum() / squares.size + least)
    return lifted


def _lowered(lifted: Floats) -> Floats:
    """Columns (−2y, |y|², 1), whose products with lifted rows are squared distances."""
    lowered = np.multiply(lifted.mT, -2, order="C")
    lowered[..., -2, :], lowered[..., -1, :] = lifted[..., -1], 1
    return lowered


def chord_gradients(a: Floats, b: Floats, pulls: Floats) -> tuple[Floats, Floats]:
    """Σⱼ pullsᵢⱼ(aᵢ − bⱼ) for each row of `a`, and its counterpart for `b`."""
    return _chords(a, pulls @ _with_ones(b)), _chords(b, pulls.T @ _with_ones(a))


def _chords(points: Floats, sums: Floats) -> Floats:
    return sums[..., -1:] * points - sums[..., :-1]


def _with_ones(points: Floats) -> Floats:
    padded = np.ones((len(points), points.shape[1] + 1))
    padded[:, :-1] = points
    return padded
