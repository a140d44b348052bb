"""Several tables on the same pairs, fitted in flat space as one batch: one start for each."""

from collections.abc import Callable

import numpy as np

from .._base.arrays import Floats, Indices
from .._base.blas import one_blas_thread
from .._base.runs import EXACT
from .optimiser import MEMORY, Stopping, minimise
from .pairs import PairList
from .terrain import in_parts
from .transforms import Transform

# From distances, and which tables they are for: each table's raw stress, and half its slope by each distance.
Misfit = Callable[[Floats, Indices], tuple[Floats, Floats]]


def metric_misfit(targets: Floats, weights: Floats) -> tuple[Misfit, Floats]:
    """For tables that each have a row of targets and of weights; and their sums of squares."""

    def misfit(distances: Floats, tables: Indices) -> tuple[Floats, Floats]:
        misses = distances - targets[tables]
        slopes = misses * weights[tables]
        return np.vecdot(slopes, misses), slopes

    return misfit, np.vecdot(weights * targets, targets)


def dealt_misfit(transform: Transform, total: float, deals: Indices) -> tuple[Misfit, Floats]:
    """For tables that hold the same values: a row of `deals` says which pair has each of the transform's targets."""

    def misfit(distances: Floats, tables: Indices) -> tuple[Floats, Floats]:
        places = deals[tables] + distances.shape[1] * np.arange(len(tables))[:, None]
        losses, dealt = transform.loss(distances.take(places), total)
        slopes = np.empty(distances.shape)
        slopes.ravel()[places] = dealt
        return losses, slopes

    return misfit, np.full(len(deals), total)


class _Several:
    """Their squared stress, as the optimiser sees it."""

    def __init__(self, pairs: PairList, misfit: Misfit, totals: Floats, shape: tuple[int, ...], degree: float) -> None:
        self.pairs, self.misfit, self.totals, self.shape = pairs, misfit, totals, (-1, *shape)
        self.softness = totals.mean() / (2 * degree + 2)

    def __call__(self, vectors: Floats, members: Indices) -> tuple[Floats, Floats]:
        points = vectors.reshape(self.shape)

        def evaluate(part: slice) -> tuple[Floats, Floats]:
            distances, pull_back = self.pairs.measure(points[part])
            losses, slopes = self.misfit(distances, members[part])
            return losses, pull_back(slopes)

        (losses, gradients), totals = in_parts(evaluate, len(points), self.shape[1] ** 2), self.totals[members]
        return losses / totals, gradients.reshape(vectors.shape) * (2 / totals[:, None])

    def plain_step(self, gradients: Floats) -> Floats:
        return gradients * self.softness

    def first_lengths(self, vectors: Floats, steps: Floats) -> Floats:
        return np.ones(len(vectors))


def descend_several(
    pairs: PairList, misfit: Misfit, totals: Floats, starts: Floats, degree: float, tol: float, most_steps: int = 2000
) -> tuple[Floats, Floats]:
    """Each table's map and its stress. `degree` is the usual sum of an object's weights."""
    landscape = _Several(pairs, misfit, totals, starts.shape[1:], degree)
    stopping = Stopping(tol, EXACT**2, np.full(len(starts), most_steps))
    with one_blas_thread():
        paths = minimise(landscape, starts.reshape(len(starts), -1), stopping, MEMORY)
    points = np.array([path.vector for path in paths]).reshape(starts.shape)
    return points, np.sqrt([path.values[-1] for path in paths])
