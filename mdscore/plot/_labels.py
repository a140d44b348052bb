"""Labels that keep clear of each other, of the points and of the arrows."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.text import Text
from mpl_toolkits.mplot3d import proj3d

from .._base.arrays import Floats
from ._style import ink, plain

# Where a label may stand, best first: beside its point, above or below it, then on the slants.
_ANGLES = np.radians([0, 180, 90, 270, 45, 135, 315, 225, 22, 158, 338, 202, 68, 112, 292, 248])
_GAPS = np.array([4.0, 7, 13, 20, 29])  # in points, as are the lengths below
_LEADER_FROM = 10
_CLEAR_OF_MARKS, _CLEAR_OF_LABELS = 2.5, 1
_MOST_OBSTACLES = 5000


class Labels(Artist):
    """Places its labels, in the order they were added, each time that the figure is drawn.

    So they stay apart when the layout, the limits or the size of the figure change afterwards.
    """

    zorder = 0  # drawn before the labels that it moves

    def __init__(self, ax: Any) -> None:
        super().__init__()
        self._labels: list[tuple[Any, Floats, Floats]] = []
        self._obstacles: list[Floats] = []
        self._reserved: list[Artist] = []
        self.set_in_layout(False)
        ax.add_artist(self)

    def add(self, anchors: Floats, names: list[Any], away_from: Floats | None = None, **style: Any) -> None:
        ax: Any = self.axes
        style = {"fontsize": 8, "color": ink(), "ha": "center", "va": "center", "zorder": 5} | style
        # Dotted, so that it is not taken for a link.
        leader = {"arrowstyle": "-", "linestyle": (0, (1, 1.5)), "linewidth": 0.7, "color": style["color"]}
        leader |= {"shrinkA": 0, "shrinkB": 3}
        for anchor, name in zip(anchors, names, strict=True):
            label = ax.annotate(plain(name), anchor[:2], (0, 0), textcoords="offset points", arrowprops=leader, **style)
            label.set_in_layout(False)
            self._labels.append((label, anchor, anchor if away_from is None else away_from))

    def avoid(self, points: Floats) -> None:
        self._obstacles.append(points[:: len(points) // _MOST_OBSTACLES + 1])

    def reserve(self, artist: Artist) -> None:
        self._reserved.append(artist)

    def draw(self, renderer: Any) -> None:
        ax: Any = self.axes
        if not self._labels:
            return
        pixels = renderer.points_to_pixels(1)
        marks = ax.transData.transform(self._flat(np.vstack(self._obstacles))) / pixels
        taken = [artist.get_window_extent(renderer).extents / pixels for artist in self._reserved]
        mark_boxes, written = _boxes(marks, np.full(2, _CLEAR_OF_MARKS)), np.reshape(taken, (-1, 4))
        for label, *ends in self._labels:
            anchor, behind = self._flat(np.array(ends))
            label.xy = tuple(anchor)
            label.set_visible(True)
            half = Text.get_window_extent(label, renderer).size / pixels / 2
            at = ax.transData.transform(anchor) / pixels
            offsets, gaps = _places(half, anchor - behind)
            boxes, led = _boxes(at + offsets, half), np.linalg.norm(gaps, axis=1) >= _LEADER_FROM
            leaders = _boxes(at + 0.6 * gaps, np.abs(0.3 * gaps) + _CLEAR_OF_LABELS)  # all but their two ends
            free = _within(boxes, ax.bbox.extents / pixels) & ~_touching(boxes, np.vstack([mark_boxes, written]))
            label.set_visible(free.any())
            if free.any():
                tidy = free & ~(led & _touching(leaders, written))
                best = (tidy if tidy.any() else free).argmax()
                label.xyann = tuple(offsets[best])
                label.arrow_patch.set_visible(led[best])
                own = _boxes(at + offsets[[best]], half + _CLEAR_OF_LABELS)
                written = np.vstack([written, own, leaders[[best]]] if led[best] else [written, own])

    def _flat(self, points: Floats) -> Floats:
        ax: Any = self.axes
        if points.shape[1] == 2:
            return points
        return np.column_stack(proj3d.proj_transform(*points.T, ax.get_proj())[:2])


def _places(half: Floats, outward: Floats) -> tuple[Floats, Floats]:
    """Offsets for the centre of a box with these half-sides, and the step from the point to each box.

    The nearest come first and, among those, the ones that lie most `outward`.
    """
    directions = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
    directions = directions[np.argsort(-directions @ outward, kind="stable")]
    to_edge = directions / np.abs(directions).max(axis=1, keepdims=True) * half
    gaps = _GAPS[:, None, None] * directions
    return (to_edge + gaps).reshape(-1, 2), gaps.reshape(-1, 2)


def _boxes(centres: Floats, half: Floats) -> Floats:
    return np.hstack([centres - half, centres + half])


def _within(boxes: Floats, frame: Floats) -> Any:
    return ((boxes[:, :2] >= frame[:2]) & (boxes[:, 2:] <= frame[2:])).all(axis=1)


def _touching(boxes: Floats, others: Floats) -> Any:
    low, high = boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)
    others = others[((others[:, :2] < high) & (others[:, 2:] > low)).all(axis=1)]
    return ((boxes[:, None, :2] < others[:, 2:]) & (boxes[:, None, 2:] > others[:, :2])).all(axis=2).any(axis=1)
