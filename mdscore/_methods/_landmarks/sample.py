"""A random sample of the pairs, by which a map with no table is judged."""

from dataclasses import dataclass

import numpy as np

from ..._base.arrays import Floats, Indices
from ..._base.parallel import spans
from ..._tables.features import Metric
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
    rows, (i, j) = source.encoded(metric, groups.ravel()), np.triu_indices(size, 1)
    values = np.array([source.table(metric, rows[group])[i, j] for group in spans(groups.size, size)])
    known = ~np.isnan(values)
    return PairSample(groups[:, i][known], groups[:, j][known], values[known])
