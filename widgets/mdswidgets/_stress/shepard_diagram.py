from typing import Any

from mdscore import Embedding
from mdscore._internal import headline

from .._kit.drawing import compact, map_options, plane, shepard_diagram
from .._kit.methods import fitted
from .._kit.outside import PerObject
from .._kit.scenes import MapOptions, Point, Scene, Shepard
from .._kit.widget import Built, DataWidget, bundle


class ShepardScene(Scene):
    map: MapOptions
    points: list[Point]
    shepard: Shepard


class ShepardDiagram(DataWidget[None]):
    """A map beside its Shepard diagram. Pointing at either lights the other.

    Parameters
    ----------
    fit
        A fitted map of up to 2,000 objects, or dissimilarities to scale non-metrically.
    groups
        A group or a value per object, shown by colour and shape.
    """

    _esm = bundle("shepard")
    _most_objects = 2000

    def __init__(self, fit: Any, groups: Any = None) -> None:
        self._groups = PerObject(groups)
        super().__init__(fit)

    def _accept(self, data: Any) -> Embedding:
        return fitted(data, self._check_size)

    def _build(self, fit: Embedding) -> Built[None]:
        cut = " The map shows the first two axes; the diagram uses them all." if fit.n_components > 2 else ""
        scene: ShepardScene = {
            "title": f"The Shepard diagram of {len(fit.labels)} objects",
            "description": f"{headline(fit)}, with stress {fit.stress:.4f}.{cut}",
            "points": compact(plane(fit.coordinates)),
            "shepard": shepard_diagram(fit),
            "map": map_options(fit.labels, self._groups),
        }
        return Built(scene, None)
