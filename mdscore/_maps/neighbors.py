"""Nearest neighbours in the table and on the map."""

from collections.abc import Callable

import numpy as np

from .._base.arrays import Floats, Indices
from .._base.errors import check_count
from .._base.parallel import spans


def without_self(block: Floats, rows: slice) -> Floats:
    """A copy of some rows of a square table, in which an object itself and missing pairs are infinitely far."""
    block = np.where(np.isnan(block), np.inf, block)
    block[np.arange(len(block)), np.arange(rows.start, rows.stop)] = np.inf
    return block


def smallest(block: Floats, k: int) -> Indices:
    """The columns of each row's k smallest values, in order."""
    columns = np.argpartition(block, k - 1, axis=1)[:, :k]
    return np.take_along_axis(columns, np.take_along_axis(block, columns, 1).argsort(axis=1, kind="stable"), 1)


def neighbors_kept(table: Floats, drawn_rows: Callable[[slice], Floats], k: int) -> Floats:
    check_count("k", k, 1, len(table) - 1)
    shares = []
    for rows in spans(len(table), 256):
        true, drawn = without_self(table[rows], rows), without_self(drawn_rows(rows), rows)
        drawn[np.isinf(true)] = np.inf
        # Anything tied with the k-th true neighbour counts as one.
        reach = np.partition(true, k - 1, axis=1)[:, k - 1 : k]
        shares.append((np.take_along_axis(true, smallest(drawn, k), 1) <= reach).mean(axis=1))
    return np.concatenate(shares)
