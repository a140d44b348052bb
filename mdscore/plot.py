"""Figures for papers. Each function draws on `ax`, or on a new figure, and returns the axes."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import textalloc
from matplotlib import dates
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import to_rgba_array
from matplotlib.ticker import MaxNLocator

from ._base.arrays import Floats, Indices
from ._base.errors import InputError, check_count
from ._base.labels import checked_labels, positions_of
from ._maps.embedding import Embedding
from ._maps.map import Map
from ._maps.procrustes import Procrustes, indexed_by_names
from ._maps.shepard import transform_line
from ._maps.thinning import thinned
from ._methods.classical import ClassicalEmbedding, axis_shares
from ._methods.landmarks import LandmarkEmbedding
from ._tables.columns import group_codes, groups_or_scale
from ._tables.matching import column_by_label, rows_by_label

__all__ = ["map", "shepard", "spectrum", "stress_by_dimension"]

# Okabe and Ito's colours, which stay distinct under colour blindness.
_COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#666666"]
_MARKERS = "o^sDvPX*<"
_MOST_LABELLED, _MOST_MARKED, _MOST_DOTS = 80, 10_000, 50_000


def map(
    fit: Map | Procrustes | pd.DataFrame,
    color: Any = None,
    *,
    labels: bool | Iterable[Hashable] | None = None,
    arrows: pd.DataFrame | None = None,
    links: Iterable[tuple[Hashable, Hashable]] = (),
    axes: tuple[int, int] = (1, 2),
    ax: Axes | None = None,
) -> Axes:
    """The map at equal aspect. A label that finds no free place is left out.

    Past 10,000 objects, each speck of the picture shows one of the objects there, more strongly the more there are.

    Parameters
    ----------
    fit
        Any map, the result of `procrustes`, or a DataFrame of coordinates.
    color
        A group, a number or a date per object: a Series or dict matched by label, or a list in order. Groups take
        their colours in sorted order, or in that of a categorical's categories, which keeps them across subsets.
    labels
        True, False, or the objects to label. By default all, up to 80 objects.
    arrows
        The result of `Embedding.fit_variables`. An arrow's length is proportional to √r².
    links
        Pairs of labels to join by a line.
    axes
        The two axes to draw, counted from 1.

    Examples
    --------
    >>> mdscore.plot.map(mdscore.classical_mds(mdscore.datasets.eurodist())).get_xlabel()
    'MDS1 (54.0% of the positive eigenvalues)'
    """
    fit, axis_names = _as_map(fit)
    if np.shape(axes) != (2,) or axes[0] == axes[1]:
        raise InputError(f"axes must be two different axes, such as (1, 3); got {axes!r}.")
    for axis in axes:
        check_count("Each of axes", axis, 1, max(2, fit.n_components))
    columns, ax = [axis - 1 for axis in axes], _axes(ax, (6, 4.8))
    points = np.pad(fit.coordinates, ((0, 0), (0, 1)))[:, columns]
    drawn = _draw_points(ax, points, None if color is None else column_by_label(color, fit.labels, "color"))
    ends = _rows_of([end for link in links for end in link], fit).reshape(-1, 2)
    ax.add_collection(LineCollection(list(points[ends]), colors="0.6", linewidths=0.8, zorder=1))
    tips, names = _draw_arrows(ax, points, arrows, axes)
    ax.set(xlabel=axis_names[columns[0]], ylabel=axis_names[columns[1]])
    everything = np.vstack([drawn, tips])
    low, high = everything.min(axis=0), everything.max(axis=0)
    margin = 0.13 * (high - low).max()
    ax.set(xlim=(low[0] - margin, high[0] + margin), ylim=(low[1] - margin, high[1] + margin), aspect="equal")
    if labels is None or isinstance(labels, bool):
        labels = fit.labels if labels or (labels is None and len(points) <= _MOST_LABELLED) else []
    named = _rows_of(list(labels), fit)
    _draw_labels(ax, np.vstack([tips, points[named]]), names + [fit.labels[i] for i in named], len(names), everything)
    return ax


def spectrum(fit: ClassicalEmbedding, *, ax: Axes | None = None) -> Axes:
    """All the eigenvalues of a classical map as shares of the positive ones: kept, left out and negative."""
    if not isinstance(fit, ClassicalEmbedding):
        raise InputError("Only a classical map has a spectrum. For this one, plot stress_by_dimension.")
    ax, shares = _axes(ax), 100 * fit.spectrum_share / np.maximum(fit.spectrum_share, 0).sum()
    ranks = np.arange(1, len(shares) + 1)
    kept = (ranks <= fit.n_components) & (shares > 0)
    kinds = [
        ("kept", kept, _COLOURS[0]),
        ("left out", ~kept & (shares > 0), "0.65"),
        ("negative", shares < 0, _COLOURS[1]),
    ]
    for name, chosen, colour in kinds:
        if chosen.any():
            ax.vlines(
                ranks[chosen], 0, shares[chosen], colour, linewidth=np.clip(200 / len(ranks), 1.5, 14), label=name
            )
    ax.axhline(0, color="0.3", linewidth=0.8)
    ax.set(xlabel="Eigenvalue", ylabel="Share of the positive eigenvalues (%)")
    return _finish(ax, whole_numbers=True)


def shepard(fit: Embedding | LandmarkEmbedding, *, ax: Axes | None = None) -> Axes:
    """Map distance against dissimilarity, with the fitted transform. Past 50,000 pairs the dots are a sample."""
    ax, pair_fit = _axes(ax), fit._pair_fit()
    used = np.flatnonzero(~np.isnan(pair_fit.disparities))
    if len(used) > _MOST_DOTS:
        used = np.random.default_rng(0).choice(used, _MOST_DOTS, replace=False)
    if isinstance(fit, LandmarkEmbedding):
        d, ordinal = fit._sample.dissimilarities[used], fit.method == "nonmetric"
    else:
        d, ordinal = fit.dissimilarities.condensed()[used], fit._ordinal
    many = len(used) > 2000
    style: dict[str, Any] = {
        "s": 3 if many else 12,
        "alpha": 0.2 if many else 0.55,
        "linewidths": 0,
        "rasterized": many,
    }
    ax.scatter(d, pair_fit.distances[used] * pair_fit.unit, color=_COLOURS[0], **style)
    line = transform_line(d, pair_fit.disparities[used] * pair_fit.unit, steps=ordinal)
    ax.plot(*line, color=_COLOURS[1], label=f"fit, stress {fit.stress:.3f}")
    ax.set(xlabel="Dissimilarity", ylabel="Map distance")
    return _finish(ax)


def stress_by_dimension(table: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """The result of `mdscore.stress_by_dimension`: the data's curve beside the band of the shuffles."""
    ax = _axes(ax)
    ax.fill_between(table.index, table["shuffled_low"], table["shuffled_high"], color="0.5", alpha=0.25, linewidth=0)
    ax.plot(table.index, table["shuffled"], "s--", color="0.45", label="shuffled")
    ax.plot(table.index, table["stress"], "o-", color=_COLOURS[0], label="data")
    ax.set(xlabel="Dimensions", ylabel="Stress-1", ylim=(0, None))
    return _finish(ax, whole_numbers=True)


