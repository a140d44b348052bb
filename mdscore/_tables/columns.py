"""What a column of outside data holds: measurements, or groups."""

import re
from numbers import Real
from typing import Any

import numpy as np

from .._base.arrays import Floats, Indices
from .._base.errors import InputError, quoted

_BLANKS = ["", "na", "n/a", "nan", "none", "null", "-", "missing", "not applicable", "not collected", "not provided"]
_MOST_CODES = 7  # a column of so few values, such as 1, 2, 3 and "control", is taken for groups


def as_measurements(column: Any) -> Any:
    """A Series as numbers or dates, also if they are stored as text; None if it holds categories."""
    import pandas as pd

    if isinstance(column.dtype, pd.PeriodDtype):
        return column.dt.to_timestamp()
    if isinstance(column.dtype, pd.CategoricalDtype):
        return None
    column = column.infer_objects()
    if column.dtype.kind in "biufmM":
        return column
    if pd.api.types.infer_dtype(column) == "boolean":
        return column.astype("boolean")
    text = column.astype("string").str.strip()
    text = text.mask(text.str.lower().isin(_BLANKS))
    for parsed in (
        pd.to_numeric(text, errors="coerce"),
        pd.to_datetime(text, errors="coerce", format="ISO8601", utc=True),
    ):
        strays = text[text.notna() & parsed.isna()]
        if strays.empty:
            return parsed
        if text.nunique() > max(_MOST_CODES, 2 * strays.nunique()):
            raise InputError(
                f"The column {quoted([column.name])} is mostly numbers or dates, but holds {quoted(strays.unique())}. "
                "Correct these, or make the column a category with .astype('category')."
            )
    return None


def groups_or_scale(column: Any) -> Any:
    """A column to colour by. Text with too many values to be groups becomes numbers or dates, if it is those."""
    if column.dtype.kind == "m":
        return column.dt.total_seconds() / 86_400
    measurements = as_measurements(column) if column.nunique() > _MOST_CODES else None
    return column if measurements is None else measurements


def as_floats(measurements: Any) -> Floats:
    """Numbers, with NaN for gaps. Dates and durations become seconds."""
    if measurements.dtype.kind in "mM":
        measurements = (measurements - measurements.min()).dt.total_seconds()
    return measurements.to_numpy(dtype=float, na_value=np.nan)


def group_codes(column: Any) -> tuple[Indices, list[Any]]:
    """Each row's group, or −1 for none, and the groups in an order that does not depend on that of the rows.

    A categorical column keeps all its categories, so that maps of its subsets share their colours.
    """
    import pandas as pd

    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.cat.codes.to_numpy(dtype=np.intp), list(column.dtype.categories)
    codes, levels = pd.factorize(column)
    order = sorted(range(len(levels)), key=lambda code: _natural_key(levels[code]))
    return np.append(np.argsort(order), -1)[codes], [levels[code] for code in order]


def _natural_key(level: Any) -> tuple[Any, ...]:
    """Numbers first, by value; then text, with "site 2" before "site 10"."""
    if isinstance(level, Real):
        return 0, level
    parts = re.split(r"([0-9]+)", str(level).casefold())
    return 1, [int(part) if k % 2 else part for k, part in enumerate(parts)], str(level)
