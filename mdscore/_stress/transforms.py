"""Disparity transforms: the values nearest to the map's distances that the model allows.

Each is built on a vector of targets and their weights. It lists the pairs in its own `order`, and takes and
returns a row in that order for each configuration of a batch.
"""

from collections.abc import Callable

import numpy as np
import scipy  # its parts load on first use

from .._base.arrays import Floats, Indices
from ..spaces._task import Sizing


class Transform:
    """The ratio transform, b·d, which the others refine."""

    order: Indices | slice = slice(None)
    cost = 3.0  # the time that a pair takes, beside that of a tile with no transform
    finest_tol = 0.0
    ordinal = False

    def __init__(self, targets: Floats, weights: Floats | None) -> None:
        self.targets = targets[self.order]
        self.weights = None if weights is None else weights[self.order]

    def weighted(self, values: Floats) -> Floats:
        return values if self.weights is None else values * self.weights

    def dot(self, a: Floats, b: Floats) -> Floats:
        """Σw·a·b for each row, as a column."""
        return np.vecdot(self.weighted(a), b)[..., None]

    def disparities(self, distances: Floats) -> Floats:
        return self.targets * (self.dot(self.targets, distances) / self.dot(self.targets, self.targets))

    def wanted(self, distances: Floats, total: float) -> Floats:
        """What the distances are drawn towards: disparities with the sum of squares `total`, so no map can shrink."""
        disparities = self.disparities(distances)
        disparities *= np.sqrt(total / self.dot(disparities, disparities))
        return disparities

    def loss(self, distances: Floats, total: float) -> tuple[Floats, Floats]:
        """Raw stress, and half its derivative by each distance."""
        misses = distances - self.wanted(distances, total)
        slopes = self.weighted(misses)
        return np.vecdot(slopes, misses), slopes


TransformMaker = Callable[[Floats, Floats | None], Transform]


class Unchanged(Transform):
    """The targets themselves."""

    def wanted(self, distances: Floats, total: float) -> Floats:
        return self.targets[None]


class Resized(Transform):
    """For a curved space held at size 1: the targets over its true size, which is given or fitted."""

    def __init__(self, targets: Floats, weights: Floats | None, sizing: Sizing) -> None:
        super().__init__(targets, weights)
        self.sizing = sizing

    def wanted(self, distances: Floats, total: float) -> Floats:
        return self.targets / self._sizes(distances)

    def loss(self, distances: Floats, total: float) -> tuple[Floats, Floats]:
        sizes = self._sizes(distances)
        misses = sizes * distances - self.targets
        return self.dot(misses, misses)[:, 0], sizes * self.weighted(misses)

    def _sizes(self, distances: Floats) -> Floats:
        return self.sizing.nearest(self.dot(self.targets, distances) / self.dot(distances, distances))


class Interval(Transform):
    """a + b·d, never falling and never negative."""

    def __init__(self, targets: Floats, weights: Floats | None) -> None:
        super().__init__(targets, weights)
        self.ones, self.excess = np.ones(len(targets)), targets - targets.min()
        self.count, self.sum = self.dot(self.ones, self.ones), self.dot(self.ones, self.excess)
        self.centred = self.excess - self.sum / self.count
        self.spread, self.squares = self.dot(self.centred, self.centred), self.dot(self.excess, self.excess)

    def disparities(self, distances: Floats) -> Floats:
        slope = np.maximum(self.dot(self.centred, distances) / (self.spread + 1e-300), 0)
        lowest = (self.dot(self.ones, distances) - slope * self.sum) / self.count
        if lowest.min() < 0:  # then the best line that is allowed starts from zero
            slope = np.where(lowest < 0, self.dot(self.excess, distances) / self.squares, slope)
        return np.maximum(lowest, 0) + slope * self.excess


