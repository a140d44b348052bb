"""Sums over the pairs of a table, for many orders of its objects at once."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from ..._base.arrays import Floats, Indices, scaled_squares
from ..._base.parallel import spans
from ..._base.storage import Storage
from ..._base.totals import above_diagonal
from ..._tables.design import Groups

Strip = tuple[slice, Any]  # some rows of a table, from the diagonal rightwards, with zeros on and below it

_MANY_GROUPS = 18  # from here on, visiting the few pairs within groups beats multiplying by the whole table
_HEIGHT = 192
_CELLS_IN_CACHE = 2**16


def upper_strips(values: Floats, cell: Callable[[Floats], Any] = np.array) -> Iterator[Strip]:
    """The table's upper triangle, after `cell`, which must return a new array."""
    for rows in spans(len(values), _HEIGHT):
        yield rows, above_diagonal(cell(values[rows, rows.start :]), rows, slice(rows.start, len(values)))


def shuffled_forms(strips: Iterable[Strip], columns: Any, orders: Indices) -> Floats:
    """VᵀTV for a table T with a zero diagonal, and V the columns with their rows in each order.

    All the orders share one matrix product with each strip, in the columns' own precision.
    """
    count, width = len(orders), columns.shape[1]
    shuffled = columns.T.take(orders, axis=1)
    stacked, half = shuffled.reshape(width * count, -1), np.zeros((count, width, width))
    for rows, strip in strips:
        images = (stacked[:, rows.start :] @ strip.T).reshape(width, count, -1)
        half += images.transpose(1, 0, 2) @ shuffled[:, :, rows].transpose(1, 2, 0)
    return half + half.transpose(0, 2, 1)


def cells_of_forms(columns: Floats) -> int:
    """The memory that one order takes. A large table counts for less, so that its products stay wide and fast."""
    return min(len(columns), 4000) * columns.shape[1]


def within_sums(values: Floats, groups: Groups, orders: Indices, cell: Callable[[Floats], Floats]) -> Floats:
    """For each order and group, the sum of `cell` over the group's pairs. Object i takes the group of orders[i]."""
    n, sizes = len(values), groups.sizes
    members = np.argsort(groups.codes.astype(np.uint16)[orders], axis=1, kind="stable")
    sums, cells = np.empty((len(orders), len(groups))), values.ravel("K")
    for group, (end, size) in enumerate(zip(np.cumsum(sizes), sizes, strict=True)):
        first, second = np.triu_indices(size, 1)
        for some in spans(len(orders), max(1, _CELLS_IN_CACHE // len(first))):
            own = members[some, end - size : end]
            pairs = (own * n).take(first, axis=1) + own.take(second, axis=1)
            sums[some, group] = cell(cells.take(pairs)).sum(axis=1)
    return sums


def has_few_pairs_within(groups: Groups) -> bool:
    """Whether `within_sums` is faster than `shuffled_forms`. One large group among many small ones makes it slow."""
    return len(groups) * len(groups.codes) ** 2 >= _MANY_GROUPS**2 * np.square(groups.sizes).sum()


def squares_times(d: Storage, columns: Floats) -> Floats:
    """The squared dissimilarities, in multiples of their unit, times these columns."""
    return np.vstack([scaled_squares(d.values[rows], d.unit) @ columns for rows in spans(len(d), 64)])


def centred_ranks(values: Floats) -> Floats:
    """Ranks less their mean; ties share a rank. SciPy's `rankdata` sorts stably, which takes several times as long."""
    _, level_of, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts + len(values)) / 2)[level_of]
