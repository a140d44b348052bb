"""The axes that a map is drawn on, flat or in three dimensions, with its labels and legend."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.layout_engine import TightLayoutEngine
from matplotlib.lines import Line2D
from matplotlib.offsetbox import AnchoredText, HPacker
from matplotlib.ticker import MaxNLocator
from mpl_toolkits.mplot3d.art3d import Line3DCollection

from .._base.arrays import Floats, Indices
from .._base.errors import InputError, check_count
from .._base.labels import positions_of
from .._maps.map import Map
from .._tables.matching import column_by_label
from ._labels import Labels
from ._style import axes_or_new, plain

_MARGIN = 0.07  # of the map's longer side, left for labels
_LEGEND_ROWS, _MOST_STEMS = 24, 200
_CORNERS = {"upper right": (1, 1), "upper left": (0, 1), "lower right": (1, 0), "lower left": (0, 0)}


class Canvas:
    """`points` are the map's objects on the chosen `axes`. The layers draw through it, and `finish` ends the figure."""

    def __init__(self, fit: Map, axes: tuple[int, ...], ax: Any) -> None:
        if np.shape(axes) not in [(2,), (3,)] or len(set(axes)) < len(axes):
            raise InputError(f"axes must be two or three different axes, such as (1, 3); got {axes!r}.")
        for axis in axes:
            check_count("Each of axes", axis, 1, max(2, fit.n_components))
        self.fit, self.axes, self.flat = fit, axes, len(axes) == 2
        if ax is not None and (ax.name == "3d") == self.flat:
            raise InputError("Three axes need an ax made with projection='3d', and two axes need an ordinary one.")
        self.points = self.on_axes(fit.coordinates)
        self.ax = axes_or_new(ax, (6, 4.8), None if self.flat else "3d")
        self.labels = Labels(self.ax)
        self.notes: list[str] = []  # lines for a corner
        self._in_view: list[Floats] = []
        self._just_in_view: list[Floats] = []
        self._legend: list[tuple[str, list[tuple[Any, dict[str, Any]]]]] = []

    def on_axes(self, coordinates: Floats) -> Floats:
        return np.pad(coordinates, ((0, 0), (0, 1)))[:, [axis - 1 for axis in self.axes]]

    def column(self, values: Any, name: str) -> pd.Series:
        return column_by_label(values, self.fit.labels, name)

    def rows_of(self, names: Iterable[Hashable]) -> Indices:
        names = list(names)
        return positions_of(names, self.fit.labels, "The map") if names else np.empty(0, np.intp)

    def require_flat(self, layer: str) -> None:
        if not self.flat:
            raise InputError(f"{layer} can be drawn on two axes only. Choose them with axes=(1, 2).")

    def keep_in_view(self, points: Floats, *, labelled: bool = True) -> None:
        """What is `labelled` gets a margin."""
        (self._in_view if labelled else self._just_in_view).append(points)

    def lines(self, paths: Any, **style: Any) -> None:
        if len(paths):
            kind = LineCollection if self.flat else Line3DCollection
            self.ax.add_collection(kind(list(paths), **({"zorder": 1} | style)), autolim=False)

    def arrows(self, tails: Floats, tips: Floats, colours: Any, width: float) -> None:
        """`width` is in points."""
        if self.flat:
            true_length = {"angles": "xy", "scale_units": "xy", "scale": 1, "units": "inches", "minlength": 0}
            style = {"width": width / 72, "headwidth": 5, "headlength": 7, "headaxislength": 6, **true_length}
        else:
            style = {"linewidth": width, "arrow_length_ratio": 0.1}
        self.ax.quiver(*tails.T, *(tips - tails).T, color=colours, zorder=1.8, **style)

    def explain(self, title: Any, entries: list[tuple[Any, dict[str, Any]]]) -> None:
        """Add a part to the legend. An entry is a name and the properties of a `Line2D`."""
        if entries:
            self._legend.append((plain(title), entries))

    def finish(self, axis_names: list[str]) -> Any:
        ax, shown = self.ax, np.vstack(self._in_view)
        margin = _MARGIN * np.ptp(shown, axis=0).max()
        extremes = np.vstack([shown.min(axis=0) - margin, shown.max(axis=0) + margin, *self._just_in_view])
        low, high = extremes.min(axis=0), extremes.max(axis=0)
        ax.set(**{f"{xyz}label": axis_names[axis - 1] for xyz, axis in zip("xyz", self.axes, strict=False)})
        if self.flat:
            ax.update_datalim([low, high])
            ax.autoscale_view()
            ax.set_aspect("equal")
            ax.locator_params(steps=[1, 2, 5, 10])
        else:
            self._frame_in_depth(low, high)
        if self.notes:
            self._write_in_corner(
                "\n".join(self.notes), (np.vstack([shown, *self._just_in_view]) - low) / (high - low + (margin == 0))
            )
        if self._legend:
            self._draw_legend()
        return ax

    def _frame_in_depth(self, low: Floats, high: Floats) -> None:
        ax = self.ax
        ax.auto_scale_xyz(*np.column_stack([low, high]), had_data=True)
        ax.set_box_aspect(np.ptp(np.reshape(ax.get_w_lims(), (3, 2)), axis=1), zoom=0.88)
        for axis in (ax.xaxis, ax.yaxis, ax.zaxis):
            axis.set_major_locator(MaxNLocator(4))
            axis.label.set_fontsize("small")
        ax.tick_params(labelsize="small")
        feet = self.points.copy()
        feet[:, 2] = ax.get_zlim()[0]
        if len(feet) <= _MOST_STEMS:  # without them, depth cannot be read
            self.lines(np.stack([self.points, feet], axis=1), colors="0.5", alpha=0.4, linewidths=0.5)

    def _write_in_corner(self, note: str, shares: Floats) -> None:
        """In the emptiest corner. `shares` are what is on show, as shares of the width and height."""
        room = {name: np.abs((shares[:, :2] - at) / [3, 1]).max(axis=1).min() for name, at in _CORNERS.items()}
        corner = max(room, key=room.__getitem__) if self.flat else "upper left"
        text = AnchoredText(note, corner, frameon=False, borderpad=0.2, prop={"size": "small", "ma": corner.split()[1]})
        self.labels.reserve(self.ax.add_artist(text))

    def _draw_legend(self) -> None:
        (title, first), *others = self._legend
        entries, headings = list(first), []
        for heading, part in others:
            entries.append(("", {}))
            if heading:
                headings.append(len(entries))
                entries.append((heading, {}))
            entries += part
        legend = self.ax.legend(
            [Line2D([], [], linestyle="none", **look) for _, look in entries],
            [name if k in headings else plain(name) for k, (name, _) in enumerate(entries)],
            title=title,
            loc="upper left",
            bbox_to_anchor=(1, 1),
            frameon=False,
            alignment="left",
            fontsize="small",
            title_fontsize="small",
            handlelength=1.2,
            labelspacing=0.35,
            ncols=-(-len(entries) // _LEGEND_ROWS),
        )
        for k in headings:  # flush with the title, over the handles
            row = next(
                box for box in legend.findobj(HPacker) if legend.texts[k] in box.get_children()[-1].get_children()
            )
            row.get_children()[0].set_visible(False)
        self._make_room_for(legend)

    def _make_room_for(self, legend: Any) -> None:
        """With no layout engine to do it, take the legend's width out of this panel, as a colour bar does."""
        ax = self.ax
        engine = ax.figure.figure.get_layout_engine()
        if isinstance(engine, TightLayoutEngine):  # at equal aspect, it needs more than its one pass
            engine.execute(ax.figure.figure)
        elif engine is None:
            box = ax.get_position(original=True)
            needed = 1.1 * legend.get_window_extent().width / ax.figure.bbox.width
            ax.set_position([box.x0, box.y0, max(box.width - needed, box.width / 3), box.height])
            ax.set_in_layout(True)  # so that a later tight_layout still arranges it
