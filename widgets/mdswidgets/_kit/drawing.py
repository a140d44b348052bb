"""Results of mdscore in the plain form that the JavaScript views draw."""

import math
from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np

from mdscore import ClassicalEmbedding, Embedding, InputError, procrustes
from mdscore._internal import Floats, Indices, column_by_label, group_outlines, match_labels, shepard_pairs, smallest

from .groups import coded_groups
from .outside import Labels, PerObject
from .scenes import Bar, Bars, Chart, Curve, MapOptions, MapStyle, Matrix, Outline, Point, Shepard
from .text import decimals_for, fixed, mu, percent, significant

_MOST_BARS = 10
CROWDED = 40  # a map of more objects can be zoomed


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


def corners(*configurations: Floats) -> list[Point]:
    """Two points that span all these configurations, to hold the view still across frames."""
    points = np.vstack(configurations)[:, :2]
    return compact([points.min(axis=0), points.max(axis=0)])


def map_options(labels: Labels, groups: PerObject | None = None, **style: Unpack[MapStyle]) -> MapOptions:
    """How to draw a map of these objects. New data go without the groups, if those do not cover them."""
    coded = None
    if groups is not None and groups.given is not None:
        try:
            coded = coded_groups(column_by_label(groups.of(labels), labels, "groups"))
        except InputError:
            if groups.are_for(labels):
                raise
    return {"labels": list(map(str, labels)), "groups": coded, "zoom": len(labels) > CROWDED, **style}


def outlines(points: Floats, codes: Indices, kind: str) -> list[Outline]:
    """A ``"hull"`` or a 95 % ``"ellipse"`` around each group."""
    drawn: list[Outline] = []
    for code, corners in group_outlines(points, codes, kind).items():
        is_round = kind == "ellipse" and len(corners) > 2
        kept = [corners.mean(axis=0), corners[0], corners[len(corners) // 4]] if is_round else corners
        drawn.append({"code": code, "corners": compact(kept), "round": is_round})
    return drawn


def spectrum_bars(fit: ClassicalEmbedding, *, of_positive: bool = False) -> Bars:
    """The signed spectrum as shares of the trace or of the positive eigenvalues. A long one loses its middle."""
    spectrum, shares, whole = fit.spectrum, fit.spectrum_share, "trace"
    if of_positive and shares[-1] < 0:
        shares, whole = shares / shares[shares > 0].sum(), "the positive ones"
    decimals = decimals_for(spectrum[0], digits=3, least=1 if spectrum[0] < 1e5 else 0)

    def bar(k: int) -> Bar:
        return mu(k), round(float(shares[k]), 4), fixed(spectrum[k], decimals), percent(shares[k])

    n, head = len(shares), _MOST_BARS - 3
    rows: list[Bar | str] = [*map(bar, range(min(n, _MOST_BARS)))]
    if n > _MOST_BARS:
        rows[head:] = [f"{n - head - 2} more", bar(n - 2), bar(n - 1)]
    return {"title": f"Eigenvalues of G; share of {whole}", "rows": rows, "negativeIsBad": True}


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


def matrix(title: str, values: Floats, rows: Sequence[Any], columns: Sequence[Any], decimals: int | None) -> Matrix:
    """A table whose cells are tinted by their size and sign."""
    return {
        "title": title,
        "rows": list(map(str, rows)),
        "columns": list(map(str, columns)),
        "texts": [[fixed(value, decimals) for value in row] for row in values],
        "shades": ((values / (np.abs(values).max() or 1)).round(2) + 0.0).tolist(),
    }


def curve(x: Any, y: Any, name: str = "", *, dots: bool = False) -> Curve:
    """One line of a chart."""
    return {"name": name, "x": compact(x), "y": [significant(value, 5) for value in y], "dots": dots}


def shepard_diagram(fit: Embedding, most: int = 2500) -> Shepard:
    """Pairs, worst first, and the fitted transform. Of a large table: the worst pairs and an even sample."""
    pairs = shepard_pairs(fit, most)
    sample = f" ({len(pairs.first):,} of {pairs.total:,} pairs)" if len(pairs.first) < pairs.total else ""
    chart: Chart = {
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


def plane_of(fit: Embedding, labels: Labels, name: str) -> Floats:
    """The `plane` of the map that has this name, with its rows in the order of another map's labels."""
    return plane(fit.coordinates)[match_labels(fit.labels, labels, f"The map {name!r}")]


def nearest_known(rows: Floats, k: int) -> list[list[int]]:
    """The columns of each row's k smallest values, in order, leaving out those that are infinite."""
    return [columns[np.isfinite(row[columns])].tolist() for row, columns in zip(rows, smallest(rows, k), strict=True)]
