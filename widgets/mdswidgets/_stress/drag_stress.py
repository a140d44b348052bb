from typing import Any

import numpy as np
import traitlets

from mdscore import IterativeEmbedding

from .._kit.drawing import compact, corners, follow, map_options, plane
from .._kit.methods import descend
from .._kit.widget import DataWidget, Scene, bundle


class DragStress(DataWidget):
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
        self._groups, self._facing = groups, facing
        super().__init__(d)

    @property
    def embedding(self) -> IterativeEmbedding:
        """The map that the latest descent reached."""
        return self._fit

    def _build(self) -> tuple[Scene, dict[str, Any]]:
        d, self._fit = self.data, descend(self.data, "metric")
        home = plane((self._fit if self._facing is None else self._fit.aligned_to(self._facing)).coordinates)
        first, second = np.nonzero(np.triu(~np.isnan(d.values), 1))
        scene = {
            "title": f"A metric map of {len(d)} objects to pull about",
            "description": f"The best map has stress {self._fit.stress:.4f}. Moving any point raises it.",
            "pairs": list(zip(first.tolist(), second.tolist(), compact(d.values[first, second], 7), strict=True)),
            "unit": float(np.nanmean(d.condensed())),
            "best": f"{self._fit.stress:.4f}",
            "home": compact(home, 7),
            "anchors": corners(1.1 * home - 0.1 * home.mean(axis=0)),
            **map_options(d.labels, self._groups, tall=True),
        }
        return scene, {"_points": scene["home"]}

    def _receive(self, message: dict[str, Any], buffers: list[memoryview]) -> None:
        points = np.array(message["points"], dtype=float)
        if message["type"] == "release":
            self._fit = descend(self.data, "metric", init=points[:, : self._fit.n_components])
            points = follow(plane(self._fit.coordinates), points)
        self._points = compact(points, 7)
        self.send({"type": "settled"})  # the trait alone is silent when the map returns to where it was
