"""The regular simplex, which every table approaches as the additive constant grows."""

from math import inf, sqrt

import numpy as np

from .._base.arrays import Floats
from .._base.errors import InputError, check_count


def regular_simplex(k: int, edge: float = 1.0) -> Floats:
    """The k + 1 vertices, as rows, of a regular simplex in k dimensions. The first is the origin.

    Parameters
    ----------
    k
        The number of dimensions.
    edge
        The distance between any two vertices.

    Examples
    --------
    >>> mdscore.regular_simplex(2).round(3)
    array([[0.   , 0.   ],
           [0.966, 0.259],
           [0.259, 0.966]])
    """
    check_count("k", k)
    if not 0 < edge < inf:
        raise InputError(f"edge must be a positive number; got {edge!r}.")
    off_diagonal = (sqrt(k + 1) - 1) / (k * sqrt(2))
    return edge * np.vstack([np.zeros(k), off_diagonal + np.eye(k) / sqrt(2)])
