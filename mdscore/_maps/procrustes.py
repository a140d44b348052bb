"""Procrustes alignment of one configuration to another."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg import orthogonal_procrustes

from .._base.arrays import Floats, frozen, is_frame, is_series, safe_unit
from .._base.errors import InputError, quoted
from .._base.labels import checked_labels, counts_from_zero, is_unlabelled
from .._base.summary import Summarized, Summary, counted
from .._tables.matching import match_rows, rows_by_label, shared_positions
from .interchange import from_ordination

_FEWEST_SHARED = 3  # two objects match any other two, and leave the mirror open


@dataclass(frozen=True, eq=False, repr=False)
class Procrustes(Summarized):
    """The best alignment: ``coordinates = scale * source @ rotation + translation``.

    Attributes
    ----------
    coordinates
        The source after the move.
    rotation
        An orthogonal matrix, which may mirror.
    scale
        The change of size.
    translation
        The shift.
    residuals
        How far each object then lies from its target, in the target's units.
    disparity
        The sum of squared residuals as a share of the target's sum of squares: 0 for the same shape.
        With ``scale=True`` it is the m² of ecology, and the same in both directions.
    labels
        The objects, in the source's order.
    target
        Their places in the target.
    """

    coordinates: Floats
    rotation: Floats
    scale: float
    translation: Floats
    residuals: Floats
    disparity: float
    labels: Sequence[Hashable]
    target: Floats

    @property
    def mirrored(self) -> bool:
        """Whether the move includes a reflection."""
        return bool(np.linalg.det(self.rotation) < 0)

    def _summary(self) -> Summary:
        worst = int(np.argmax(self.residuals))
        return Summary(
            f"Procrustes alignment of {len(self.labels):,} objects",
            {
                "disparity": f"{self.disparity:.4f}",
                "scale": f"{self.scale:.4g}",
                "mirrored": "yes" if self.mirrored else "no",
                "farthest off": f"{self.labels[worst]} ({self.residuals[worst]:.3g})",
            },
        )


def procrustes(source: Any, target: Any, *, scale: bool = True, shared: bool = False) -> Procrustes:
    """Shift, turn, mirror and resize `source` to lie as close as it can to `target`.

    Parameters
    ----------
    source, target
        Maps, DataFrames, scikit-bio ordinations or arrays with one row per object. Labelled rows are matched by label.
        The one with fewer axes is padded with zeros.
    scale
        Whether the source may be resized.
    shared
        Use only the objects whose labels are on both sides. Otherwise the target must have all the source's.

    Examples
    --------
    >>> fit = mdscore.procrustes([[0, 0], [1, 0], [0, 2]], [[0, 0], [0, 3], [6, 0]])
    >>> round(fit.scale, 6), fit.mirrored, round(fit.disparity, 6)
    (3.0, True, 0.0)
    """
    source, target, labels = matched_rows(source, target, shared)
    return align(source, target, scale, labels)


def matched_rows(source: Any, target: Any, shared: bool) -> tuple[Floats, Floats, Sequence[Hashable]]:
    """The points of both sides, row for row, and their labels."""
    source, target = indexed_by_names(source), indexed_by_names(target)
    if shared:
        return _shared_rows(source, target)
    if hasattr(source, "coordinates"):
        labels = source.labels
    elif not is_frame(source):  # an array goes by position, whatever the other side is called
        labels, target = checked_labels(None, len(source)), getattr(target, "coordinates", target)
        target = target.reset_index(drop=True) if is_frame(target) else target
    elif hasattr(target, "coordinates") and counts_from_zero(source.index):  # the map's labels say how to read it
        rows = np.argsort(match_rows(source, target.labels, "The source")[0])
        labels = tuple(target.labels[i] for i in rows)
        source, target = rows_by_label(source, target.labels, "The source")[rows], target.coordinates[rows]
    else:
        labels = checked_labels(source.index, len(source))
    return rows_by_label(source, labels, "The source"), rows_by_label(target, labels, "The target"), labels


def aligning_rows(fit: Any, target: Any, shared: bool) -> tuple[Floats, Floats]:
    """The points of a map that decide its move, and their places in the target."""
    if shared:
        return _shared_rows(fit, indexed_by_names(target))[:2]
    return fit.coordinates, rows_by_label(from_ordination(target), fit.labels, "The target")


def _shared_rows(source: Any, target: Any) -> tuple[Floats, Floats, Sequence[Hashable]]:
    names, others = _own_labels(source, "source"), _own_labels(target, "target")
    here, there = shared_positions(names, others)
    if len(here) < _FEWEST_SHARED:
        raise InputError(
            f"The two sides share {counted(len(here), 'label')}, and an alignment needs {_FEWEST_SHARED}. "
            f"The source has {quoted(names)}; the target has {quoted(others)}."
        )
    labels = tuple(names[i] for i in here.tolist())
    first, second = (
        side.iloc[rows].set_axis(list(labels)) if is_frame(side) else side.coordinates[rows]
        for side, rows in ((source, here), (target, there))
    )
    return rows_by_label(first, labels, "The source"), rows_by_label(second, labels, "The target"), labels


def _own_labels(side: Any, name: str) -> Sequence[Hashable]:
    if is_frame(side) and (side.index.name is not None or not counts_from_zero(side.index)):
        return checked_labels(side.index, len(side))
    if hasattr(side, "coordinates") and not is_unlabelled(side.labels):
        return side.labels
    raise InputError(f"The {name} has no labels, so there is no telling which objects are shared.")


def indexed_by_names(side: Any) -> Any:
    """A Series as a frame. Coordinates are numbers, so a frame's one column of text can only hold their names."""
    side = side.to_frame() if is_series(side) else from_ordination(side)
    texts = side.infer_objects().select_dtypes(exclude=["number", "bool"]).columns if is_frame(side) else []
    return side.set_index(texts[0]) if len(texts) == 1 and side.shape[1] > 1 else side


def align(source: Floats, target: Floats, scale: bool, labels: Sequence[Hashable]) -> Procrustes:
    """`procrustes` for arrays whose rows already match."""
    width = max(source.shape[1], target.shape[1])
    source, target = (np.pad(side, ((0, 0), (0, width - side.shape[1]))) for side in (source, target))
    (moving, source_unit), (fixed, target_unit) = _centred(source, "source"), _centred(target, "target")
    rotation, overlap = orthogonal_procrustes(moving, fixed)
    factor = float(overlap / np.square(moving).sum() * target_unit / source_unit) if scale else 1.0
    translation = target.mean(axis=0) - factor * source.mean(axis=0) @ rotation
    moved = factor * source @ rotation + translation
    misses = np.hypot.reduce((moved - target) / target_unit, axis=1, initial=0)
    with np.errstate(over="ignore"):  # a vast map that may not be resized is infinitely far off
        disparity = float(misses @ misses / np.square(fixed).sum())
    return Procrustes(
        frozen(moved),
        frozen(rotation),
        factor,
        frozen(translation),
        frozen(misses * target_unit),
        disparity,
        labels,
        frozen(target),
    )


def unit_shape(points: Floats, name: str) -> Floats:
    """The points centred, with a sum of squares of 1."""
    centred = _centred(points, name)[0]
    return centred / np.linalg.norm(centred)


def _centred(points: Floats, name: str) -> tuple[Floats, float]:
    centred = points - points.mean(axis=0)
    if not centred.any():
        raise InputError(f"All points of the {name} coincide, so it has no shape to align.")
    unit = safe_unit(np.abs(centred).max())
    return centred / unit, unit