def _axes(ax: Axes | None, size: tuple[float, float] = (4.8, 3.4)) -> Axes:
    return ax or plt.subplots(figsize=size, layout="constrained")[1]


def _finish(ax: Axes, whole_numbers: bool = False) -> Axes:
    if whole_numbers:
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.spines[["top", "right"]].set_visible(False)
    ax.legend(frameon=False)
    return ax


def _plain(text: object) -> str:
    """Text that matplotlib will not read as a formula."""
    return "" if text is None else str(text).replace("$", r"\$")


def _as_map(fit: Any) -> tuple[Map, list[str]]:
    """The map to draw, and a name for each of its axes and for one more."""
    names: list[str] = []
    if isinstance(fit, Procrustes):
        fit = Map(coordinates=fit.coordinates, labels=fit.labels)
    elif isinstance(fit, pd.DataFrame):
        frame = indexed_by_names(fit)
        labels, names = checked_labels(frame.index, len(frame)), [_plain(name) for name in frame.columns]
        fit = Map(coordinates=rows_by_label(frame, labels, "The map"), labels=labels)
    elif isinstance(fit, ClassicalEmbedding):
        shares, whole = axis_shares(fit)
        names = [f"MDS{axis} ({share:.1%} of the {whole})" for axis, share in enumerate(shares, 1)]
    elif not isinstance(fit, Map):
        raise InputError(f"plot.map needs a fitted map or a DataFrame of coordinates; got {type(fit).__name__}.")
    return fit, names + [f"MDS{axis + 1}" for axis in range(len(names), fit.n_components + 1)]


def _rows_of(names: list[Hashable], fit: Map) -> Indices:
    return positions_of(names, fit.labels, "The map") if names else np.empty(0, np.intp)


