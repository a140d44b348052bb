"""Disparity transforms: the values nearest to the map's distances that the model allows.

Each is built on a vector of dissimilarities and their weights. It lists the pairs in its own
`order`, and takes and returns vectors in that order.
"""

from collections.abc import Callable

import numpy as np
import scipy  # its parts load on first use

from .._base.arrays import Floats, Indices


class Transform:
    """The ratio transform, b·d, which the others refine."""

    order: Indices | slice = slice(None)
    cost = 1.0  # the time that a start takes, beside the ratio transform's
    finest_tol = 0.0

    def __init__(self, targets: Floats, weights: Floats | None) -> None:
        self.targets = targets[self.order]
        self.weights = None if weights is None else weights[self.order]

    def dot(self, a: Floats, b: Floats) -> float:
        return float(a @ b if self.weights is None else (a * self.weights) @ b)

    def disparities(self, distances: Floats) -> Floats:
        return self.targets * (self.dot(self.targets, distances) / self.dot(self.targets, self.targets))

    def loss(self, distances: Floats, total: float) -> tuple[float, Floats]:
        """Raw stress, and half its derivative by each distance before weighting.

        The disparities are scaled to the sum of squares `total`, so a map cannot gain by shrinking.
        """
        misses = self.disparities(distances)
        misses *= -np.sqrt(total / self.dot(misses, misses))
        misses += distances
        return self.dot(misses, misses), misses


TransformMaker = Callable[[Floats, Floats | None], Transform]


class Resized(Transform):
    """For a curved space held at size 1: the targets over its true size, which is given or fitted."""

    def __init__(self, targets: Floats, weights: Floats | None, size: float | None, least: float) -> None:
        super().__init__(targets, weights)
        self.size, self.least = size, least

    def best_size(self, distances: Floats) -> float:
        return self.size or max(self.least, self.dot(self.targets, distances) / self.dot(distances, distances))

    def disparities(self, distances: Floats) -> Floats:
        return self.targets / self.best_size(distances)

    def loss(self, distances: Floats, total: float) -> tuple[float, Floats]:
        size = self.best_size(distances)
        misses = size * distances - self.targets
        return self.dot(misses, misses), size * misses


class Interval(Transform):
    """a + b·d, never falling and never negative."""

    def __init__(self, targets: Floats, weights: Floats | None) -> None:
        super().__init__(targets, weights)
        self.ones, self.excess = np.ones(len(targets)), targets - targets.min()
        self.count, self.sum = self.dot(self.ones, self.ones), self.dot(self.ones, self.excess)
        self.centred = self.excess - self.sum / self.count
        self.spread = self.dot(self.centred, self.centred)

    def disparities(self, distances: Floats) -> Floats:
        slope = max(self.dot(self.centred, distances) / self.spread, 0) if self.spread else 0.0
        lowest = (self.dot(self.ones, distances) - slope * self.sum) / self.count
        if lowest < 0:
            lowest, slope = 0.0, self.dot(self.excess, distances) / self.dot(self.excess, self.excess)
        return lowest + slope * self.excess


class Monotone(Transform):
    """Kruskal's isotonic regression. Primary ties may part; secondary ties share one disparity."""

    cost = 1.3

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
            return np.repeat(
                scipy.optimize.isotonic_regression(self.tie_means(distances), weights=self.tie_weights).x, self.sizes
            )
        if not len(self.tied):
            return scipy.optimize.isotonic_regression(distances, weights=self.weights).x
        ranking, fitted = self.ranking(distances), np.empty(len(distances))
        weights = None if self.weights is None else self.weights[ranking]
        fitted[ranking] = scipy.optimize.isotonic_regression(distances[ranking], weights=weights).x
        return fitted

    def tie_means(self, values: Floats) -> Floats:
        return (
            np.add.reduceat(values if self.weights is None else values * self.weights, self.starts) / self.tie_weights
        )

    def ranking(self, distances: Floats) -> Indices:
        """The pairs in order of dissimilarity, and of distance within each tie."""
        ranking, within = np.arange(len(distances)), distances[self.tied]
        if len(within):
            # With many small ties the keys are nearly in order already, which the stable sort exploits.
            small_ties = bool(len(within) < 100 * self.tie_number[-1])
            ranking[self.tied] = self.tied[np.argsort(self.tie_number * (2 * within.max()) + within, stable=small_ties)]
        return ranking


class RankImages(Monotone):
    """Guttman's rank images: the distances themselves, handed out in the order of the dissimilarities."""

    cost = 2.5
    finest_tol = 1e-5  # the loss has a kink wherever two distances cross, and a descent ends up crawling

    def disparities(self, distances: Floats) -> Floats:
        return self._images_and_sources(distances)[0]

    def loss(self, distances: Floats, total: float) -> tuple[float, Floats]:
        # Rank images are no projection, so the way that they move with the distances counts too.
        images, sources = self._images_and_sources(distances)
        squares = distances @ distances
        stretch = np.sqrt(total / squares)
        misses = distances - stretch * images
        pull = images + sources - distances * (distances @ images / squares)
        return float(misses @ misses), distances - stretch * pull

    def _images_and_sources(self, distances: Floats) -> tuple[Floats, Floats]:
        """Each pair's image, and the distance of the pair that its own distance goes to."""
        by_target, by_distance = self.ranking(distances), np.argsort(distances)
        images, sources = np.empty(len(distances)), np.empty(len(distances))
        images[by_target], sources[by_distance] = distances[by_distance], distances[by_target]
        return images, sources
