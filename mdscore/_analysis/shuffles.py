"""Maps of noise: a table's own values, dealt to its pairs at random."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.spatial.distance import squareform

from .._base.arrays import Floats
from .._base.blas import one_blas_thread
from .._base.settings import Settings
from .._maps.embedding import Embedding
from .._methods.classical import classical_map
from .._methods.iterative import IterativeEmbedding
from .._stress.model import Model
from .._stress.pairs import pair_list
from .._stress.problem import Problem, pose
from .._stress.several import dealt_misfit, descend_several
from .._stress.solve import solve
from .._stress.starts import classical_start
from .._stress.transforms import TransformMaker, Unchanged
from .._tables.dissimilarities import Dissimilarities, adopted
from ..spaces._euclidean import Euclidean

_LARGEST_BATCHED = 200  # objects; a larger table gains more from the shortcuts of a fit of its own
_TOL = 1e-4


def shuffled(d: Dissimilarities, rng: np.random.Generator) -> Dissimilarities:
    """The same values dealt to the pairs at random. Missing pairs stay missing."""
    pairs = d.condensed()
    known = ~np.isnan(pairs)
    pairs[known] = rng.permutation(pairs[known])
    return adopted(squareform(pairs, checks=False), d.labels, d.storage.signed)


def shuffled_maps(fit: Embedding, tables: Sequence[Dissimilarities]) -> tuple[Floats, Floats]:
    """The coordinates and the stress of each of these shuffles of a fit's table, by the same method and one descent."""
    m = fit.n_components
    if not isinstance(fit, IterativeEmbedding):
        fits = [classical_map(table, m, "auto", False)[0] for table in tables]
        return np.array([each.coordinates for each in fits]), np.array([each.stress for each in fits])
    problem, make_transform = fit._problem, fit._make_transform
    problems = [replace(problem, table=table.values) for table in tables]
    if problem.sammon:
        problems = [pose(table, "sammon", problem.power) for table in tables]
    if problem.weights is None and len(problem) <= _LARGEST_BATCHED:
        points, stresses = _as_one_batch(problems, m, make_transform or Unchanged)
    else:
        settings = Settings(n_init=1, tol=_TOL, progress=False)
        runs = [solve(Model(each, Euclidean(m), make_transform), settings, "").best for each in problems]
        points, stresses = np.array([run.points for run in runs]), np.array([run.stress for run in runs])
    return points * problem.unit, stresses


@one_blas_thread()
def _as_one_batch(problems: Sequence[Problem], m: int, make_transform: TransformMaker) -> tuple[Floats, Floats]:
    first = problems[0]
    listing = first.listing()
    transform = make_transform(np.sort(listing.targets), None)
    deals = np.argsort([problem.table.take(listing.cells) for problem in problems])[:, transform.order]
    pairs, starts = (
        pair_list(first, Euclidean(m), listing.cells),
        np.array([classical_start(each, m) for each in problems]),
    )
    return descend_several(pairs, *dealt_misfit(transform, first.total, deals), starts, first.degrees.mean(), _TOL)
