"""The objects themselves, with a colour, a shape and a size each."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import dates
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize, to_rgba_array
from matplotlib.ticker import MaxNLocator

from .._base.arrays import Floats, Indices
from .._base.errors import InputError
from .._maps.thinning import thinned
from .._tables.columns import as_floats, as_measurements, group_codes, groups_or_scale
from ._canvas import Canvas
from ._style import COLOURS, MARKERS, colour_scale, group_colours, plain

_MOST_MARKED = 10_000
_AREAS = (0.5, 4)  # of the least and the greatest value, as multiples of the usual area
_GREY = "0.55"


@dataclass(frozen=True)
class Groups:
    """Each object's group, or −1 for none, and each group's name and colour."""

    title: Any
    codes: Indices
    levels: list[Any]
    colours: Floats

    @classmethod
    def of(cls, values: pd.Series, palette: Any) -> "Groups":
        codes, levels = group_codes(values)
        return cls(values.name, codes, levels, group_colours(palette, levels, _present(codes)))

    @classmethod
    def single(cls, n: int, colour: str) -> "Groups":
        return cls(None, np.zeros(n, np.intp), [], to_rgba_array(colour))

    def colour_of(self, codes: Any) -> Floats:
        return np.vstack([self.colours, to_rgba_array(_GREY)])[codes]


def draw_points(canvas: Canvas, color: Any, shape: Any, size: Any, palette: Any, *, as_groups: bool) -> Groups:
    """Returns the groups of `color`. With `as_groups`, numbers are taken for the codes of groups."""
    n = len(canvas.points)
    crowded = n > _MOST_MARKED and canvas.flat and shape is None and size is None
    values = None if color is None else groups_or_scale(canvas.column(color, "color"))
    shades, groups = None, Groups.single(n, COLOURS[0])
    if values is not None and values.dtype.kind in "iufM" and not as_groups:
        shades, groups = _shades(canvas, values, palette), Groups.single(n, _GREY)
    elif values is not None:
        if values.dtype.kind in "iufM" and 2 * values.nunique() > n:
            raise InputError("outline= draws around the groups of color, but color is a measurement. Use pandas.cut.")
        groups = Groups.of(values, palette)

    # Groups differ in shape as well as colour, unless shape has another use. Specks have no shape.
    by_group = shape is None and not crowded
    markers = np.array([MARKERS[code % len(MARKERS)] if by_group else "o" for code in range(len(groups.colours))])
    absent = np.zeros(n, bool) if values is None else values.isna().to_numpy()
    named = _present(groups.codes) if groups.levels else []
    entries = [(groups.levels[code], _key(groups.colours[code], markers[code])) for code in named]
    gap_marker = "x" if by_group else "o"
    if absent.any():
        entries.append(("no value", _key(_GREY, gap_marker) | {"markeredgewidth": 1}))
    canvas.explain(None if values is None else values.name, entries)
    marker_of = np.append(markers, gap_marker)[np.where(absent, -1, groups.codes)]
    if shape is not None:
        marker_of = _shapes(canvas, canvas.column(shape, "shape"))
    area = np.clip(200_000 / n, 1.5, 4) if crowded else np.clip(4000 / n, 4, 36)
    areas = np.full(n, area) if size is None else _areas(canvas, canvas.column(size, "size"), area)

    shown, opacity = thinned(canvas.points) if crowded else (np.argsort(-areas, kind="stable"), None)
    for is_absent, marker in sorted(set(zip(absent[shown].tolist(), marker_of[shown].tolist(), strict=True))):
        chosen = (absent[shown] == is_absent) & (marker_of[shown] == marker)
        rows = shown[chosen]
        if is_absent or shades is None:
            look = {"color": _GREY if is_absent else groups.colours[groups.codes[rows]]}
        else:
            look = {"c": shades.get_array()[rows], "cmap": shades.cmap, "norm": shades.norm}
        if size is not None and marker != "x":  # large marks overlap
            look |= {"edgecolors": canvas.ax.get_facecolor(), "linewidths": 0.5}
        style = {"linewidths": float(marker == "x"), "zorder": 1.9 if is_absent else 2, **look}
        style |= {"alpha": None if opacity is None else opacity[chosen], "rasterized": n > _MOST_MARKED}
        style |= {} if canvas.flat else {"depthshade": False}
        canvas.ax.scatter(*canvas.points[rows].T, s=areas[rows], marker=marker, **style)
    canvas.keep_in_view(canvas.points[shown])
    canvas.labels.avoid(canvas.points[shown])
    return groups


def _present(codes: Indices) -> list[int]:
    return np.unique(codes[codes >= 0]).tolist()


def _key(colour: Any, marker: str, area: float = 36) -> dict[str, Any]:
    """How a mark looks in the legend."""
    return {"color": colour, "marker": marker, "markersize": area**0.5, "markeredgewidth": float(marker == "x")}


def _shades(canvas: Canvas, values: pd.Series, palette: Any) -> Any:
    """Draws the colour bar, and returns its scale, which holds a number per object."""
    dated = values.dtype.kind == "M"
    scale = ScalarMappable(Normalize(), colour_scale(palette))
    scale.set_array(dates.date2num(values) if dated else as_floats(values))
    bar = canvas.ax.figure.colorbar(scale, ax=canvas.ax, label=plain(values.name), shrink=0.8)
    if dated:
        bar.locator = dates.AutoDateLocator(minticks=3)
        bar.formatter = dates.AutoDateFormatter(bar.locator)
    return scale


def _shapes(canvas: Canvas, values: pd.Series) -> Any:
    codes, levels = group_codes(values)
    if len(levels) > len(MARKERS):
        raise InputError(f"shape has {len(levels)} different values, but only {len(MARKERS)} shapes can be told apart.")
    entries = [(levels[code], _key(_GREY, MARKERS[code])) for code in _present(codes)]
    canvas.explain(values.name, entries + [("no value", _key(_GREY, "x"))] * bool((codes < 0).any()))
    return np.array([*MARKERS, "x"])[codes]


def _areas(canvas: Canvas, values: pd.Series, usual: float) -> Floats:
    """Area grows in step with the value."""
    measurements = as_measurements(values)
    if measurements is None or measurements.dtype.kind in "mM" or not np.isfinite(as_floats(measurements)).all():
        raise InputError("size needs a finite number for every object. For groups, use shape.")
    numbers = as_floats(measurements)
    span, areas = (numbers.min(), numbers.max()), usual * np.array(_AREAS)
    ticks = [tick for tick in MaxNLocator(4).tick_values(*span) if span[0] <= tick <= span[1]]
    ticks = ticks if span[0] < span[1] else [span[0]]
    canvas.explain(values.name, [(f"{tick:,.10g}", _key(_GREY, "o", np.interp(tick, span, areas))) for tick in ticks])
    return np.interp(numbers, span, areas)
