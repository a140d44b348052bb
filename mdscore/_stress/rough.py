"""Cheap stand-ins for the objective of a large table. They do most of a descent; the real one judges and ends it."""

import numpy as np

from .._base.arrays import Floats
from .._base.parallel import upper_tiles
from ..spaces._euclidean import Euclidean, FlatFrame
from ..spaces._space import Space
from .bands import BandedStress
from .objectives import ListedStress, Objective, TiledStress, tiled_stress
from .problem import Problem
from .transforms import Monotone

# The numbers of objects from which each stand-in is used.
_SINGLE_PRECISION_FROM, _BANDED_FROM = 50, 300
# Smaller cells let larger tiles stay in cache, and with fewer tiles the threads wait less for each other.
_SINGLE_PRECISION_SIDE = 384


def rough_version(objective: Objective, problem: Problem, space: Space) -> Objective | None:
    if not isinstance(space, Euclidean) or problem.is_sparse:
        return None
    if isinstance(objective, TiledStress) and len(problem) >= _SINGLE_PRECISION_FROM:
        return _in_single_precision(problem)
    if isinstance(objective, ListedStress) and type(objective.transform) is Monotone and len(problem) >= _BANDED_FROM:
        return BandedStress(problem, objective.cells, objective.transform)
    return None


def _in_single_precision(problem: Problem) -> Objective:
    """Twice as fast. It blurs distances below a thousandth of the map's size; the real objective mends those."""
    unit, pieces = problem.typical, []
    for tile in upper_tiles(len(problem), _SINGLE_PRECISION_SIDE):
        targets, weights = problem.block(tile)
        pieces.append((*tile, (np.multiply(targets, 1 / unit, out=np.empty(targets.shape, np.float32)), weights)))

    def rough(points: Floats) -> tuple[Floats, Floats]:
        losses, gradients = tiled_stress(FlatFrame(points / unit, np.float32), pieces, lambda block, _: block)
        return losses * unit**2, gradients * unit

    return rough
