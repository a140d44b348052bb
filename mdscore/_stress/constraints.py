"""Linear constraints on a map. Each takes a batch of configurations, or of steps."""

import numpy as np

from .._base.arrays import Floats, Indices
from .problem import Problem


class Constraint:
    """No constraint: every point moves freely."""

    def admit(self, points: Floats) -> Floats:
        """Configurations near these that obey the constraint."""
        return points

    def allow(self, steps: Floats) -> Floats:
        """The orthogonal projection of steps onto those that keep the constraint."""
        return steps


class Together(Constraint):
    """Duplicates stand in one place and move as one. `twins` gives each object's first copy."""

    def __init__(self, twins: Indices) -> None:
        self.twins, (_, self.group, self.sizes) = twins, np.unique(twins, return_inverse=True, return_counts=True)
        self.by_group, self.starts = np.argsort(self.group, kind="stable"), np.cumsum(self.sizes) - self.sizes

    def admit(self, points: Floats) -> Floats:
        return points[:, self.twins]

    def allow(self, steps: Floats) -> Floats:
        return (np.add.reduceat(steps[:, self.by_group], self.starts, axis=1) / self.sizes[:, None])[:, self.group]


def duplicates_together(problem: Problem) -> Constraint:
    """The constraint that objects with the very same row coincide."""
    squares, everyone = np.sort(problem.row_squares), np.arange(len(problem))
    if not (np.diff(squares) <= 1e-12 * squares[1:]).any():
        return Constraint()
    twins = everyone.copy()
    for band in problem.bands():
        twins[band] = np.argmax(problem.table[band[0] : band[-1] + 1] == 0, axis=1)
    for i in np.flatnonzero(twins != everyone):
        unweighted = problem.weights is not None and not problem.weights[i, twins[i]]
        if unweighted or not np.allclose(problem.table[i], problem.table[twins[i]], 1e-12, 0, equal_nan=True):
            twins[i] = i
    return Together(twins[twins]) if (twins != everyone).any() else Constraint()
