"""Layers that show outside data: arrows, species scores and contours."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator
from scipy.sparse import csr_array, issparse

from .._base.errors import InputError, check_count
from .._base.labels import positions_of
from .._maps.smoothing import smooth_surface
from .._maps.variables import arrow_tips
from .._tables.columns import as_floats, as_measurements
from .._tables.matching import rows_by_label
from ._canvas import Canvas
from ._style import ink, plain

_GRID = 160
_MOST_BOLD_SPECIES = 100  # more are drawn fainter, or they would hide the sites


def draw_arrows(canvas: Canvas, arrows: Any) -> None:
    if not {"MDS1", "r2"} <= set(getattr(arrows, "columns", [])):
        arrows = canvas.fit.fit_variables(arrows, permutations=1)
    arrows = arrows.dropna(subset=["MDS1", "r2"]).sort_values("r2", ascending=False)
    if arrows.empty:
        return
    centre, tips = canvas.points.mean(axis=0), arrow_tips(arrows, canvas.points, canvas.axes)
    canvas.arrows(np.broadcast_to(centre, tips.shape), tips, ink(0.8), 0.9)
    canvas.keep_in_view(tips)
    canvas.labels.avoid(np.linspace(centre, tips, 40).reshape(-1, len(centre)))
    canvas.labels.add(tips, list(arrows.index), away_from=centre, fontweight="bold")


def draw_species(canvas: Canvas, counts: Any, labelled: int | Iterable[Hashable]) -> None:
    if list(getattr(counts, "columns", []))[:1] == ["MDS1"]:
        raise InputError("species takes the table of counts, and finds the scores itself.")
    scores = canvas.fit.weighted_averages(counts, expand=True)
    places = canvas.on_axes(scores.to_numpy())
    if isinstance(labelled, Iterable):
        wanted = [labelled] if isinstance(labelled, str) else list(labelled)
        named = positions_of(wanted, list(scores.index), "species")
    else:
        check_count("species_labels", labelled, 0)
        named = np.argsort(-_telling(canvas, counts, scores), kind="stable")[:labelled]
    strength = np.full(len(places), 0.35 if len(places) <= _MOST_BOLD_SPECIES else 0.15)
    strength[named] = 0.75
    colours = [ink(each) for each in strength]
    canvas.ax.scatter(*places.T, s=14, marker="+", linewidths=0.7, color=colours, zorder=1.5)
    canvas.keep_in_view(places)
    canvas.labels.avoid(places[named])
    canvas.labels.add(places[named], list(scores.index[named]), fontstyle="italic", color=ink(0.75))
    canvas.explain(None, [("species", {"marker": "+", "color": ink(0.75), "markeredgewidth": 0.7})])


def _telling(canvas: Canvas, counts: Any, scores: pd.DataFrame) -> Any:
    """A score's squared distance from the centre, over what chance would give a species that is as widespread.

    Distance alone would favour species that were seen once, at an outlying site.
    """
    amounts = csr_array(
        counts if issparse(counts) else rows_by_label(counts, canvas.fit.labels, "species"), dtype=float
    )
    totals = amounts.sum(axis=0)
    effective_sites = totals[totals > 0] ** 2 / amounts.power(2).sum(axis=0)[totals > 0]
    return effective_sites * np.square(canvas.on_axes(scores.to_numpy()) - canvas.points.mean(axis=0)).sum(axis=1)


def draw_contours(canvas: Canvas, variable: Any) -> None:
    canvas.require_flat("Contours")
    column = canvas.column(variable, "contours")
    measurements = as_measurements(column)
    if measurements is None or measurements.dtype.kind in "mM":
        raise InputError("contours needs a number per object, not groups or dates.")
    points = canvas.points
    surface = smooth_surface(points, as_floats(measurements), "contours")
    margin = 0.05 * np.ptp(points, axis=0).max()
    x, y = np.meshgrid(*np.linspace(points.min(axis=0) - margin, points.max(axis=0) + margin, _GRID).T)
    grid = np.column_stack([x.ravel(), y.ravel()])
    heights = np.ma.masked_where(~surface.covers(grid), surface(grid)).reshape(x.shape)
    levels = MaxNLocator(9, steps=[1, 2, 5, 10]).tick_values(heights.min(), heights.max())
    lines = canvas.ax.contour(x, y, heights, levels, colors=[ink(0.45)], linewidths=0.6, linestyles="-", zorder=0.9)
    lines.sticky_edges.x.clear()  # they would take the margins away
    lines.sticky_edges.y.clear()
    for level in lines.clabel(fontsize=7, fmt=lambda value: f"{value:z.6g}", colors=[ink(0.7)]):
        canvas.labels.reserve(level)
    name = "contours" if column.name is None else f"contours of {plain(column.name)}"
    canvas.notes.append(f"{name}, r² {surface.r2:.2f}")
