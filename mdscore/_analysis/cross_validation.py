"""Choosing the number of axes by how well a map predicts pairs that it was not shown."""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import sqrt
from typing import TYPE_CHECKING, Any

import numpy as np

from .._base.arrays import Floats, Indices, random_generator
from .._base.blas import one_blas_thread
from .._base.errors import check_count
from .._base.limits import CROSS_VALIDATION
from .._stress.pairs import pair_list
from .._stress.problem import Problem, pose
from .._stress.several import descend_several, metric_misfit
from .._stress.starts import classical_start
from .._tables.dissimilarities import as_dissimilarities
from .._tables.validation import check_connected
from ..spaces._euclidean import Euclidean

if TYPE_CHECKING:
    import pandas as pd

_TOL = 1e-4
_MOST_FOLDS = 20


@dataclass(frozen=True)
class HeldOut:
    """For one number of axes."""

    coordinates: Floats  # of the map of all the pairs
    stress: float
    error: float  # √(Σ(d − δ)²/Σd²), with each δ from a map that was not shown that pair


def cross_validate(d: Any, max_components: int = 6, *, n_folds: int = 5, rng: Any = 0) -> pd.DataFrame:
    """How well metric maps in 1 to `max_components` dimensions predict pairs that they were not shown.

    The pairs are dealt at random into folds, and each fold is predicted from a map of the others.
    Every map is one descent from the classical map of the pairs that it is shown.

    Returns
    -------
    DataFrame
        Indexed by dimension: ``stress``, for the map of all the pairs, and ``held_out``, the relative miss
        √(Σ(d − δ)²/Σd²) of the predictions. More axes always lower the first, but not the second.

    Examples
    --------
    >>> int(mdscore.cross_validate(mdscore.datasets.uscities(), 2)["held_out"].idxmin())
    2
    """
    import pandas as pd

    results = held_out_maps(d, max_components, n_folds, rng)
    columns = {"stress": [each.stress for each in results], "held_out": [each.error for each in results]}
    return pd.DataFrame(columns, index=pd.RangeIndex(1, len(results) + 1, name="dimensions"))


@one_blas_thread()
def held_out_maps(d: Any, max_components: int, n_folds: int = 5, rng: Any = 0) -> list[HeldOut]:
    """The work of `cross_validate`, with the maps."""
    problem = pose(as_dissimilarities(d, CROSS_VALIDATION))
    n, listing = len(problem), problem.listing()
    check_count("max_components", max_components)
    check_count("n_folds", n_folds, 2, _MOST_FOLDS)
    # 1. Deal the pairs in an order that the data fix. One more table, after the folds, hides nothing.
    ends = np.sort(problem.ranks[np.array(np.divmod(listing.cells, n))], axis=0)
    folds = np.empty(len(listing.cells), int)
    folds[np.lexsort(ends)] = random_generator(rng).permutation(len(folds)) % n_folds
    shown, most = folds != np.arange(n_folds + 1)[:, None], min(max_components, n - 1)
    starts = np.array([classical_start(_hiding(problem, listing.cells[~row]), most) for row in shown])
    # 2. Fit all the tables as one batch, for each number of axes.
    misfit, totals = metric_misfit(np.broadcast_to(listing.targets, shown.shape), shown.astype(float))
    results = []
    for m in range(1, most + 1):
        pairs = pair_list(problem, Euclidean(m), listing.cells)
        maps, stresses = descend_several(pairs, misfit, totals, starts[:, :, :m], problem.degrees.mean(), _TOL)
        misses = pairs.measure(maps)[0][folds, np.arange(len(folds))] - listing.targets
        results.append(HeldOut(maps[-1] * problem.unit, float(stresses[-1]), sqrt(misses @ misses / problem.total)))
    return results


def _hiding(problem: Problem, cells: Indices) -> Problem:
    table, (first, second) = problem.table.copy(), np.divmod(cells, len(problem))
    table[first, second] = table[second, first] = np.nan
    check_connected(~np.isnan(table), problem.labels, "pairs that one fold hides")
    return replace(problem, table=table, incomplete=True)
