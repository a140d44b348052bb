"""Placing new objects in a map that stays as it is."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from .._base.arrays import Floats, is_frame, is_series
from .._base.errors import InputError
from .._tables.dissimilarities import Dissimilarities, apply_shift
from .._tables.matching import frame_by_label
from .._tables.square import as_array, numbers
from .._tables.validation import check_finite, check_not_negative


def new_rows(new: Any, d: Dissimilarities) -> tuple[Floats, Sequence[Hashable], bool]:
    """Dissimilarities from new objects to those of `d`, shifted as `d` was; their names; whether they had any."""
    shifts = d._shifts
    if isinstance(new, Dissimilarities):
        new, shifts = new.to_frame(), () if new._shifts else shifts
    if is_series(new):
        new = new.to_frame().T
    labelled = is_frame(new)
    new = (
        frame_by_label(new.T, d.labels, "The table of new objects, in its columns,").T
        if labelled
        else np.atleast_2d(as_array(new))
    )
    if new.ndim != 2 or new.shape[1] != len(d):
        raise InputError(
            f"Each new object needs a row of {len(d)} dissimilarities, one per fitted object; got shape {new.shape}."
        )
    names = list(new.index) if labelled else range(len(new))
    rows = numbers(new, names, d.labels).astype(float)
    check_finite(rows, names, d.labels)
    check_not_negative(rows, names, d.labels, 1e-9 * d._largest)
    same = rows <= 0  # an object is not shifted away from itself
    for shift in shifts:
        rows = apply_shift(rows, shift)
    rows[same] = 0
    return rows, names, labelled
