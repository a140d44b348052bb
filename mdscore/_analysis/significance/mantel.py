"""Whether two tables of dissimilarities agree."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.spatial.distance import squareform

from ..._base.arrays import Floats, Indices
from ..._base.blas import one_blas_thread
from ..._base.errors import InputError, check_choice
from ..._base.limits import PAIR_TESTS
from ..._base.parallel import share_out, spans
from ..._base.permutations import PermutationTest, crossed_null
from ..._tables.design import read_strata
from ..._tables.dissimilarities import as_complete
from ..._tables.matching import match_labels
from .sums import centred_ranks

_CELLS_IN_CACHE = 2**16


@one_blas_thread()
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
    n, moving = len(table), _standardised(table.values, method, "d")
    fixed, others = [], {"other": other} if given is None else {"other": other, "given": given}
    for name, each in others.items():
        each = as_complete(each, "Mantel's test", PAIR_TESTS)
        order = match_labels(each.labels, table.labels, f"The table {name!r}")
        values = each.values if np.array_equal(order, np.arange(len(each))) else each.values[np.ix_(order, order)]
        fixed.append(_standardised(values, method, name))
    between = 0.0 if given is None else np.vdot(*fixed) / 2
    if given is not None and max(abs(between), abs(np.vdot(moving, fixed[1]) / 2)) > 1 - 1e-12:
        raise InputError("The table 'given' is perfectly correlated with one of the others, so it leaves nothing.")
    blocks = read_strata(strata, table.labels)

    def statistic(firsts: Indices, seconds: Indices) -> Floats:
        r = _crossed_products(moving, fixed, firsts, seconds)
        if given is None:
            return r[0]
        # A shuffle of a small table may equal the given one, which then leaves nothing to correlate.
        return (r[0] - r[1] * between) / np.sqrt(np.maximum(1 - r[1] ** 2, 1e-12) * (1 - between**2))

    observed, null = crossed_null(statistic, n, permutations, rng, blocks)
    return PermutationTest(
        statistic=observed,
        null=null,
        alternative=alternative,
        _title=f"{'Mantel' if given is None else 'Partial Mantel'} test of {n:,} objects",
        _symbol=f"{method.title()}'s r",
    )


def _standardised(values: Floats, method: str, name: str) -> Floats:
    """The square table with its pairs centred and of unit length, so that a correlation is a sum of products."""
    pairs = squareform(values, checks=False)
    if np.ptp(pairs) <= 1e-14 * pairs.max():
        raise InputError(f"All the dissimilarities of the table {name!r} are equal, so it has no correlation.")
    pairs = centred_ranks(pairs) if method == "spearman" else np.divide(pairs, pairs.max(), out=pairs)
    pairs -= pairs.mean()
    return squareform(np.divide(pairs, np.linalg.norm(pairs), out=pairs))


def _crossed_products(moving: Floats, fixed: Sequence[Floats], firsts: Indices, seconds: Indices) -> Floats:
    """The sum of products over the pairs, for each of `fixed`, each order of `moving`, and each order of that table."""
    n = len(moving)

    def shuffled(table: Floats, orders: Indices, rows: slice) -> Floats:
        return table.take(orders[:, rows, None] * n + orders[:, None, rows.start :])

    def add_up(hand: Sequence[slice]) -> Floats:
        sums = np.zeros((len(fixed), len(firsts), len(seconds)))
        for rows in hand:
            strips = shuffled(moving, firsts, rows)
            strips[:, :, : rows.stop - rows.start] /= 2  # the pairs among these rows are there twice
            for total, table in zip(sums, fixed, strict=True):
                total += strips.reshape(len(firsts), -1) @ shuffled(table, seconds, rows).reshape(len(seconds), -1).T
        return sums

    return np.sum(share_out(add_up, spans(n, max(1, _CELLS_IN_CACHE // (n * len(seconds)))), fewest=20), axis=0)
