"""What spheres and hyperbolic spaces share."""

from collections.abc import Hashable, Iterator, Sequence
from copy import copy
from typing import Self

import numpy as np
from scipy.linalg import orthogonal_procrustes
from scipy.sparse.linalg import eigsh

from .._base.arrays import Floats
from .._base.errors import InputError
from .._spectral.orientation import canonical_axes
from ._placement import place
from ._space import Placed, Space
from ._task import Sizing, Task

_FLATTEST = 300  # a fitted size of more times the table's span is as good as flat, and loses its gradient's digits


class Curved(Space):
    """A space of constant curvature. Its points and distances are those at size 1; `size` scales them."""

    cost = 6.0
    _turns = True
    size: float | None  # None until it is fitted
    widest: float = np.inf  # the most sizes that a fitted map may span

    def with_size(self, size: float) -> Self:
        fitted = copy(self)
        fitted.size = size
        return fitted

    def guesses(self, targets: Floats, size: float | None) -> Iterator[Floats]:
        """Starts from an eigendecomposition, for this size or for a range of them."""
        raise NotImplementedError

    def to_coordinates(self, points: Floats) -> Floats:
        raise NotImplementedError

    def from_coordinates(self, coordinates: Floats) -> Floats:
        raise NotImplementedError

    def centred(self, points: Floats) -> Floats:
        return points

    def _points(self, coordinates: Floats, unit: float) -> Floats:
        return self.from_coordinates(coordinates)

    def _embed(self, task: Task) -> Placed:
        size, largest = self.size and self.size / task.unit, task.targets.max()
        if size and largest / size > 1.5 * self.widest:
            raise InputError(
                f"The table spans {largest / size:.0f} radii of {self}, too many to hold. Let the curvature be fitted."
            )
        sizing = Sizing(size, least=largest / self.widest, most=_FLATTEST * largest, typical=size or largest / 6)
        outcome = task.search(sizing, lambda: self.guesses(task.targets, size))
        points = self.centred(outcome.best.points)
        distances = self.distances(points, points)
        weighted = task.weights * distances
        fitted_size = float(sizing.nearest(np.vdot(weighted, task.targets) / np.vdot(weighted, distances))) * task.unit
        space = self.with_size(fitted_size)
        return Placed(
            space, outcome, _on_principal_axes(space.to_coordinates(points), task.labels), fitted_size * distances
        )

    def _place(self, anchors: Floats, targets: Floats, weights: Floats, unit: float) -> Floats:
        targets = targets * (unit / (self.size or 1.0))
        return self.to_coordinates(place(self, self.from_coordinates(anchors), targets, weights))


def _on_principal_axes(coordinates: Floats, labels: Sequence[Hashable]) -> Floats:
    """Turned about the centre, which keeps every distance."""
    scaled = coordinates / np.abs(coordinates).max()
    left, spreads, _ = np.linalg.svd(scaled, full_matrices=False)
    axes = np.zeros(coordinates.shape)
    axes[:, : len(spreads)] = canonical_axes(spreads, left, labels) * spreads
    return coordinates @ orthogonal_procrustes(scaled, axes)[0]


def directions(points: Floats) -> tuple[Floats, Floats]:
    """Unit vectors and lengths. The origin gets the first axis as its direction."""
    lengths = np.linalg.norm(points, axis=1, keepdims=True)
    units = points / np.maximum(lengths, 1e-300)
    units[lengths[:, 0] == 0, 0] = 1
    return units, np.maximum(lengths, 1e-12)


def tangential(vectors: Floats, units: Floats) -> Floats:
    return vectors - units * (vectors * units).sum(axis=1, keepdims=True)


def extreme_eigenpairs(matrix: Floats, count: int, highest: bool) -> tuple[Floats, Floats]:
    """The sizes of the eigenvalues at one end of the spectrum, and their vectors; zeros if there are too few."""
    if len(matrix) > 300:
        start = np.random.default_rng(0).standard_normal(len(matrix))
        values, vectors = eigsh(matrix, count, which="LA" if highest else "SA", v0=start, tol=1e-8)
    else:
        values, vectors = np.linalg.eigh(matrix)
        end = slice(-count, None) if highest else slice(min(count, len(matrix) - 1))
        values, vectors = values[end], vectors[:, end]
    short = (0, count - len(values))
    return np.pad(np.abs(values), short), np.pad(vectors, ((0, 0), short))
