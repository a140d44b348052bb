"""Whether two maps are more alike than chance would make them."""

from typing import Any

import numpy as np

from ..._base.arrays import Floats, Indices
from ..._base.permutations import PermutationTest, null_distribution, unshuffled
from ..._maps.procrustes import matched_rows, unit_shape
from ..._tables.design import read_strata


def procrustes_test(
    source: Any, target: Any, *, shared: bool = False, strata: Any = None, permutations: int = 999, rng: Any = 0
) -> PermutationTest:
    """Test whether two maps agree, by permuting the objects of one: PROTEST, as in vegan's ``protest``.

    The statistic is the Procrustes correlation, √(1 − m²), where m² is the ``disparity`` of `procrustes`.

    Parameters
    ----------
    source, target, shared
        As in `procrustes`.
    strata
        As in `pairwise_permanova`.

    References
    ----------
    Jackson (1995).
    """
    source, target, labels = matched_rows(source, target, shared)
    moving, fixed, n = unit_shape(source, "source"), unit_shape(target, "target"), len(labels)

    def correlation(orders: Indices) -> Floats:
        return np.linalg.svd(fixed.T @ moving.take(orders, axis=0), compute_uv=False).sum(axis=1)

    return PermutationTest(
        statistic=float(correlation(unshuffled(n))[0]),
        null=null_distribution(correlation, n, permutations, rng, read_strata(strata, labels), cells=2 * moving.size),
        _title=f"Procrustes test of {n:,} objects",
        _symbol="correlation",
    )