def _draw_points(ax: Axes, points: Floats, values: pd.Series | None) -> Floats:
    """Returns the points that were drawn."""
    crowded = len(points) > _MOST_MARKED
    shown, opacity = thinned(points) if crowded else (np.arange(len(points)), np.ones(len(points)))
    size = np.clip(200_000 / len(points), 1.5, 4) if crowded else np.clip(4000 / len(points), 4, 36)

    def draw(rows: Any, **look: Any) -> PathCollection:
        alpha = opacity[rows] if crowded and opacity[rows].size else None
        style = {"s": size, "linewidths": 0, "zorder": 2, "alpha": alpha, "rasterized": crowded} | look
        return ax.scatter(*points[shown[rows]].T, **style)

    if values is None:
        draw(slice(None), color=_COLOURS[0])
        return points[shown]
    values = groups_or_scale(values)
    absent, looks = values.isna().to_numpy(), []
    known = ~absent[shown]
    if values.dtype.kind in "iufM":
        dated = values.dtype.kind == "M"
        shades = dates.date2num(values) if dated else values.to_numpy(dtype=float, na_value=np.nan)
        dots = draw(known, c=shades[shown[known]], cmap="viridis")
        scale = ScalarMappable(dots.norm, dots.cmap)  # the dots' own opacities would fade the bar
        bar = ax.figure.colorbar(scale, ax=ax, label=_plain(values.name), shrink=0.8)
        if dated:
            bar.locator = dates.AutoDateLocator(minticks=3)
            bar.formatter = dates.AutoDateFormatter(bar.locator)
    else:
        codes, levels = group_codes(values)
        colours, markers = _group_looks(len(levels), crowded)
        if crowded:  # all at once, so that no group covers another
            draw(known, c=colours[codes[shown[known]]])
        for code in np.unique(codes[~absent]).tolist():
            looks.append((levels[code], {"color": colours[code], "marker": markers[code]}))
            if not crowded:
                draw(codes == code, **looks[-1][1])
    if absent.any():
        looks.append(("no value", {"color": "0.6", "marker": "o" if crowded else "x"}))
        draw(~known, **looks[-1][1], **({"zorder": 1} if crowded else {"linewidths": 1}))
    if looks:
        handles, names = (
            [ax.scatter([], [], s=30, linewidths=1, **look) for _, look in looks],
            [_plain(name) for name, _ in looks],
        )
        ax.legend(handles, names, title=_plain(values.name), frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
        for handle in handles:
            handle.remove()
    return points[shown]


def _group_looks(count: int, crowded: bool) -> tuple[Floats, list[str]]:
    """A colour and a marker for each group. Specks have no shape, so in a crowd no colour may be used twice."""
    colours = np.resize(to_rgba_array(_COLOURS), (count, 4))
    if crowded and count > len(_COLOURS):
        colours = plt.get_cmap("tab10" if count <= 10 else "tab20")(np.arange(count))
    if crowded and count > 20:
        colours = plt.get_cmap("turbo")(np.linspace(0, 1, count))
    return colours, ["o" if crowded else _MARKERS[code % len(_MARKERS)] for code in range(count)]


def _draw_arrows(
    ax: Axes, points: Floats, arrows: pd.DataFrame | None, axes: tuple[int, int]
) -> tuple[Floats, list[Any]]:
    if arrows is None:
        return np.empty((0, 2)), []
    arrows, centre = arrows.dropna(), points.mean(axis=0)
    directions = arrows.reindex(columns=[f"MDS{axis}" for axis in axes], fill_value=0).to_numpy()
    tips = centre + directions * np.sqrt(arrows[["r2"]].to_numpy()) * np.abs(points - centre).max()
    for tip in tips:
        ax.annotate(
            "", tip, tuple(centre), arrowprops={"arrowstyle": "-|>", "color": "0.35", "shrinkA": 0, "shrinkB": 0}
        )
    return tips, list(arrows.index)


def _draw_labels(ax: Axes, anchors: Floats, names: list[Any], bold: int, obstacles: Floats) -> None:
    if not names:
        return
    ax.figure.figure.draw_without_rendering()  # labels are placed in pixels, so the layout must be final
    textalloc.allocate(
        ax,
        anchors[:, 0],
        anchors[:, 1],
        [_plain(name) for name in names],
        x_scatter=obstacles[:, 0],
        y_scatter=obstacles[:, 1],
        textsize=8,
        fontweight=["bold"] * bold + ["normal"] * (len(names) - bold),
        textcolor=plt.rcParams["text.color"],
        linecolor="0.7",
        linewidth=0.5,
        max_distance=0.15,
        nbr_candidates=400,
        draw_all=False,
    )
