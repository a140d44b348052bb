"""Raw stress and its gradient, tile by tile over one triangle of the table."""

from collections.abc import Callable, Sequence

import numpy as np

from .._arrays import Floats
from .._parallel import Tile, share_out, upper_tiles
from ..spaces._space import Space
from .problem import Problem
from .transforms import TransformMaker

# For a tile: its distances, half the derivative of the loss by each, and its part of the loss.
TileSlopes = Callable[[slice, slice], tuple[Floats, Floats, float]]


class Loss:
    """Σw(d̂ − δ)² for a configuration. With no transform, d̂ is the targets and nothing n × n is stored."""

    def __init__(self, problem: Problem, space: Space, make_transform: TransformMaker | None) -> None:
        self.problem, self.space, self.tiles = problem, space, upper_tiles(len(problem))
        self.transform = None
        if make_transform:
            n, weights = len(problem), problem.weights
            used = np.arange(n)[:, None] < np.arange(n)
            cells = np.flatnonzero(used if weights is None else used & (weights > 0))
            self.transform = make_transform(
                problem.targets.take(cells), None if weights is None else weights.take(cells)
            )
            self.cells = cells[self.transform.order]
            self.distances, self.slopes = np.empty((n, n)), np.zeros((n, n))

    def __call__(self, points: Floats) -> tuple[float, Floats]:
        if self.transform is None:
            return self._sweep(points, lambda rows, columns: self._against_targets(points, rows, columns))
        loss, misses = self.transform.loss(self.measure(points), self.problem.total)
        self.slopes.ravel()[self.cells] = misses if self.transform.weights is None else misses * self.transform.weights
        return loss, self._sweep(points, lambda *tile: (self.distances[tile], self.slopes[tile].copy(), 0.0))[1]

    def present_targets(self, points: Floats) -> Floats:
        """The square table of what each distance is being drawn towards."""
        if self.transform is None:
            return self.problem.targets
        targets = np.zeros(self.distances.shape)
        targets.ravel()[self.cells] = self.transform.disparities(self.measure(points))
        return targets + targets.T

    def measure(self, points: Floats) -> Floats:
        def fill(tiles: Sequence[Tile]) -> None:
            for tile in tiles:
                self.distances[tile] = self.space.distances(*_sides(points, *tile))

        share_out(fill, self.tiles)
        return self.distances.take(self.cells)

    def _against_targets(self, points: Floats, rows: slice, columns: slice) -> tuple[Floats, Floats, float]:
        distances, weights = self.space.distances(*_sides(points, rows, columns)), self.problem.weights
        misses = distances - self.problem.targets[rows, columns]
        slopes = misses if weights is None else misses * weights[rows, columns]
        if rows != columns:
            return distances, slopes, float(np.vdot(slopes, misses))
        slopes.flat[:: len(slopes) + 1] = 0
        loss = float(np.vdot(slopes, misses)) / 2  # a diagonal tile holds each pair twice
        slopes *= 0.5
        return distances, slopes, loss

    def _sweep(self, points: Floats, tile_slopes: TileSlopes) -> tuple[float, Floats]:
        def add_up(tiles: Sequence[Tile]) -> tuple[float, Floats]:
            loss, gradient = 0.0, np.zeros(points.shape)
            for rows, columns in tiles:
                distances, slopes, part = tile_slopes(rows, columns)
                by_rows, by_columns = self.space.gradients(*_sides(points, rows, columns), distances, slopes)
                gradient[rows] += by_rows
                gradient[columns] += by_columns
                loss += part
            return loss, gradient

        (loss, gradient), *others = share_out(add_up, self.tiles)
        for other_loss, other_gradient in others:
            loss, gradient = loss + other_loss, gradient + other_gradient
        return loss, 2 * gradient


def _sides(points: Floats, rows: slice, columns: slice) -> tuple[Floats, Floats]:
    side = points[rows]
    return side, side if rows == columns else points[columns]
