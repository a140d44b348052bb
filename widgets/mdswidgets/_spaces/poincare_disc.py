from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import traitlets
from scipy.sparse.csgraph import minimum_spanning_tree

from mdscore import generalized_mds
from mdscore._internal import positions_of, recentred
from mdscore.spaces import Hyperbolic

from .._kit.drawing import compact, map_options
from .._kit.methods import descend
from .._kit.series import Frame, Plan, Series, scrubber, within

_MOST_CENTRES = 32


class PoincareDisc(Series):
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
        self._groups, self._links, self._space = groups, None if links is None else list(links), Hyperbolic(curvature)
        super().__init__(d)

    @traitlets.validate("centre")
    def _check_centre(self, proposal: Any) -> int:
        return within(proposal, 0, len(self.data) - 1)

    def _plan(self) -> Plan:
        d = self.data
        self._fit, self._flat_stress = generalized_mds(d, self._space, progress=False), descend(d, "metric").stress
        if self._links is None:
            self._ends = np.column_stack(
                minimum_spanning_tree(np.nan_to_num(d.values / np.nanmax(d.values) + 1)).nonzero()
            )
        else:
            self._ends = positions_of([end for link in self._links for end in link], d.labels, "The table").reshape(
                -1, 2
            )
        return Plan(
            f"{len(d)} objects in the Poincaré disc",
            {"centre": np.unique(np.linspace(0, len(d) - 1, _MOST_CENTRES).round().astype(int)).tolist()},
            [scrubber("Centre on object", "centre")],
            scene=map_options(d.labels, self._groups, tall=True, scaleBar=False, reach=1.1),
        )

    def _frame(self, *values: Any) -> Frame:
        centre, fit = values[0], self._fit
        points, angles = recentred(fit.coordinates, fit.coordinates[centre]), np.linspace(0, 2 * np.pi, 121)
        # Seen from one end a geodesic is a straight radius; moving that view back bends it.
        shares = np.linspace(0, 1, 8)[:, None]
        arcs = [recentred(shares * recentred(points[j][None], points[i]), -points[i]) for i, j in self._ends]
        return {
            "points": compact(points, 4),
            "curves": [arc.round(3).tolist() for arc in arcs if np.ptp(arc, axis=0).max() > 0.004],
            "guides": compact([np.column_stack([np.cos(angles), np.sin(angles)])], 4),
            "emphasized": [centre],
            "caption": f"{fit.labels[centre]} is at the centre; no distance has changed. The stress is "
            f"{fit.stress:.3f}, against {self._flat_stress:.3f} for the best flat map.",
        }
