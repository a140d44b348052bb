"""Layers that tie objects together: outlines, spiders and trajectories."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import to_rgba
from matplotlib.patches import Polygon

from .._base.arrays import Floats
from .._base.errors import InputError, MDSWarning, check_choice, quoted, warn
from .._maps.outlines import FEWEST_FOR_ELLIPSE, OUTLINES, group_outlines
from .._tables.columns import as_floats, as_measurements, group_codes
from .._tables.matching import frame_by_label
from ._canvas import Canvas
from ._points import Groups

_FARTHEST_IN_VIEW = 0.75  # beyond the points, as a share of their span: three objects give a vast confidence region
_HEAD_INCHES = 0.075


def draw_outlines(canvas: Canvas, groups: Groups, kinds: str | Iterable[str], level: float) -> None:
    if not 0 < level < 1:
        raise InputError(f"level must lie between 0 and 1, such as 0.95; got {level!r}.")
    for kind in kinds if isinstance(kinds, list | tuple) else [kinds]:
        check_choice("outline", kind, [*OUTLINES, "spider"])
        if kind == "spider":
            _draw_spiders(canvas, groups)
        else:
            _draw_curves(canvas, groups, str(kind), level)


def _draw_curves(canvas: Canvas, groups: Groups, kind: str, level: float) -> None:
    canvas.require_flat("Ellipses and hulls")
    points = canvas.points
    reach = _FARTHEST_IN_VIEW * np.ptp(points, axis=0).max()
    for code, corners in group_outlines(points, groups.codes, kind, level).items():
        colour = groups.colours[code]
        style: dict[str, Any] = {"linewidth": 1, "linestyle": "--" if kind == "confidence" else "-", "zorder": 0.8}
        canvas.ax.add_artist(Polygon(corners, facecolor=to_rgba(colour, 0.1), edgecolor=to_rgba(colour, 0.8), **style))
        if ((corners >= points.min(axis=0) - reach) & (corners <= points.max(axis=0) + reach)).all():
            canvas.keep_in_view(corners, labelled=False)
    sizes = np.bincount(groups.codes[groups.codes >= 0], minlength=len(groups.levels))
    small = [name for name, size in zip(groups.levels, sizes, strict=False) if 0 < size < FEWEST_FOR_ELLIPSE]
    if small and kind != "hull":
        warn(f"An ellipse needs {FEWEST_FOR_ELLIPSE} objects, so there is none for {quoted(small)}.", MDSWarning)


def _draw_spiders(canvas: Canvas, groups: Groups) -> None:
    points, codes = canvas.points[groups.codes >= 0], groups.codes[groups.codes >= 0]
    centroids = pd.DataFrame(points).groupby(codes).transform("mean").to_numpy()
    canvas.lines(np.stack([points, centroids], axis=1), colors=groups.colours[codes], linewidths=0.7, alpha=0.6)


def draw_trajectories(canvas: Canvas, groups: Groups, table: Any) -> None:
    """The last column gives the order, and any others the path. Objects that tie share a stop, at their centroid."""
    frame = pd.DataFrame(frame_by_label(table, canvas.fit.labels, "trajectories"))
    *subjects, time = (column for _, column in frame.items())
    measured = as_measurements(time)
    keys = [group_codes(column)[0] for column in subjects] or [np.zeros(len(time), np.intp)]
    keys.append(group_codes(time)[0] if measured is None else pd.factorize(as_floats(measured), sort=True)[0])
    known = np.min(keys, axis=0) >= 0
    stops, stop_of = np.unique(np.column_stack(keys)[known], axis=0, return_inverse=True)
    places = pd.DataFrame(canvas.points[known]).groupby(stop_of.ravel()).mean().to_numpy()
    steps = np.flatnonzero((stops[1:, :-1] == stops[:-1, :-1]).all(axis=1))
    if not len(steps):
        raise InputError("trajectories has no path with two stops. Its last column must be the time.")

    # A step takes the colour of its objects, if they all have the same.
    codes = pd.Series(groups.codes[known]).groupby(stop_of.ravel())
    low, high = codes.min().to_numpy(), codes.max().to_numpy()
    alike = np.minimum(low[steps], low[steps + 1]) == np.maximum(high[steps], high[steps + 1])
    _draw_steps(canvas, places[steps], places[steps + 1], groups.colour_of(np.where(alike, low[steps], -1)))


def _draw_steps(canvas: Canvas, tails: Floats, tips: Floats, colours: Floats) -> None:
    """Arrowheads stand halfway, where no mark hides them."""
    canvas.lines(np.stack([tails, tips], axis=1), colors=colours, linewidths=0.9)
    moves = (tails != tips).any(axis=1)
    middles, steps, colours = ((tails + tips) / 2)[moves], (tips - tails)[moves], colours[moves]
    if canvas.flat:
        head = {"width": _HEAD_INCHES / 5, "headwidth": 4, "headlength": 5, "headaxislength": 4, "pivot": "mid"}
        size = {"units": "inches", "scale_units": "inches", "scale": 1 / _HEAD_INCHES}
        directions = steps / np.hypot(*steps.T)[:, None]
        canvas.ax.quiver(*middles.T, *directions.T, color=colours, zorder=1, **head, **size)
    else:  # there an arrow is three lines: all the shafts come first, then each side of the heads
        canvas.arrows(tails[moves], middles, np.tile(colours, (3, 1)), 0.9)
