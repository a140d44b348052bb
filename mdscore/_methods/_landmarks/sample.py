"""A random sample of the pairs, by which a map with no table is judged."""

from dataclasses import dataclass

import numpy as np

from ..._base.arrays import Floats, Indices
from ..._base.parallel import spans
from ..._tables.features import Metric
from .choice import unlike_them_all
from .sources import Source

_CELLS = 250_000
_SMALLEST_GROUP = 50


@dataclass(frozen=True)
class PairSample:
    first: Indices
    second: Indices
    dissimilarities: Floats


def sample_pairs(source: Source, metric: Metric, rng: np.random.Generator) -> PairSample:
    """All the pairs within many small groups, which involve more objects than one large group would."""
    n = len(source.labels)
    size = min(n, max(_SMALLEST_GROUP, _CELLS // n))
    groups = np.sort(rng.choice(n, (min(n // size, _CELLS // size**2), size), replace=False))
    sample = _within(source, metric, groups)
    if sample.dissimilarities.any():
        return sample
    # Pairs of copies say nothing of the fit, so each group takes in one of the rare objects that differ.
    others = rng.permutation(unlike_them_all(source, metric, groups[0], False))[: len(groups)]
    groups[: len(others), -1] = others
    return _within(source, metric, np.sort(groups))


def _within(source: Source, metric: Metric, groups: Indices) -> PairSample:
    size = groups.shape[1]
    rows, (i, j) = source.encoded(metric, groups.ravel()), np.triu_indices(size, 1)
    values = np.array([source.table(metric, rows[group])[i, j] for group in spans(groups.size, size)])
    known = ~np.isnan(values)
    return PairSample(groups[:, i][known], groups[:, j][known], values[known])
