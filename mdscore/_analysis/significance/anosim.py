"""The analysis of similarities."""

from typing import Any

import numpy as np
from scipy.spatial.distance import squareform

from ..._base.arrays import Floats, Indices
from ..._base.errors import InputError
from ..._base.limits import PAIR_TESTS
from ..._base.permutations import PermutationTest, null_distribution, unshuffled
from ..._tables.design import read_groups, read_strata, refuse_constant_within
from ..._tables.dissimilarities import as_complete
from .sums import cells_of_forms, centred_ranks, has_few_pairs_within, shuffled_forms, upper_strips, within_sums


def anosim(d: Any, groups: Any, *, strata: Any = None, permutations: int = 999, rng: Any = 0) -> PermutationTest:
    """Test whether pairs between groups rank as more dissimilar than pairs within them: ANOSIM.

    The statistic R is the difference of the two mean ranks, scaled to lie from −1 to 1. It answers to unequal
    spread even more than `permanova` does.

    Parameters
    ----------
    groups, strata
        As in `pairwise_permanova`.

    References
    ----------
    Clarke (1993).
    """
    table = as_complete(d, "ANOSIM", PAIR_TESTS)
    grouping, blocks = read_groups(groups, table.labels), read_strata(strata, table.labels)
    refuse_constant_within(grouping, blocks)
    n, ranks = len(table), squareform(centred_ranks(table.condensed()))
    if not ranks.any():
        raise InputError("All the dissimilarities are equal, so they have no ranks to compare.")
    within = (grouping.sizes * (grouping.sizes - 1)).sum() / 2
    between = n * (n - 1) / 2 - within
    by_pairs, members = has_few_pairs_within(grouping), grouping.indicators()
    strips = [] if by_pairs else list(upper_strips(ranks))

    def statistic(orders: Indices) -> Floats:
        if by_pairs:
            rank_sums = within_sums(ranks, grouping, orders, np.asarray).sum(axis=1)
        else:
            rank_sums = np.einsum("kii->k", shuffled_forms(strips, members, orders)) / 2
        return -2 * rank_sums / (within * between)  # centred ranks sum to zero, so those within settle the rest

    cells = 4 * n if by_pairs else cells_of_forms(members)
    return PermutationTest(
        statistic=float(statistic(unshuffled(n))[0]),
        null=null_distribution(statistic, n, permutations, rng, blocks, cells=cells),
        _title=f"ANOSIM of {n:,} objects in {len(grouping):,} groups",
        _symbol="R",
    )
