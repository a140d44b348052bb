"""What the engine needs to know about a space."""

import numpy as np

from .._base.arrays import Floats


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
        A floor for the default `tol`, for a space in which descents end by crawling.
    """

    dimension: int
    scales_freely: bool = False
    cost: float = 1.0
    finest_tol: float = 0.0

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

    def _pairs(self, points: Floats) -> "Pairs":
        return Pairs(self, points)


class Pairs:
    """One configuration, measured a tile of pairs at a time."""

    def __init__(self, space: Space, points: Floats) -> None:
        self.space, self.points, self.width = space, points, points.shape[1]

    def distances(self, rows: slice, columns: slice) -> Floats:
        return self.space.distances(self.points[rows], self.points[columns])

    def pulls(self, rows: slice, columns: slice, distances: Floats, slopes: Floats) -> tuple[Floats, Floats]:
        """`width` numbers for each object of the rows, and of the columns, whose sums give the `gradient`."""
        return self.space.gradients(self.points[rows], self.points[columns], distances, slopes)

    def pulls_within(self, rows: slice, distances: Floats, slopes: Floats) -> Floats:
        """As `pulls`, for a tile on the diagonal, which holds each pair twice."""
        by_rows, by_columns = self.pulls(rows, rows, distances, slopes)
        return (by_rows + by_columns) / 2

    def gradient(self, sums: Floats) -> Floats:
        return sums
