"""Where descents begin."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .._base.arrays import Floats, evenly
from .._base.errors import InputError
from .._base.storage import Storage
from .._spectral.eigensolvers import choose_solver, leading_eigenpairs, principal_coordinates
from .._tables.matching import rows_by_label
from ..spaces._euclidean import Euclidean
from .graphs import completed, routes_from
from .model import Model
from .objectives import best_size
from .problem import Problem

_MOST_COMPLETED = 400  # objects up to which a table with gaps is filled in whole for its classical map
_LANDMARKS = 200
_PUSHERS = 40
_PUSH, _JOLT = (0.3, 1.5), (0.2, 1.0)  # the ranges of their sizes, beside the spread of the map


@dataclass(frozen=True)
class Starts:
    """The starts of one search, in the engine's units."""

    model: Model
    rng: np.random.Generator
    shrink: float = 1.0  # by how much the space's points are smaller than the targets
    guesses: Callable[[], Iterable[Floats]] | None = None  # the space's own stand-ins for the classical map

    def first(self, init: Any) -> Floats:
        """The start that `init` names."""
        problem, space = self.model.problem, self.model.space
        if not isinstance(init, str):
            return self._as_given(space._points(given_coordinates(init, problem, space.dimension), problem.unit))
        if init == "random":
            return self.random(1)[0]
        if self.guesses:
            return min(self.guesses(), key=lambda guess: self.model.objective(guess[None])[0][0])
        start = classical_start(problem, space.dimension)
        empty = ~start.any(axis=0)  # no descent can leave exactly zero
        if empty.any():
            start[:, empty] = 1e-4 * self.random(1)[0][:, empty]
        return start

    def random(self, count: int) -> Floats:
        problem, m = self.model.problem, self.model.space.dimension
        spread = problem.typical / np.sqrt(2 * m) / self.shrink
        return self.rng.standard_normal((count, len(problem), m))[:, problem.ranks] * spread

    def around(self, points: Floats, count: int) -> Floats:
        """Random starts that keep a little of this map. Alike objects are pushed alike, and each is jolted alone."""
        pushes = self._likeness @ self.rng.standard_normal((count, self._likeness.shape[1], points.shape[1]))
        push, jolt = (self.rng.uniform(*sizes, (count, 1, 1)) for sizes in (_PUSH, _JOLT))
        spread = np.sqrt(points.var(axis=0).mean())
        noise = self.rng.standard_normal((count, *points.shape))[:, self.model.problem.ranks]
        starts = points + spread * (push * pushes + jolt * noise)
        if not isinstance(self.model.space, Euclidean):  # its best map may be a turned one, which no push reaches
            starts[::2] = self.random(len(starts[::2]))
        return starts

    @cached_property
    def _likeness(self) -> Floats:
        """How alike each object is to a few others, scaled so that a random mix of the columns has variance 1."""
        problem = self.model.problem
        routes = routes_from(problem, evenly(problem.in_order, _PUSHERS)).T
        likeness = np.exp(-2 * np.square(routes / np.sqrt(np.square(routes).mean())))
        likeness -= likeness.mean(axis=0)
        return likeness / np.sqrt(np.square(likeness).sum() / len(likeness))

    def _as_given(self, points: Floats) -> Floats:
        """A user's start at the size at which it fits best, which leaves its stress as it is."""
        if not self.model.space.scales_freely:
            return points
        if isinstance(self.model.space, Euclidean):
            points = points - points[0] - (points - points[0]).mean(axis=0)
        points = points / np.abs(points).max() * self.model.problem.typical  # into range, whatever its units
        losses, gradients = self.model.objective(points[None])
        return points * best_size(
            losses / self.model.problem.total, np.vdot(points, gradients) / self.model.problem.total
        )


def given_coordinates(init: Any, problem: Problem, columns: int) -> Floats:
    start = rows_by_label(init, problem.labels, "init")
    if start.shape[1] != columns:
        raise InputError(f"init has {start.shape[1]} columns, but the map needs {columns}.")
    if not np.ptp(start, axis=0).any():
        raise InputError("All points of init coincide, so there is no direction to move them in.")
    return start


def classical_start(problem: Problem, dimension: int) -> Floats:
    """The classical map of the targets; of a large table that is not ready to hand, by way of landmarks."""
    as_it_is = problem.known_share == 1 and problem.power == 1 and not problem.offset
    if as_it_is:
        return (
            _principal_coordinates(problem.table, problem.base * problem.typical, dimension, problem.labels)
            / problem.base
        )
    if len(problem) <= _MOST_COMPLETED:
        return _principal_coordinates(completed(problem), problem.typical, dimension, problem.labels)
    landmarks = evenly(problem.in_order, _LANDMARKS)
    routes = routes_from(problem, landmarks) / problem.typical
    among = (routes[:, landmarks] + routes[:, landmarks].T) / 2
    inverse = np.linalg.pinv(_principal_coordinates(among, 1.0, dimension, None), rcond=1e-9)
    points = np.square(routes).T @ inverse.T * (-problem.typical / 2)
    return points - points.mean(axis=0)


def _principal_coordinates(values: Floats, size: float, dimension: int, labels: Sequence[Hashable] | None) -> Floats:
    table, count = Storage(values, size), min(dimension, len(values) - 1)
    pairs = leading_eigenpairs(table, count, choose_solver("auto", table, count))
    points = np.zeros((len(values), dimension))
    points[:, :count] = principal_coordinates(pairs, count, labels) * table.unit
    return points


def classical_starts(tables: Floats, dimension: int) -> Floats:
    """Classical maps of a batch of small, complete tables. No axis is quite empty, so that a descent can use it."""
    squares = np.square(tables)
    squares -= squares.mean(axis=1, keepdims=True)
    values, vectors = np.linalg.eigh((squares.mean(axis=2, keepdims=True) - squares) / 2)
    lengths = np.sqrt(np.maximum(values, 1e-6 * values[:, -1:]))
    return (vectors * lengths[:, None])[:, :, : -dimension - 1 : -1]
