"""A model names the parts of a fit."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .._base.arrays import Floats
from ..spaces._space import Space
from .constraints import Constraint, duplicates_together
from .objectives import ListedStress, Objective, TiledStress
from .problem import Problem
from .rough import rough_version
from .transforms import Transform, TransformMaker, Unchanged

_CURVE_KNOTS = 64
_WELL_KNOWN = 0.7  # share of the pairs


@dataclass(frozen=True)
class Model:
    """A problem, the space of its map, and the transform from its targets to disparities, if it has one."""

    problem: Problem
    space: Space
    make_transform: TransformMaker | None = None

    @cached_property
    def objective(self) -> Objective:
        if self.make_transform is None and not self.problem.is_sparse:
            return TiledStress(self.problem, self.space)
        return ListedStress(self.problem, self.space, self.make_transform or Unchanged)

    @cached_property
    def rough_objective(self) -> Objective | None:
        return rough_version(self.objective, self.problem, self.space)

    @cached_property
    def constraint(self) -> Constraint:
        return duplicates_together(self.problem)

    @property
    def transform(self) -> Transform | None:
        return self.objective.transform if isinstance(self.objective, ListedStress) else None

    @property
    def finest_tol(self) -> float:
        """Above zero if the objective has kinks, along which a descent ends by crawling."""
        return max(self.space.finest_tol, self.transform.finest_tol if self.transform else 0.0)

    @property
    def is_rugged(self) -> bool:
        """Whether local minima abound: at kinks, on a line, where no point can go round another, or among many gaps."""
        return self.finest_tol > 0 or self.space.dimension == 1 or self.problem.known_share < _WELL_KNOWN

    @property
    def cost(self) -> float:
        """The work of one step for one start, in pairs of a plain metric fit."""
        return self.problem.degrees.sum() / 2 * self.space.cost * (self.transform.cost if self.transform else 1.0)

    def curve(self, points: Floats) -> Callable[[Floats], Floats]:
        """The function, fitted to this map, that takes targets to the distances that they should have."""
        if self.make_transform is None:
            return lambda targets: targets
        assert isinstance(self.objective, ListedStress)
        transform = self.objective.transform
        wanted = transform.wanted(self.objective.pairs.measure(points[None])[0], self.problem.total)[0]
        order = slice(None) if transform.ordinal else np.argsort(transform.targets)
        targets, wanted = transform.targets[order], wanted[order]
        starts = np.unique(np.searchsorted(targets, targets[:: max(1, len(targets) // _CURVE_KNOTS)]))
        sizes = np.diff(starts, append=len(targets))
        levels, heights = np.add.reduceat([targets, wanted], starts, axis=1) / sizes
        return lambda others: np.interp(others, levels, heights)
