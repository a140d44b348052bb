"""Results of mdscore in the plain form that the JavaScript views draw."""

import math
from collections.abc import Hashable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from mdscore import ClassicalEmbedding, Embedding, procrustes
from mdscore._internal import Floats, column_by_label, shepard_pairs

from .text import decimals_for, fixed, mu, percent, short, significant

_MOST_GROUPS = 24


def compact(values: Any, digits: int = 5) -> Any:
    """Nested lists, rounded to `digits` figures of the largest value to keep pages light."""
    array = np.asarray(values, dtype=float)
    largest = float(np.abs(array).max(initial=0)) or 1.0
    return (array.round(digits - 1 - math.floor(math.log10(largest))) + 0.0).tolist()


def follow(points: Floats, previous: Floats | None) -> Floats:
    """The points turned and mirrored to lie closest to the previous frame, so that a map never flips."""
    return points if previous is None else procrustes(points, previous, scale=False).coordinates


def unit_sized(points: Floats) -> Floats:
    """The points centred and resized, so that maps in different units can glide into each other."""
    centred = (points - points.mean(axis=0)) / np.abs(points).max()
    return centred / centred.std()


def corners(*configurations: Floats) -> list[list[float]]:
    """Two points that span all these configurations, to hold the view still across frames."""
    points = np.vstack(configurations)[:, :2]
    return compact([points.min(axis=0), points.max(axis=0)])


def map_options(labels: Sequence[Hashable], groups: Any = None, **options: Any) -> dict[str, Any]:
    """The scene's entry for a map of these objects."""
    coded = None if groups is None else coded_groups(column_by_label(groups, tuple(labels), "groups"))
    return {"map": {"labels": list(map(str, labels)), "groups": coded, "zoom": len(labels) > 40, **options}}


def coded_groups(column: Any) -> dict[str, Any]:
    """A legend for a Series, and each object's place in it; −1 is a missing value."""
    import pandas as pd

    ordered = column.dtype.kind in "iuf" or bool(getattr(column.dtype, "ordered", False))
    if column.dtype.kind in "iuf" and column.nunique() > 7:
        values = column.to_numpy(dtype=float, na_value=np.nan)
        edges = np.unique(np.quantile(values[np.isfinite(values)], np.linspace(0, 1, 6)))
        codes = np.where(np.isnan(values), -1, np.searchsorted(edges[1:-1], values))
        digits = next((k for k in range(3, 7) if len({short(edge, k) for edge in edges}) == len(edges)), 6)
        names = [f"{short(low, digits)} to {short(high, digits)}" for low, high in pairwise(edges)]
    else:
        if column.nunique() > _MOST_GROUPS:
            common = column.value_counts().index[: _MOST_GROUPS - 1]
            column, ordered = column.astype(object).where(column.isin(common) | column.isna(), "all others"), False
        codes, levels = pd.factorize(column, sort=ordered)
        names = list(map(str, levels))
    title = "" if column.name is None else str(column.name)
    return {"title": title, "names": names, "codes": codes.tolist(), "ordered": ordered}


def spectrum_bars(fit: ClassicalEmbedding) -> dict[str, Any]:
    """The signed spectrum, with its middle left out when it is long."""
    spectrum, shares = fit.spectrum, fit.spectrum_share
    decimals = decimals_for(spectrum[0], digits=3, least=int(spectrum[0] < 1e5))
    rows: list[Any] = [
        [mu(k), round(float(shares[k]), 4), fixed(spectrum[k], decimals), percent(shares[k])]
        for k in (range(len(shares)) if len(shares) <= 10 else [*range(7), len(shares) - 2, len(shares) - 1])
    ]
    if len(shares) > 10:
        rows.insert(7, f"{len(shares) - 9} more")
    return {"title": "Eigenvalues of G; share of trace", "rows": rows, "negativeIsBad": True}


def verdict(fit: ClassicalEmbedding, n_components: int) -> str:
    """Whether G is positive semi-definite, and what the first axes carry."""
    shares = fit.spectrum_share
    negative, filled = shares[shares < 0], int((shares > 0).sum())
    state = "G is positive semi-definite: no eigenvalue is negative."
    if len(negative):
        count = "1 eigenvalue is" if len(negative) == 1 else f"{len(negative)} eigenvalues are"
        state = f"G is not positive semi-definite: {count} negative ({percent(negative.sum())} of the trace)."
    axes = "The 1 axis carries" if n_components == 1 else f"The {n_components} axes carry"
    empty = f" Beyond axis {filled} the map is empty." if filled < n_components else ""
    return f"{state} {axes} {percent(np.maximum(shares[:n_components], 0).sum())} of the trace.{empty}"


def matrix(title: str, values: Floats, rows: Sequence[Any], columns: Sequence[Any], decimals: int | None) -> Any:
    """A table whose cells are tinted by their size and sign."""
    return {
        "title": title,
        "rows": list(map(str, rows)),
        "columns": list(map(str, columns)),
        "texts": [[fixed(value, decimals) for value in row] for row in values],
        "shades": ((values / (np.abs(values).max() or 1)).round(2) + 0.0).tolist(),
    }


def curve(x: Any, y: Any, name: str = "", *, dots: bool = False) -> dict[str, Any]:
    """One line of a chart."""
    return {"name": name, "x": compact(x), "y": [significant(value, 5) for value in y], "dots": dots}


def shepard_diagram(fit: Embedding, most: int = 2500) -> dict[str, Any]:
    """Pairs, worst first, and the fitted transform. Of a large table: the worst pairs and an even sample."""
    pairs = shepard_pairs(fit, most)
    sample = f" ({len(pairs.first):,} of {pairs.total:,} pairs)" if len(pairs.first) < pairs.total else ""
    chart = {
        "xLabel": f"dissimilarity{sample}",
        "yLabel": "map distance",
        "zero": True,
        "cloud": {"x": compact(pairs.dissimilarities), "y": compact(pairs.distances, 4)},
        "lines": [{"name": "fitted transform", "x": compact(pairs.line[0]), "y": compact(pairs.line[1], 4)}],
    }
    return {
        "first": pairs.first.tolist(),
        "second": pairs.second.tolist(),
        "disparities": compact(pairs.disparities, 4),
        "chart": chart,
    }


def plane(coordinates: Floats) -> Floats:
    """The first two axes; a map on one axis gets a second of zeros."""
    return np.pad(coordinates[:, :2], ((0, 0), (0, max(0, 2 - coordinates.shape[1]))))
