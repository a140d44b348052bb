from itertools import pairwise
from typing import Any

import numpy as np

from mdscore import generalized_mds
from mdscore._internal import Floats, GreatCircle, frame_by_label
from mdscore.spaces import Sphere

from .._kit.drawing import compact, follow, map_options, plane
from .._kit.methods import descend
from .._kit.text import short
from .._kit.widget import DataWidget, Scene, bundle


class Globe(DataWidget):
    """A table mapped onto a sphere that can be turned, beside its best flat map.

    Parameters
    ----------
    d
        Dissimilarities of up to 500 objects.
    groups
        A group or a value per object, shown by colour and shape.
    facing
        A DataFrame of latitudes and longitudes. It only turns the finished maps, to put north at the top.
    labelled
        The objects whose names are always on show. By default, as many as fit.
    """

    _esm = bundle("globe")

    def __init__(self, d: Any, groups: Any = None, *, facing: Any = None, labelled: Any = None) -> None:
        self._groups, self._facing, self._labelled = groups, facing, labelled
        super().__init__(d)

    def _build(self) -> tuple[Scene, dict[str, Any]]:
        d = self.data
        round_fit, flat_fit = generalized_mds(d, Sphere(), progress=False), descend(d, "metric")
        if self._facing is not None:
            round_fit = round_fit.aligned_to(_upright(frame_by_label(self._facing, d.labels, "facing")))
        radius = float(np.hypot.reduce(round_fit.coordinates[0]))
        partners = np.nanargmax(np.abs(flat_fit.distances - d.values), axis=1).tolist()
        worst = [
            (
                j,
                f"{d.labels[i]} to {d.labels[j]} is {short(d.values[i, j])}; "
                f"the flat map draws {short(flat_fit.distances[i, j])}.",
            )
            for i, j in enumerate(partners)
        ]
        named = None if self._labelled is None else [i for i, label in enumerate(d.labels) if label in self._labelled]
        scene = {
            "title": f"{len(d)} objects on a sphere and in a plane",
            "description": f"On a sphere of radius {short(radius)} the stress is {round_fit.stress:.4f}. "
            f"On the best flat map it is {flat_fit.stress:.4f}.",
            "sphere": compact(round_fit.coordinates / radius, 4),
            "flat": compact(follow(plane(flat_fit.coordinates), round_fit.coordinates[:, :2]), 4),
            "grid": compact(_graticule(), 3),
            "worst": worst,
            **map_options(d.labels, self._groups, labelled=named),
        }
        return scene, {}


def _upright(places: Any) -> Floats:
    """Unit vectors with north up and longitude 0 towards the reader."""
    return GreatCircle().encode(places)[:, [1, 2, 0]]


def _graticule() -> list[tuple[Floats, Floats]]:
    parallels = [[(lat, lon) for lon in range(0, 361, 10)] for lat in range(-60, 61, 30)]
    meridians = [[(lat, lon) for lat in range(-90, 91, 10)] for lon in range(0, 360, 30)]
    return [ends for line in parallels + meridians for ends in pairwise(_upright(np.array(line)))]
