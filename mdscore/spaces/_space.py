"""What the engine needs to know about a space."""

from dataclasses import dataclass

import numpy as np

from .._base.arrays import Floats
from .._base.errors import InputError, check_count
from .._base.limits import GENERALIZED
from .._base.runs import Outcome
from ._frames import Frame
from ._placement import place
from ._task import Task


class Space:
    """A space to scale into. For one of your own, subclass this, set `dimension` and write `distances`.

    Attributes
    ----------
    dimension
        How many unconstrained numbers describe a point.
    scales_freely
        Whether multiplying all the points by c multiplies all their distances by c.
    cost
        Roughly how many times slower than flat space it is. The default number of starts is divided by this.
    finest_tol
        A floor for the default `tol`, for a space whose distances have kinks, along which descents end by crawling.
    """

    dimension: int
    scales_freely: bool = False
    cost: float = 1.0
    finest_tol: float = 0.0
    _limit = GENERALIZED
    _turns = False  # whether turning the coordinates about the origin keeps their distances

    def distances(self, a: Floats, b: Floats) -> Floats:
        """The distance from each row of `a` to each row of `b`."""
        raise NotImplementedError(f"{type(self).__name__} must define distances(a, b).")

    def gradients(self, a: Floats, b: Floats, distances: Floats, slopes: Floats) -> tuple[Floats, Floats]:
        """The gradients of Σ slopes·distances by `a` and by `b`; `slopes` may be overwritten.

        This version takes central differences. Write your own for speed.
        """
        by_a, by_b = np.empty_like(a), np.empty_like(b)
        step = 1e-6 * (max(np.abs(a).max(), np.abs(b).max()) or 1.0)
        for axis, nudge in enumerate(step * np.eye(a.shape[1])):
            by_a[:, axis] = (slopes * (self.distances(a + nudge, b) - self.distances(a - nudge, b))).sum(axis=1)
            by_b[:, axis] = (slopes * (self.distances(a, b + nudge) - self.distances(a, b - nudge))).sum(axis=0)
        return by_a / (2 * step), by_b / (2 * step)

    def __repr__(self) -> str:
        return type(self).__name__

    @property
    def _freedom(self) -> int:
        """In how many directions a point can move."""
        return self.dimension

    def _frame(self, points: Floats) -> Frame:
        return Frame(self, points)

    def _points(self, coordinates: Floats, unit: float) -> Floats:
        """The engine's points for these coordinates, when its targets are in multiples of `unit`."""
        return coordinates / unit

    def _embed(self, task: Task) -> "Placed":
        """Map a table into this space."""
        check_count("The space's dimension", getattr(self, "dimension", None))
        if task.unit != 1 and not self.scales_freely:
            raise InputError("The dissimilarities are too large or too small for this space. Rescale them.")
        probe = np.linspace(0.1, 0.2, 3 * self.dimension).reshape(3, -1)
        if np.shape(self.distances(probe[:1], probe)) != (1, 3):
            raise InputError("distances(a, b) must return a row for each point of a and a column for each point of b.")
        outcome = task.search()
        points = outcome.best.points
        return Placed(self, outcome, points * task.unit, self.distances(points, points) * task.unit)

    def _place(self, anchors: Floats, targets: Floats, weights: Floats, unit: float) -> Floats:
        """The coordinates of new objects, from their targets to the anchors, in multiples of `unit`."""
        return place(self, anchors / unit, targets, weights) * unit


@dataclass(frozen=True)
class Placed:
    """A table mapped into a space."""

    space: Space  # with any size that was fitted
    outcome: Outcome
    coordinates: Floats
    distances: Floats
