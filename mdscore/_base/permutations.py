"""The one engine of the permutation tests: it shuffles the objects, and counts."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .arrays import Floats, Indices, frozen, random_generator
from .blas import one_blas_thread
from .errors import InputError, check_count
from .parallel import in_turn, spans
from .summary import Summarized, Summary

# From orders of the objects, one to a row: a value or a row of values for each. It runs in several threads at once.
Statistic = Callable[[Indices], Floats]

_CELLS_AT_ONCE = 2**20
_TIED = 1e-9  # statistics have no unit, and two that are this close differ only by round-off


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PermutationTest(Summarized):
    """A statistic, beside the values that it takes when the objects are shuffled.

    Attributes
    ----------
    statistic
        Its value on the data as they are.
    null
        Its value after each permutation.
    alternative
        Which values count against the null hypothesis: those that are ``"greater"``, ``"less"`` or ``"two-sided"``.
    """

    statistic: float
    null: Floats
    alternative: str = "greater"
    _title: str
    _symbol: str

    def __post_init__(self) -> None:
        frozen(self.null)

    @property
    def p(self) -> float:
        """The share of the permutations, the data's own order among them, with a statistic at least as extreme."""
        extremity = {"greater": np.positive, "less": np.negative, "two-sided": np.abs}[self.alternative]
        return float(p_value(extremity(self.statistic), extremity(self.null)))

    def _summary(self) -> Summary:
        verdict = f"{self.p:.3g}, from {len(self.null):,} permutations"
        return Summary(self._title, {self._symbol: f"{self.statistic:.4f}", "p": verdict})


def p_value(observed: Any, null: Floats) -> Any:
    as_large = (null >= observed) | np.isclose(null, observed, _TIED, _TIED / 1000)
    return (1 + as_large.sum(axis=0)) / (1 + len(null))


def unshuffled(n: int) -> Indices:
    """The data's own order, as a `Statistic` takes it."""
    return np.arange(n)[None]


@one_blas_thread()
def null_distribution(
    statistic: Statistic, n: int, permutations: int, rng: Any, strata: Indices | None = None, *, cells: int
) -> Floats:
    """The statistic for random orders of n objects, in which each object stays within its stratum.

    One order takes the statistic about so many `cells` of memory. That sets the batches, but not the orders.
    """
    _check(permutations, strata)
    generator, batches = random_generator(rng), spans(permutations, max(1, _CELLS_AT_ONCE // cells))
    orders = (_orders(n, batch.stop - batch.start, generator, strata) for batch in batches)
    return np.concatenate(list(map(statistic, orders) if len(batches) == 1 else in_turn(statistic, orders)))


def crossed_null(
    statistic: Callable[[Indices, Indices], Floats], n: int, permutations: int, rng: Any, strata: Indices | None
) -> tuple[float, Floats]:
    """The observed value and the null distribution of a statistic of two tables, each of which is costly to shuffle.

    It is given a few orders of each, and returns its value for every one against every other: 25 and 40 orders
    make 1,000 permutations. The first of each is the data's own. Under the null hypothesis the grid's rows are
    exchangeable, and so are its columns, so the observed cell is as likely as any to hold each rank, and the p-value
    is exact. Any two other cells are independent, so it varies no more than with separate permutations.
    """
    _check(permutations, strata)
    generator, size = random_generator(rng), permutations + 1
    side = math.isqrt(size)
    height = next((rows for rows in range(side, side // 4, -1) if size % rows == 0), side)  # else a last row is short
    firsts, seconds = (
        np.vstack([unshuffled(n), _orders(n, count - 1, generator, strata)]) for count in (height, -(-size // height))
    )
    grid = statistic(firsts, seconds).ravel()
    return float(grid[0]), grid[1:size]


def _check(permutations: int, strata: Indices | None) -> None:
    check_count("permutations", permutations)
    if strata is not None and np.bincount(strata).max() == 1:
        raise InputError("Every object is alone in its stratum, so nothing can be permuted. Give coarser strata.")


def _orders(n: int, count: int, rng: np.random.Generator, strata: Indices | None) -> Indices:
    orders = np.tile(np.arange(n), (count, 1))
    rng.permuted(orders, axis=1, out=orders)
    if strata is not None:  # each stratum's places go to its members, in the order in which they were drawn
        keys = strata.astype(np.min_scalar_type(strata.max()))  # NumPy sorts short integers in linear time
        drawn = np.take_along_axis(orders, np.argsort(keys[orders], axis=1, kind="stable"), axis=1)
        orders[:, np.argsort(keys, kind="stable")] = drawn
    return orders
