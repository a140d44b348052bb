from itertools import pairwise
from typing import Any

import numpy as np

from mdscore import Dissimilarities, generalized_mds
from mdscore._internal import Floats, GreatCircle, frame_by_label, label_key
from mdscore.spaces import Sphere

from .._kit.drawing import compact, follow, map_options, plane
from .._kit.methods import descend
from .._kit.outside import Labels, PerObject
from .._kit.scenes import MapOptions, Point, Scene
from .._kit.text import short
from .._kit.widget import Built, DataWidget, bundle


class GlobeScene(Scene):
    """`worst` gives each object's worst partner on the flat map, and a sentence about the pair."""

    map: MapOptions
    sphere: list[Point]
    flat: list[Point]
    grid: list[list[Point]]
    worst: list[tuple[int, str]]


class Globe(DataWidget[None]):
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
        self._groups, self._facing, self._labelled = PerObject(groups), PerObject(facing), labelled
        super().__init__(d)

    def _build(self, d: Dissimilarities) -> Built[None]:
        round_fit, flat_fit = generalized_mds(d, Sphere(), progress=False), descend(d, "metric")
        if self._facing.given is not None:
            round_fit = round_fit.aligned_to(_upright(frame_by_label(self._facing.of(d.labels), d.labels, "facing")))
        radius = float(np.hypot.reduce(round_fit.coordinates[0]))
        scene: GlobeScene = {
            "title": f"{len(d)} objects on a sphere and in a plane",
            "description": f"On a sphere of radius {short(radius)} the stress is {round_fit.stress:.4f}. "
            f"On the best flat map it is {flat_fit.stress:.4f}.",
            "sphere": compact(round_fit.coordinates / radius, 4),
            "flat": compact(follow(plane(flat_fit.coordinates), round_fit.coordinates[:, :2]), 4),
            "grid": compact(_graticule(), 3),
            "worst": _worst_pairs(d, flat_fit.distances),
            "map": map_options(d.labels, self._groups, labelled=self._named_among(d.labels)),
        }
        return Built(scene, None)

    def _named_among(self, labels: Labels) -> list[int] | None:
        if self._labelled is None:
            return None
        wanted = set(map(label_key, self._labelled))
        return [i for i, label in enumerate(labels) if label_key(label) in wanted]


def _worst_pairs(d: Dissimilarities, drawn: Floats) -> list[tuple[int, str]]:
    partners = np.nanargmax(np.abs(drawn - d.values), axis=1).tolist()
    return [
        (j, f"{d.labels[i]} to {d.labels[j]} is {short(d.values[i, j])}; the flat map draws {short(drawn[i, j])}.")
        for i, j in enumerate(partners)
    ]


def _upright(places: Any) -> Floats:
    """Unit vectors with north up and longitude 0 towards the reader."""
    return GreatCircle().encode(places)[:, [1, 2, 0]]


def _graticule() -> list[tuple[Floats, Floats]]:
    parallels = [[(lat, lon) for lon in range(0, 361, 10)] for lat in range(-60, 61, 30)]
    meridians = [[(lat, lon) for lat in range(-90, 91, 10)] for lon in range(0, 360, 30)]
    return [ends for line in parallels + meridians for ends in pairwise(_upright(np.array(line)))]
