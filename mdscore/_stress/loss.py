"""Raw stress and its gradient, tile by tile over one triangle of the table."""

from collections.abc import Callable, Sequence
from math import fsum
from typing import Any

import numpy as np

from .._base.arrays import Floats
from .._base.parallel import Tile, share_out, upper_tiles
from .._base.totals import Piece, piece_totals
from ..spaces._space import Pairs, Space
from .problem import Problem
from .transforms import TransformMaker

LossFunction = Callable[[Floats], tuple[float, Floats]]


class Loss:
    """Σw(d̂ − δ)² for a configuration. With no transform, d̂ is the targets and nothing n × n is stored."""

    def __init__(self, problem: Problem, space: Space, make_transform: TransformMaker | None) -> None:
        n, weights = len(problem), problem.weights
        self.problem, self.space, self.tiles = problem, space, upper_tiles(n)
        self.transform = None
        if make_transform:
            used = np.arange(n)[:, None] < np.arange(n)
            cells = np.flatnonzero(used if weights is None else used & (weights > 0))
            self.transform = make_transform(
                problem.targets.take(cells), None if weights is None else weights.take(cells)
            )
            self.cells = cells[self.transform.order]
            self.distances, self.slopes = np.empty((n, n)), np.zeros((n, n))
        self.pieces = [(*tile, (self.slopes if make_transform else problem.targets)[tile]) for tile in self.tiles]

    def __call__(self, points: Floats) -> tuple[float, Floats]:
        pairs = self.space._pairs(points)
        if self.transform is None:
            return raw_stress(pairs, self.pieces, self.problem.weights)
        loss, misses = self.transform.loss(self._gathered(pairs), self.problem.total)
        self.slopes.ravel()[self.cells] = misses if self.transform.weights is None else misses * self.transform.weights

        def pulls(rows: slice, columns: slice, slopes: Floats) -> tuple[Floats, Floats]:
            return pairs.pulls(rows, columns, self.distances[rows, columns], slopes.copy())

        return loss, 2 * pairs.gradient(piece_totals(self.pieces, pulls, (len(points), pairs.width)))

    def present_targets(self, points: Floats) -> Floats:
        """The square table of what each distance is being drawn towards."""
        if self.transform is None:
            return self.problem.targets
        targets = np.zeros(self.distances.shape)
        targets.ravel()[self.cells] = self.transform.disparities(self.measure(points))
        return targets + targets.T

    def measure(self, points: Floats) -> Floats:
        """The distances of the pairs that take part, in the transform's order."""
        return self._gathered(self.space._pairs(points))

    def _gathered(self, pairs: Pairs) -> Floats:
        def fill(tiles: Sequence[Tile]) -> None:
            for tile in tiles:
                self.distances[tile] = pairs.distances(*tile)

        share_out(fill, self.tiles)
        return self.distances.take(self.cells)


def raw_stress(
    pairs: Pairs,
    pieces: Sequence[Piece],
    weights: Floats | None,
    targets_of: Callable[[Any, Floats], Floats] | None = None,
) -> tuple[float, Floats]:
    """Σw(d − δ)² and its gradient, over the square tiles of the upper triangle.

    The tiles hold d, or else `targets_of` gives it from a tile and its distances.
    """
    parts = []

    def pulls(rows: slice, columns: slice, tile: Floats) -> tuple[Floats, Any]:
        distances = pairs.distances(rows, columns)
        misses = distances - (targets_of(tile, distances) if targets_of else tile)
        slopes = misses if weights is None else np.multiply(misses, weights[rows, columns], dtype=misses.dtype)
        if rows != columns:
            parts.append(float(np.vdot(slopes, misses)))
            return pairs.pulls(rows, columns, distances, slopes)
        slopes.flat[:: len(slopes) + 1] = 0
        parts.append(float(np.vdot(slopes, misses)) / 2)  # a diagonal tile holds each pair twice
        return pairs.pulls_within(rows, distances, slopes), 0.0

    sums = piece_totals(pieces, pulls, (len(pairs.points), pairs.width))
    return fsum(parts), 2 * pairs.gradient(sums)
