from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import traitlets

from mdscore import Embedding, InputError
from mdscore._internal import Floats, square_by_label

from .._kit.controls import buttons, one_of, scrubber, within
from .._kit.drawing import compact, follow, map_options, plane, plane_of
from .._kit.outside import Labels, PerObject
from .._kit.scenes import Frame
from .._kit.series import Plan, Series
from .._kit.text import short, significant

_LINKS_PER_OBJECT = 3  # at the lowest threshold on the slider


class _State(NamedTuple):
    labels: Labels
    layouts: dict[str, Floats]
    flows: Floats


class LinkMap(Series[_State]):
    """A map with an arrow for every flow above a threshold.

    Parameters
    ----------
    maps
        An `Embedding` of up to 500 objects, or a dict of named ones to switch between.
    flows
        A square table, which need not be symmetric: an arrow runs from the row to the column.
    groups
        A group or a value per object, shown by colour and shape.
    threshold
        The weakest flow that is drawn. It is a trait, and so is ``shown``, the name of the map on view.
    """

    threshold = traitlets.Float(0.0).tag(sync=True)
    shown = traitlets.Unicode().tag(sync=True)

    def __init__(self, maps: Any, flows: Any, groups: Any = None, *, threshold: float | None = None) -> None:
        self._flows, self._groups, self._start = PerObject(flows), PerObject(groups), threshold
        super().__init__(maps)

    @traitlets.validate("threshold")
    def _check_threshold(self, proposal: Any) -> float:
        return within(proposal, 0, 1e300)

    @traitlets.validate("shown")
    def _check_shown(self, proposal: Any) -> str:
        return one_of(proposal, self.data)

    def _accept(self, data: Any) -> dict[str, Embedding]:
        maps = {str(name): fit for name, fit in data.items()} if isinstance(data, Mapping) else {"map": data}
        if not maps or not all(isinstance(each, Embedding) for each in maps.values()):
            raise InputError("LinkMap needs a fitted map, such as the result of classical_mds, or a dict of them.")
        self._check_size(max(len(each.labels) for each in maps.values()))
        return maps

    def _plan(self, maps: dict[str, Embedding]) -> Plan[_State]:
        first = next(iter(maps.values()))
        labels, flows = first.labels, self._flows_among(first.labels)
        layouts = {name: follow(plane_of(fit, labels, name), plane(first.coordinates)) for name, fit in maps.items()}
        strongest = np.sort(flows[flows > 0])[::-1][: _LINKS_PER_OBJECT * len(labels)]
        if not len(strongest):
            raise InputError("flows has no positive value off its diagonal, so there is no arrow to draw.")
        stops = sorted({significant(value, 2) for value in np.geomspace(strongest[-1], 0.9 * strongest[0], 20)})
        start = stops[len(stops) // 2] if self._start is None else float(self._start)
        choice = [buttons("Map", "shown", {name: name for name in maps})] if len(maps) > 1 else []
        return Plan(
            f"A map of {len(labels)} objects with their strongest links",
            _State(labels, layouts, flows),
            {"shown": list(maps), "threshold": sorted({*stops, start})},
            [*choice, scrubber("Link threshold", "threshold")],
            start={"threshold": start},
            backdrop={"map": map_options(labels, self._groups, tall=True, scaleBar=False)},
        )

    def _flows_among(self, labels: Labels) -> Floats:
        flows = np.nan_to_num(square_by_label(self._flows.of(labels, square=True), labels, "flows").astype(float))
        np.fill_diagonal(flows, 0)
        return flows

    def _frame(self, state: _State, shown: str, threshold: float) -> Frame:
        labels, flows = state.labels, state.flows
        drawn = np.where(flows >= threshold, flows, 0)
        strength = np.maximum(drawn.max(axis=0), drawn.max(axis=1))
        source, target = divmod(int(flows.argmax()), len(labels))
        return {
            "points": compact(state.layouts[shown]),
            "edges": [(i, j, "arrow") for i, j in np.argwhere(drawn).tolist()],
            "labelled": np.argsort(-strength, kind="stable")[: np.count_nonzero(strength)].tolist(),
            "caption": f"Links of at least {short(threshold)}: {np.count_nonzero(drawn)}. The strongest, "
            f"{short(flows.max(), 2)}, runs from {labels[source]} to {labels[target]}. "
            "Point at any mark for its full name.",
        }
