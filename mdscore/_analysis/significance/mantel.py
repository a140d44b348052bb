"""Whether two tables of dissimilarities agree."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.spatial.distance import squareform

from ..._base.arrays import Floats, Indices
from ..._base.errors import InputError, check_choice
from ..._base.limits import PAIR_TESTS
from ..._base.permutations import PermutationTest, Statistic, null_distribution, unshuffled
from ..._tables.design import read_strata
from ..._tables.dissimilarities import as_complete
from ..._tables.matching import match_labels
from .sums import centred_ranks, upper_strips

_LARGEST_BATCHED = 120  # objects; a larger table is shuffled one order at a time
_CELLS_IN_CACHE = 2**16


def mantel(
    d: Any,
    other: Any,
    method: str = "pearson",
    *,
    given: Any = None,
    alternative: str = "greater",
    strata: Any = None,
    permutations: int = 999,
    rng: Any = 0,
) -> PermutationTest:
    """Test the correlation between the pairs of two tables, by permuting the objects of the first.

    Parameters
    ----------
    d, other
        `Dissimilarities`, or anything that it accepts. The objects of `d` are found in `other` by label.
    method
        ``"pearson"``, or ``"spearman"`` for ranks.
    given
        A third table to hold constant, for the partial Mantel test. If the objects are autocorrelated in
        space, either test finds too much (Guillot and Rousset, 2013).
    alternative
        ``"greater"`` looks for agreement, as vegan does. ``"two-sided"`` is scikit-bio's default, and ``"less"``
        looks for disagreement.
    strata
        As in `pairwise_permanova`.

    References
    ----------
    Mantel (1967); Smouse, Long and Sokal (1986).
    """
    check_choice("method", method, ["pearson", "spearman"])
    check_choice("alternative", alternative, ["greater", "two-sided", "less"])
    table = as_complete(d, "Mantel's test", PAIR_TESTS)
    n, moving = len(table), _standardised(table.condensed(), method, "d")
    fixed, others = [], {"other": other} if given is None else {"other": other, "given": given}
    for name, each in others.items():
        each = as_complete(each, "Mantel's test", PAIR_TESTS)
        order = match_labels(each.labels, table.labels, f"The table {name!r}")
        values = each.values if np.array_equal(order, np.arange(len(each))) else each.values[np.ix_(order, order)]
        fixed.append(_standardised(squareform(values, checks=False), method, name))
    between = fixed[0] @ fixed[-1]
    if given is not None and max(abs(between), abs(moving @ fixed[1])) > 1 - 1e-12:
        raise InputError("The table 'given' is perfectly correlated with one of the others, so it leaves nothing.")
    correlations = _shuffled_products(squareform(moving), fixed)

    def statistic(orders: Indices) -> Floats:
        r = correlations(orders)
        if given is None:
            return r[:, 0]
        # A shuffle of a small table may equal the given one, which then leaves nothing to correlate.
        return (r[:, 0] - r[:, 1] * between) / np.sqrt(np.maximum(1 - r[:, 1] ** 2, 1e-12) * (1 - between**2))

    return PermutationTest(
        statistic=float(statistic(unshuffled(n))[0]),
        null=null_distribution(
            statistic, n, permutations, rng, read_strata(strata, table.labels), cells=n * min(n, 100)
        ),
        alternative=alternative,
        _title=f"{'Mantel' if given is None else 'Partial Mantel'} test of {n:,} objects",
        _symbol=f"{method.title()}'s r",
    )


def _standardised(pairs: Floats, method: str, name: str) -> Floats:
    """The pairs centred and of unit length, so that a correlation is a dot product."""
    if np.ptp(pairs) <= 1e-14 * pairs.max():
        raise InputError(f"All the dissimilarities of the table {name!r} are equal, so it has no correlation.")
    pairs = centred_ranks(pairs) if method == "spearman" else pairs / pairs.max()
    pairs -= pairs.mean()
    return np.divide(pairs, np.linalg.norm(pairs), out=pairs)


def _shuffled_products(moving: Floats, fixed: Sequence[Floats]) -> Statistic:
    """For each order of the square table `moving`, its pairs' dot product with each condensed table of `fixed`."""
    n = len(moving)
    if n <= _LARGEST_BATCHED:
        squares = [squareform(pairs) / 2 for pairs in fixed]

        def together(orders: Indices) -> Floats:
            # Shuffling the columns of one table is as good as unshuffling those of the other, which are its rows.
            rows, inverses = moving[orders], np.argsort(orders, axis=1)
            return np.transpose([np.einsum("kij,kji->k", rows, square[inverses]) for square in squares])

        return together
    height = min(max(8, _CELLS_IN_CACHE // n), n // 3)
    strips = list(zip(*(upper_strips(squareform(pairs), height=height) for pairs in fixed), strict=True))

    def one_by_one(orders: Indices) -> Floats:
        sums = np.zeros((len(fixed), len(orders)))
        for parts in strips:
            rows = parts[0][0]
            for k, order in enumerate(orders):
                cells = moving.take(order[rows], axis=0).take(order[rows.start :], axis=1, mode="wrap")
                sums[:, k] += [np.vdot(cells, strip) for _, strip in parts]
        return sums.T

    return one_by_one
