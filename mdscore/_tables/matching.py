"""The one rule by which outside data are matched to objects."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from .._base.arrays import Floats, is_frame, is_series
from .._base.errors import InputError, quoted
from .._base.labels import Labels, is_unlabelled, label_key, positions_of
from .square import as_array, numbers


def rows_by_label(table: Any, labels: Labels, source: str) -> Floats:
    """One row of finite numbers per label: pandas objects are matched by index, arrays by position."""
    if is_series(table):
        table = table.to_frame()
    if is_frame(table):
        table = frame_by_label(table, labels, source)
    else:
        table = as_array(table)
        table = table[:, None] if table.ndim == 1 else table
    if table.ndim != 2 or len(table) != len(labels):
        raise InputError(f"{source} has shape {table.shape}; it needs one row for each of {len(labels)} objects.")
    values = numbers(table, labels, getattr(table, "columns", range(table.shape[1]))).astype(float)
    gaps = ~np.isfinite(values).all(axis=1)
    if gaps.any():
        names = quoted(labels[i] for i in np.flatnonzero(gaps))
        raise InputError(f"{source} has missing or infinite values for {names}. Fill them in.")
    return values


def column_by_label(values: Any, labels: Labels, source: str) -> Any:
    """A Series with one value of any kind per label, from a Series, a dict or a sequence in order."""
    import pandas as pd

    if is_series(values) or isinstance(values, Mapping):
        return frame_by_label(pd.Series(values), labels, source)
    if np.ndim(values) != 1 or len(values) != len(labels):
        raise InputError(f"{source} needs one value for each of {len(labels)} objects.")
    return pd.Series(values)


def frame_by_label(frame: Any, labels: Labels, source: str) -> Any:
    """The rows of a frame or series in the order of `labels`; by position if one side has no labels."""
    if len(frame) == len(labels) and set(map(label_key, frame.index)) != set(map(label_key, labels)):
        numbered = all(label_key(label).isdigit() for label in labels)
        # Rows 0, 1, 2 against objects 1, 2, 3 could mean either; that is left to fail by label.
        if is_unlabelled(labels) or (is_unlabelled(frame.index) and not numbered):
            return frame
    return frame.iloc[positions_of(labels, frame.index, source)]
