"""A one-way PERMANOVA laid open, shuffle by shuffle, for figures that show how it works."""

from typing import Any, NamedTuple

import numpy as np

from ..._base.arrays import Floats, Indices
from ..._base.errors import InputError
from ..._base.permutations import null_distribution
from ..._tables.design import beyond, read_groups
from ..._tables.dissimilarities import as_complete
from .pseudo_f import PseudoF


class Relabellings(NamedTuple):
    """The data's own grouping comes first. In relabelling k, object i takes the group of object ``orders[k, i]``."""

    orders: Indices
    f: Floats


def relabellings(d: Any, groups: Any, permutations: int = 999, rng: Any = 0) -> Relabellings:
    """The same shuffles as `permanova` makes."""
    table = as_complete(d, "PERMANOVA")
    if not table.storage.largest:
        raise InputError("All the dissimilarities are zero, so there is nothing for the groups to explain.")
    n = len(table)
    basis = beyond(read_groups(groups, table.labels).indicators(), np.empty((n, 0)))
    sums = PseudoF(table.storage, basis, [basis])
    orders = np.vstack([np.arange(n), null_distribution(np.asarray, n, permutations, rng, cells=n)]).astype(np.intp)
    return Relabellings(orders, sums.shuffled(orders)[:, 0])
