"""Whether a table could be distances: Torgerson's matrix, and the constants that repair it."""

from typing import Any

import numpy as np

from .._base.arrays import Floats
from .._spectral.centering import center
from .._tables.dissimilarities import Dissimilarities, Shift, as_complete, correction


def double_center(d: Any) -> Floats:
    """Torgerson's matrix G = −½ C D² C, where C = I − 11ᵀ/n.

    For Euclidean distances, G holds the inner products of the centred points.

    Parameters
    ----------
    d
        Dissimilarities, with no pair missing.

    Examples
    --------
    >>> mdscore.double_center([2.0])
    array([[ 1., -1.],
           [-1.,  1.]])
    """
    return center(np.square(as_complete(d, "Double centring").values))


def additive_constant(d: Any, method: str = "triangle") -> float:
    """The least constant that repairs a table; 0 if it needs none.

    Parameters
    ----------
    d
        `Dissimilarities`, or anything that it accepts, with no pair missing.
    method
        ``"triangle"``: the least a for which d + a obeys the triangle inequality.
        ``"cailliez"``: the least a for which d + a is Euclidean.
        ``"lingoes"``: the least c for which √(d² + 2c) is Euclidean.

    Examples
    --------
    >>> d = mdscore.datasets.dogs_and_wolves()
    >>> [round(mdscore.additive_constant(d, m), 3) for m in ("triangle", "cailliez", "lingoes")]
    [11.0, 16.626, 187.249]

    References
    ----------
    Lingoes (1971); Cailliez (1983).
    """
    return _as_constant(correction(d, method))


def added_constant(corrected: Dissimilarities) -> float:
    """The `additive_constant` that a corrected table was given, without finding it again."""
    return _as_constant(corrected.shifts[-1])


def _as_constant(shift: Shift) -> float:
    kind, amount = shift
    return amount if kind == "plain" else amount * amount / 2
