"""What a Shepard diagram shows, for plots and widgets alike."""

from dataclasses import dataclass

import numpy as np

from .._base.arrays import Floats, Indices, pair_objects
from .embedding import Embedding

_WORST_KEPT = 20


@dataclass(frozen=True)
class ShepardPairs:
    """Some of a map's `total` fitted pairs, worst first, and the corners of its transform."""

    first: Indices
    second: Indices
    dissimilarities: Floats
    distances: Floats
    disparities: Floats
    line: tuple[Floats, Floats]
    total: int


def shepard_pairs(fit: Embedding, most: int) -> ShepardPairs:
    """Every fitted pair, or if there are more than `most`, the worst few and an even sample."""
    pair_fit, values = fit._pair_fit(), fit.dissimilarities.values
    misses, used = pair_fit.squared_misses(), np.flatnonzero(~np.isnan(pair_fit.disparities))
    chosen = used
    if len(used) > most:
        worst = used[np.argpartition(-misses[used], _WORST_KEPT)[:_WORST_KEPT]]
        chosen = np.union1d(worst, np.random.default_rng(0).choice(used, most - _WORST_KEPT, replace=False))
    chosen = chosen[np.argsort(-misses[chosen], kind="stable")]
    first, second = pair_objects(len(values), chosen)
    distances, disparities = pair_fit.distances[chosen] * pair_fit.unit, pair_fit.disparities[chosen] * pair_fit.unit
    line = transform_line(values[first, second], disparities, steps=fit._ordinal)
    return ShepardPairs(first, second, values[first, second], distances, disparities, line, len(used))


def transform_line(dissimilarities: Floats, disparities: Floats, steps: bool) -> tuple[Floats, Floats]:
    """The corners of the fitted transform, from left to right."""
    order = np.lexsort((disparities, dissimilarities))
    x, y = dissimilarities[order], disparities[order]
    if not steps:
        kept = np.unique(np.linspace(0, len(x) - 1, 200).astype(int))
        return x[kept], y[kept]
    kept = np.flatnonzero(np.diff(y, prepend=-np.inf) > 0)
    return np.append(np.repeat(x[kept], 2)[1:], x[-1]), np.repeat(y[kept], 2)
