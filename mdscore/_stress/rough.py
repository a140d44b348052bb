"""Cheap stand-ins for the loss of a large table. They do most of a descent; the real loss judges and finishes it."""

import numpy as np

from .._base.arrays import Floats
from .._base.parallel import upper_tiles
from ..spaces._euclidean import Euclidean, FlatPairs
from .bands import BandedLoss
from .loss import Loss, LossFunction, raw_stress
from .transforms import Monotone

# The numbers of objects from which each stand-in is used.
_SINGLE_PRECISION_FROM, _BANDED_FROM = 1500, 400
# Smaller cells let larger tiles stay in cache, and with fewer tiles the threads wait less for each other.
_SINGLE_PRECISION_SIDE = 384


def rough_version(loss: Loss) -> LossFunction | None:
    n, is_flat = len(loss.problem), isinstance(loss.space, Euclidean)
    if is_flat and loss.transform is None and n >= _SINGLE_PRECISION_FROM:
        return _in_single_precision(loss)
    if type(loss.transform) is Monotone and n >= _BANDED_FROM:
        return BandedLoss(loss, loss.transform)
    return None


def _in_single_precision(loss: Loss) -> LossFunction:
    """Twice as fast, mostly because NumPy's square root is."""
    table, unit = loss.problem.targets, loss.problem.typical
    tiles = upper_tiles(len(table), _SINGLE_PRECISION_SIDE)
    targets = [(*tile, (table[tile] / unit).astype(np.float32)) for tile in tiles]

    def rough(points: Floats) -> tuple[float, Floats]:
        value, gradient = raw_stress(FlatPairs(points / unit, np.float32), targets, loss.problem.weights)
        return value * unit**2, gradient * unit

    return rough
