"""Rough placements of a few objects on a mesh, by beam search."""

import numpy as np
from numpy.typing import NDArray

from ..._base.arrays import Floats, Indices
from .geodesics import Geodesics
from .sampling import spread_out

SEARCHES = 5  # in one round
_BEAM = 2000  # partial placements that a search keeps
_SEEDS = 12  # objects against which it measures the others


def varied_placements(mesh: Geodesics, targets: Floats, weights: Floats, count: int, first: int) -> list[Indices]:
    """A landmark for each object, from several searches, since each is at the mercy of the objects it places first."""
    between = mesh.landmarks[1]
    found = []
    for search, share in enumerate(np.bincount(np.arange(count) % SEARCHES).tolist(), first):
        order = spread_out(
            targets.__getitem__, int(np.argsort(-weights.sum(axis=1))[5 * search % len(targets)]), len(targets)
        )
        # Very uneven weights leave little to prune by, so some searches flatten them.
        cut, power = np.ix_(order, order), (0.5, 0.1, 1)[search % 3]
        beams = _placements(between, targets[cut], weights[cut] ** power, share)
        found += [beam[np.argsort(order)] for beam in beams]
    return found


def _placements(between: Floats, targets: Floats, weights: Floats, count: int) -> list[Indices]:
    """Good and clearly different ways to put the objects on landmarks, by a beam search."""
    between = between.astype(np.float32)
    beam, costs = np.arange(len(between))[:, None], np.zeros(len(between), np.float32)
    for k in range(1, len(targets)):
        grown = np.repeat(costs[:, None], len(between), axis=1)
        for j in range(min(k, _SEEDS)):
            grown += (float(weights[k, j]) * np.square(between - float(targets[k, j])))[beam[:, j]]
        # Each partial placement keeps only its best few children, so that no one of them fills the beam.
        few = 16 if k == 1 else 3 if k < 6 else 1
        children, totals = _take_least(grown, few)
        kept = np.argsort(totals)[: 2 * _BEAM if k < 4 else _BEAM if k < 8 else _BEAM // 4]
        beam, costs = np.column_stack([beam[kept // few], children[kept]]), totals[kept]
    chosen: list[Indices] = []
    while len(beam) and len(chosen) < count:
        chosen.append(beam[0])
        beam = beam[between[beam, beam[0]].mean(axis=1) > 0.1 * targets.max()]
    return chosen


def _take_least(costs: NDArray[np.float32], few: int) -> tuple[Indices, NDArray[np.float32]]:
    """Strike out the few least of each row, and return their columns and values. Much quicker than a partition."""
    rows, columns, values = np.arange(len(costs)), [], []
    for _ in range(few):
        columns.append(costs.argmin(axis=1))
        values.append(costs[rows, columns[-1]])
        costs[rows, columns[-1]] = np.inf
    return np.ravel(columns, "F"), np.ravel(values, "F")
