"""A crowded map, reduced to as many points as a picture can show."""

import numpy as np

from .._base.arrays import Floats, Indices

_CELLS_ACROSS = 300
_FAINTEST = 0.3  # so that a lone point still shows


def thinned(points: Floats) -> tuple[Indices, Floats]:
    """One random point from each occupied cell of a fine grid, and an opacity that grows with the cell's count.

    Being random, the points show groups that overlap in their true proportions, whatever the order of the rows.
    """
    low, width = points.min(axis=0), np.ptp(points, axis=0).max() or 1.0
    cells = ((points - low) / width * _CELLS_ACROSS).astype(np.intp) @ [_CELLS_ACROSS + 1, 1]
    shuffled, counts = np.random.default_rng(0).permutation(len(points)), np.bincount(cells)
    chosen = np.empty(len(counts), np.intp)
    chosen[cells[shuffled]] = shuffled
    kept = shuffled[chosen[cells[shuffled]] == shuffled]
    crowding = np.sqrt(counts[cells[kept]]) - 1
    return kept, _FAINTEST + (1 - _FAINTEST) * np.minimum(crowding / max(np.quantile(crowding, 0.99), 1), 1)
