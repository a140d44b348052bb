"""Dissimilarities from new objects to those of a table."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from .._base.arrays import Floats, is_frame, is_series
from .._base.errors import InputError
from .dissimilarities import Dissimilarities, apply_shift
from .matching import match_rows
from .square import as_array, numbers
from .validation import check_finite, check_not_negative


def new_rows(new: Any, d: Dissimilarities, signed: bool) -> tuple[Floats, Sequence[Hashable], bool]:
    """The rows, shifted as `d` was; the new objects' names; whether they had any."""
    shifts = d.shifts
    if isinstance(new, Dissimilarities):
        new, shifts = new.to_frame(), () if new.shifts else shifts
    if is_series(new):
        new = new.to_frame().T
    labelled = is_frame(new)
    if labelled:
        new = new.iloc[:, match_rows(new.columns.to_series(), d.labels, "The header of the new objects' table")[0]]
    else:
        new = np.atleast_2d(as_array(new))
    if new.ndim != 2 or new.shape[1] != len(d):
        raise InputError(
            f"Each new object needs a row of {len(d)} dissimilarities, one per fitted object; got shape {new.shape}."
        )
    names = list(new.index) if labelled else range(len(new))
    rows = numbers(new, names, d.labels).astype(float)
    check_finite(rows, names, d.labels)
    if not signed:
        check_not_negative(rows, names, d.labels, 1e-9 * d.storage.largest)
        np.maximum(rows, 0, out=rows)
    same = rows == 0  # an object is not shifted away from itself
    for shift in shifts:
        rows = apply_shift(rows, shift)
    rows[same] = 0
    return rows, names, labelled