class Monotone(Transform):
    """Kruskal's isotonic regression. Primary ties may part; secondary ties share one disparity."""

    cost = 5.0
    ordinal = True

    def __init__(self, targets: Floats, weights: Floats | None, ties: str = "primary") -> None:
        self.order = np.argsort(targets)
        super().__init__(targets, weights)
        # Values that differ only by round-off are ties, whatever arithmetic produced them.
        opens = np.concatenate([[True], np.diff(self.targets) > 1e-12 * self.targets[1:]])
        self.starts = np.flatnonzero(opens)
        self.sizes = np.diff(self.starts, append=len(targets))
        self.pool_ties = ties == "secondary" and len(self.starts) < len(targets)
        self.tied = np.flatnonzero(np.repeat(self.sizes > 1, self.sizes))
        self.tie_number = np.repeat(np.arange((self.sizes > 1).sum(), dtype=float), self.sizes[self.sizes > 1])
        self.tie_weights = self.sizes if self.weights is None else np.add.reduceat(self.weights, self.starts)

    def disparities(self, distances: Floats) -> Floats:
        if self.pool_ties:
            means = np.add.reduceat(self.weighted(distances), self.starts, axis=1) / self.tie_weights
            return np.repeat(_isotonic(means, self.tie_weights), self.sizes, axis=1)
        if not len(self.tied):
            return _isotonic(distances, self.weights)
        ranking, fitted = self.ranking(distances), np.empty(distances.shape)
        weights = None if self.weights is None else self.weights[ranking % distances.shape[1]]
        fitted.ravel()[ranking] = _isotonic(distances.take(ranking), weights)
        return fitted

    def ranking(self, distances: Floats) -> Indices:
        """Each row's pairs in order of dissimilarity, and of distance within each tie, as places in the whole batch."""
        ranking = np.arange(distances.size).reshape(distances.shape)
        if len(self.tied):
            within = distances.take(self.tied, axis=1)
            # With many small ties the keys are nearly in order already, which the stable sort exploits.
            small_ties = bool(len(self.tied) < 100 * self.tie_number[-1])
            order = np.argsort(self.tie_number * (2 * within.max()) + within, stable=small_ties)
            ranking[:, self.tied] = self.tied[order] + ranking[:, :1]
        return ranking


def _isotonic(rows: Floats, weights: Floats | None) -> Floats:
    """The isotonic regression of every row, in one call. Each is lifted above the one before, so that none pool."""
    if len(rows) == 1:
        return scipy.optimize.isotonic_regression(rows[0], weights=None if weights is None else weights.ravel()).x[None]
    tops = rows.max(axis=1, keepdims=True)
    lifts = np.cumsum(tops, axis=0) - tops
    weights = None if weights is None else np.broadcast_to(weights, rows.shape).ravel()
    fitted = scipy.optimize.isotonic_regression((rows + lifts).ravel(), weights=weights).x.reshape(rows.shape)
    fitted -= lifts
    return fitted


class RankImages(Monotone):
    """Guttman's rank images: the distances themselves, handed out in the order of the dissimilarities."""

    cost = 8.0
    finest_tol = 1e-5  # the loss has a kink wherever two distances cross, and a descent ends up crawling

    def disparities(self, distances: Floats) -> Floats:
        return self._images_and_sources(distances)[0]

    def loss(self, distances: Floats, total: float) -> tuple[Floats, Floats]:
        # Rank images are no projection, so the way that they move with the distances counts too.
        images, sources = self._images_and_sources(distances)
        squares = self.dot(distances, distances)
        stretch = np.sqrt(total / squares)
        misses = distances - stretch * images
        pull = images + sources - distances * (self.dot(distances, images) / squares)
        return np.vecdot(misses, misses), distances - stretch * pull

    def _images_and_sources(self, distances: Floats) -> tuple[Floats, Floats]:
        """Each pair's image, and the distance of the pair that its own distance goes to."""
        by_target = self.ranking(distances)
        by_distance = np.argsort(distances) + distances.shape[1] * np.arange(len(distances))[:, None]
        images, sources = np.empty((2, *distances.shape))
        images.ravel()[by_target], sources.ravel()[by_distance] = distances.take(by_distance), distances.take(by_target)
        return images, sources
