"""Conversions from similarities and correlations to dissimilarities."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._base.arrays import Floats, first_marked
from .._base.errors import InputError, check_choice
from .._base.labels import Labels
from .square import cell_name
from .validation import Symmetrize, round_off, symmetric_copy


def convert_similarities(
    raw: NDArray[Any], labels: Labels, method: str, maximum: float | None, symmetrize: Symmetrize
) -> Floats:
    check_choice("method", method, ["one_minus", "reciprocal", "range", "subtract"])
    if (maximum is None) == (method == "subtract"):
        raise InputError("method='subtract' and maximum=, the top of the rating scale, go together.")
    s = _pairs(raw, labels, symmetrize)
    if method == "one_minus":
        advice = "Use method='range', or method='subtract' with maximum=; for correlations, from_correlations."
        _check_within(s, labels, 0, 1, f"method='one_minus' needs similarities from 0 to 1. {advice}")
        d = np.maximum(1 - s, 0)
    elif method == "reciprocal":
        _check_within(s, labels, 0, np.inf, "method='reciprocal' needs similarities of 0 or more. Use 'range'.")
        d = 1 / (1 + s)
    elif maximum is not None:
        _check_within(s, labels, -np.inf, maximum, f"the scale ends at maximum={maximum:g}. Correct one of them.")
        d = np.maximum(maximum - s, 0)
    else:
        low, high = np.fmin.reduce(s, None), np.fmax.reduce(s, None)
        if not high > low:
            raise InputError("All similarities are equal, so they have no range. Use another method.")
        d = (high - s) / (high - low)
    np.fill_diagonal(d, 0)
    return d


def convert_correlations(raw: NDArray[Any], labels: Labels, method: str, symmetrize: Symmetrize) -> Floats:
    check_choice("method", method, ["percent", "sqrt"])
    r = _pairs(raw, labels, symmetrize)
    _check_within(r, labels, -1, 1, "a correlation lies from −1 to 1. Convert covariances to correlations first.")
    gap = np.maximum(1 - r, 0)
    np.fill_diagonal(gap, 0)
    return 100 * gap if method == "percent" else np.sqrt(gap)


def _pairs(raw: NDArray[Any], labels: Labels, symmetrize: Symmetrize) -> Floats:
    """Symmetric values with NaN on the diagonal, which no conversion uses."""
    values = symmetric_copy(raw, labels, symmetrize, round_off(raw))[0]
    np.fill_diagonal(values, np.nan)
    return values


def _check_within(values: Floats, labels: Labels, low: float, high: float, rule: str) -> None:
    outside = (values < low - 1e-6) | (values > high + 1e-6 * abs(high))
    if outside.any():
        i, j = first_marked(outside)
        raise InputError(f"{cell_name(labels[i], labels[j])} is {values[i, j]:g}, but {rule}")
