"""A column of outside data as a legend."""

from itertools import pairwise

import numpy as np
import pandas as pd

from mdscore._internal import Floats, Indices, as_floats, column_by_label, group_codes, groups_or_scale

from .outside import Labels, PerObject
from .scenes import Groups
from .text import short

_MOST_GROUPS = 24
_MOST_EXACT_VALUES = 7  # numbers or dates with more different values are cut into ranges
_RANGES = 5


def coded_groups(column: pd.Series) -> Groups:
    """The legend's entries, in an order that does not depend on the rows, and each object's place among them."""
    title = "" if column.name is None else str(column.name)
    column = groups_or_scale(column)
    is_scale = column.dtype.kind in "iufM"
    ordered = is_scale or bool(getattr(column.dtype, "ordered", False))
    if is_scale and column.nunique() > _MOST_EXACT_VALUES:
        codes, names = _ranges(column)
    else:
        codes, levels = group_codes(column)
        names = [str(level).removesuffix(" 00:00:00") for level in levels]
    if len(names) > _MOST_GROUPS:
        (codes, names), ordered = _commonest(codes, names), False
    return {"title": title, "names": names, "codes": codes.tolist(), "ordered": ordered}


def grouping(groups: PerObject, labels: Labels) -> tuple[pd.Series, Groups]:
    """The groups of a legend as a column to test, and that legend."""
    given = column_by_label(groups.of(labels), labels, "groups").astype("category").cat.remove_unused_categories()
    legend = coded_groups(given)
    return legend_column(legend, labels), legend


def legend_column(legend: Groups, labels: Labels) -> pd.Series:
    named = pd.Series(legend["names"]).reindex(legend["codes"]).astype("category")
    return named.set_axis(pd.Index(labels, tupleize_cols=False)).rename(legend["title"] or "groups")


def _ranges(column: pd.Series) -> tuple[Indices, list[str]]:
    """Ranges that hold about equally many objects."""
    values, fifths = as_floats(column), np.linspace(0, 1, _RANGES + 1)
    known = values[np.isfinite(values)]
    edges = np.unique(np.quantile(known, fifths))
    if len(edges) == 2:  # nearly all values are the same, and the rest would share their range
        edges = np.quantile(np.unique(known), fifths)
    codes = np.where(np.isnan(values), -1, np.searchsorted(edges[1:-1], values))
    return codes, [f"{low} to {high}" for low, high in pairwise(_printed(edges, column))]


def _printed(edges: Floats, column: pd.Series) -> list[str]:
    """The edges with the least detail that tells them apart. Those of dates are seconds since the first."""
    if column.dtype.kind == "M":
        dates = column.min() + pd.to_timedelta(edges, unit="s")
        forms = [list(dates.strftime(form)) for form in ("%Y-%m-%d", "%Y-%m-%d %H:%M:%S")]
    else:
        forms = [[short(edge, digits) for edge in edges] for digits in range(3, 7)]
    return next((form for form in forms if len(set(form)) == len(form)), forms[-1])


def _commonest(codes: Indices, names: list[str]) -> tuple[Indices, list[str]]:
    """The largest groups, and one more for all the others."""
    sizes = np.bincount(codes[codes >= 0], minlength=len(names))
    kept = np.sort(np.argsort(-sizes, kind="stable")[: _MOST_GROUPS - 1])
    renumbered = np.full(len(names), len(kept))
    renumbered[kept] = np.arange(len(kept))
    return np.where(codes < 0, -1, renumbered[codes]), [*(names[code] for code in kept), "all others"]
