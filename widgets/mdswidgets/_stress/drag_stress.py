from typing import Any, Literal, TypedDict

import numpy as np
import traitlets

from mdscore import Dissimilarities, IterativeEmbedding

from .._kit.drawing import compact, corners, follow, map_options, plane
from .._kit.methods import descend
from .._kit.outside import PerObject, turned_to
from .._kit.scenes import MapOptions, Point, Scene
from .._kit.widget import Built, DataWidget, bundle


class DragScene(Scene):
    """A pair is two objects and their dissimilarity, and `unit` is the mean of those."""

    map: MapOptions
    home: list[Point]
    pairs: list[tuple[int, int, float]]
    unit: float
    best: str


class Move(TypedDict):
    """A request to put the points here, and on release to descend from there."""

    type: Literal["place", "release"]
    points: list[Point]


class DragStress(DataWidget[IterativeEmbedding]):
    """Drag a point of a metric map and watch the stress. With a kernel, letting go restarts the descent.

    Parameters
    ----------
    d
        Dissimilarities of up to 150 objects.
    groups
        A group or a value per object, shown by colour and shape.
    facing
        Positions, matched by label, that the map is turned to resemble.
    """

    _esm = bundle("drag")
    _most_objects = 150
    _points: traitlets.List[list[float]] = traitlets.List().tag(sync=True)

    def __init__(self, d: Any, groups: Any = None, *, facing: Any = None) -> None:
        self._groups, self._facing = PerObject(groups), PerObject(facing)
        super().__init__(d)

    @property
    def embedding(self) -> IterativeEmbedding:
        """The map that the latest descent reached."""
        return self._state

    def _build(self, d: Dissimilarities) -> Built[IterativeEmbedding]:
        fit = descend(d, "metric")
        home = plane(turned_to(fit, self._facing).coordinates)
        first, second = np.nonzero(np.triu(~np.isnan(d.values), 1))
        roomier = home + 0.1 * (home - home.mean(axis=0))
        scene: DragScene = {
            "title": f"A metric map of {len(d)} objects to pull about",
            "description": f"The best map has stress {fit.stress:.4f}. Moving any point raises it.",
            "pairs": list(zip(first.tolist(), second.tolist(), compact(d.values[first, second], 7), strict=True)),
            "unit": float(np.nanmean(d.condensed())),
            "best": f"{fit.stress:.4f}",
            "home": compact(home, 7),
            "map": map_options(d.labels, self._groups, tall=True, anchors=corners(roomier)),
        }
        return Built(scene, fit, {"_points": scene["home"]})

    def _answer(self, request: Move, buffers: list[memoryview]) -> None:
        points = np.array(request["points"], dtype=float)
        if request["type"] == "release":
            self._state = descend(self.data, "metric", init=points[:, : self._state.n_components])
            points = follow(plane(self._state.coordinates), points)
        self._points = compact(points, 7)
