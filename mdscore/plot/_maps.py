"""The figures of maps, put together from their layers."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from .._base.errors import InputError
from .._base.labels import checked_labels
from .._maps.map import Map
from .._maps.procrustes import Procrustes, indexed_by_names
from .._methods.classical import ClassicalEmbedding, axis_shares
from .._methods.iterative import IterativeEmbedding
from .._tables.matching import rows_by_label
from ._canvas import Canvas
from ._groups import draw_outlines, draw_trajectories
from ._points import draw_points
from ._style import ink, plain
from ._variables import draw_arrows, draw_contours, draw_species

_MOST_LABELLED, _WORST_LABELLED = 80, 5


def map(
    fit: Map | Procrustes | pd.DataFrame,
    color: Any = None,
    *,
    shape: Any = None,
    size: Any = None,
    palette: Any = None,
    labels: bool | Iterable[Hashable] | None = None,
    outline: str | Iterable[str] | None = None,
    level: float = 0.95,
    arrows: pd.DataFrame | None = None,
    species: Any = None,
    species_labels: int | Iterable[Hashable] = 10,
    contours: Any = None,
    trajectories: Any = None,
    links: Iterable[tuple[Hashable, Hashable]] = (),
    stress: bool | None = None,
    axes: tuple[int, ...] = (1, 2),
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
    shape, size
        A second grouping, of up to nine groups, and a number for the marks' area to follow.
    palette
        The name of a matplotlib colour map, a list of colours, or a dict from group to colour.
    labels
        True, False, or the objects to label. By default all, up to 80 objects, unless there are `species`.
    outline
        What to draw for each group of `color`; a list draws several.

        - ``"ellipse"``: the spread. It holds the share `level` of a normal distribution fitted to the group.
        - ``"confidence"``: a dashed confidence region for the centroid, at that `level`. It is Hotelling's, and so
          wider for small groups than vegan's ``kind="se"``. It treats the map as fixed, and is no test.
        - ``"hull"``: the convex hull.
        - ``"spider"``: a line from each object to the centroid.
    arrows
        Variables, or the rows to draw from their `Map.fit_variables`. An arrow's length is proportional to √r².
    species
        The table of counts, with a row per object. Each column gets a cross at its `Map.weighted_averages`,
        expanded as in vegan.
    species_labels
        The species to label, or how many of the most telling: those that lie farthest from the centre, given
        the number of objects that hold them.
    contours
        A number per object, drawn as the contours of a thin-plate spline, like vegan's ``ordisurf``.
    trajectories
        Columns such as ``metadata[["subject", "day"]]``. The last gives the order of a path, and any others say
        which path an object is on. Where objects tie, the path goes through their centroid.
    links
        Pairs of labels to join by a line.
    stress
        Whether to write the stress in a corner. By default, if the method minimised it.
    axes
        The two or three axes to draw, counted from 1. Three allow no ellipses, hulls or contours.

    Examples
    --------
    >>> mdscore.plot.map(mdscore.classical_mds(mdscore.datasets.eurodist())).get_xlabel()
    'MDS1 (54.0% of the positive eigenvalues)'
    """
    fit, axis_names = _as_map(fit, brief=np.size(axes) > 2)
    canvas = Canvas(fit, axes, ax)
    if isinstance(fit, IterativeEmbedding) if stress is None else stress:
        canvas.notes.append(_stress_note(fit, len(axes)))
    groups = draw_points(canvas, color, shape, size, palette, as_groups=outline is not None)
    ends = canvas.rows_of(end for link in links for end in link).reshape(-1, 2)
    canvas.lines(canvas.points[ends], colors="0.6", linewidths=0.8)
    if outline is not None:
        draw_outlines(canvas, groups, outline, level)
    if trajectories is not None:
        draw_trajectories(canvas, groups, trajectories)
    if arrows is not None:
        draw_arrows(canvas, arrows)
    if species is not None:
        draw_species(canvas, species, species_labels)
    if contours is not None:
        draw_contours(canvas, contours)
    _label_objects(canvas, species is None and len(fit.labels) <= _MOST_LABELLED if labels is None else labels)
    return canvas.finish(axis_names)


def procrustes(
    alignment: Procrustes,
    color: Any = None,
    *,
    palette: Any = None,
    labels: bool | Iterable[Hashable] | None = None,
    axes: tuple[int, ...] = (1, 2),
    ax: Axes | None = None,
) -> Axes:
    """The aligned source, with an arrow from each object to its place in the target.

    Parameters
    ----------
    alignment
        The result of `mdscore.procrustes`.
    color, palette, labels, axes
        As in `map`. By default the five objects that are farthest off are labelled.
    """
    if not isinstance(alignment, Procrustes):
        raise InputError(f"plot.procrustes needs the result of mdscore.procrustes; got {type(alignment).__name__}.")
    fit, axis_names = _as_map(alignment)
    canvas = Canvas(fit, axes, ax)
    draw_points(canvas, color, None, None, palette, as_groups=False)
    sources, targets = canvas.points, canvas.on_axes(alignment.target)
    canvas.arrows(sources, targets, ink(0.6), 0.7)
    canvas.keep_in_view(targets)
    canvas.labels.avoid(np.linspace(sources, targets, 8).reshape(-1, len(axes)))
    worst = np.argsort(-alignment.residuals, kind="stable")[:_WORST_LABELLED]
    _label_objects(canvas, [fit.labels[i] for i in worst] if labels is None else labels)
    canvas.notes.append(f"disparity {alignment.disparity:.3f}")
    return canvas.finish(axis_names)


def _as_map(fit: Any, brief: bool = False) -> tuple[Map, list[str]]:
    """The map to draw, and a name for each of its axes and for one more."""
    names: list[str] = []
    if isinstance(fit, Procrustes):
        fit = Map(coordinates=fit.coordinates, labels=fit.labels)
    elif isinstance(fit, pd.DataFrame):
        frame = indexed_by_names(fit)
        labels, names = checked_labels(frame.index, len(frame)), [plain(name) for name in frame.columns]
        fit = Map(coordinates=rows_by_label(frame, labels, "The map"), labels=labels)
    elif isinstance(fit, ClassicalEmbedding):
        shares, whole = axis_shares(fit)
        names = [
            f"MDS{axis} ({share:.1%}{'' if brief else ' of the ' + whole})" for axis, share in enumerate(shares, 1)
        ]
    elif not isinstance(fit, Map):
        raise InputError(f"plot.map needs a fitted map or a DataFrame of coordinates; got {type(fit).__name__}.")
    return fit, names + [f"MDS{axis + 1}" for axis in range(len(names), fit.n_components + 1)]


def _stress_note(fit: Any, axes_shown: int) -> str:
    if not hasattr(fit, "stress"):
        raise InputError("These coordinates have no table behind them, so they have no stress to show.")
    return f"stress {fit.stress:.3f}" + (f" in {fit.n_components} dimensions" if fit.n_components > axes_shown else "")


def _label_objects(canvas: Canvas, labels: bool | Iterable[Hashable]) -> None:
    if isinstance(labels, bool):
        labels = canvas.fit.labels if labels else []
    rows = canvas.rows_of(labels)
    canvas.labels.add(canvas.points[rows], [canvas.fit.labels[i] for i in rows])
