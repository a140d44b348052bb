from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

import numpy as np
import traitlets
from scipy.sparse.csgraph import minimum_spanning_tree

from mdscore import Dissimilarities, Embedding, generalized_mds
from mdscore._internal import recentred
from mdscore.spaces import Hyperbolic

from .._kit.controls import scrubber, within
from .._kit.drawing import compact, map_options
from .._kit.methods import descend
from .._kit.outside import PerObject, link_ends
from .._kit.scenes import Frame
from .._kit.series import Plan, Series

_MOST_CENTRES = 32
_SHORTEST_ARC = 0.004  # about a pixel


class _State(NamedTuple):
    fit: Embedding
    flat_stress: float
    links: list[tuple[int, int]]


class PoincareDisc(Series[_State]):
    """A table mapped into the hyperbolic plane, with a slider that brings one object after another to the centre.

    The trait ``centre`` is the position of the object in the middle.

    Parameters
    ----------
    d
        Dissimilarities of up to 200 objects.
    groups
        A group or a value per object, shown by colour and shape.
    links
        Pairs of labels to join by geodesics. By default, the table's minimum spanning tree.
    curvature
        By default it is fitted.
    """

    _most_objects = 200
    centre = traitlets.Int(0).tag(sync=True)

    def __init__(
        self,
        d: Any,
        groups: Any = None,
        *,
        links: Iterable[tuple[Hashable, Hashable]] | None = None,
        curvature: float | None = None,
    ) -> None:
        self._groups, self._space = PerObject(groups), Hyperbolic(curvature)
        self._links = None if links is None else list(links)
        super().__init__(d)

    @traitlets.validate("centre")
    def _check_centre(self, proposal: Any) -> int:
        return within(proposal, 0, len(self.data) - 1)

    def _plan(self, d: Dissimilarities) -> Plan[_State]:
        links = _spanning_tree(d) if self._links is None else link_ends(self._links, d.labels)
        return Plan(
            f"{len(d)} objects in the Poincaré disc",
            _State(generalized_mds(d, self._space, progress=False), descend(d, "metric").stress, links),
            {"centre": np.unique(np.linspace(0, len(d) - 1, _MOST_CENTRES).round().astype(int)).tolist()},
            [scrubber("Centre on object", "centre")],
            backdrop={"map": map_options(d.labels, self._groups, tall=True, scaleBar=False, reach=1.1)},
        )

    def _frame(self, state: _State, centre: int) -> Frame:
        fit = state.fit
        points, angles = recentred(fit.coordinates, fit.coordinates[centre]), np.linspace(0, 2 * np.pi, 121)
        # Seen from one end a geodesic is a straight radius; moving that view back bends it.
        shares = np.linspace(0, 1, 8)[:, None]
        arcs = [recentred(shares * recentred(points[j][None], points[i]), -points[i]) for i, j in state.links]
        return {
            "points": compact(points, 4),
            "curves": [arc.round(3).tolist() for arc in arcs if np.ptp(arc, axis=0).max() > _SHORTEST_ARC],
            "guides": compact([np.column_stack([np.cos(angles), np.sin(angles)])], 4),
            "emphasized": [centre],
            "caption": f"{fit.labels[centre]} is at the centre; no distance has changed. The stress is "
            f"{fit.stress:.3f}, against {state.flat_stress:.3f} for the best flat map.",
        }


def _spanning_tree(d: Dissimilarities) -> list[tuple[int, int]]:
    # SciPy takes 0 for no edge. Adding 1 keeps the edge between duplicates, and does not change the tree.
    lengths = np.nan_to_num(d.values / np.nanmax(d.values) + 1)
    return list(zip(*minimum_spanning_tree(lengths).nonzero(), strict=True))
