from collections.abc import Mapping
from typing import Any

import numpy as np
import traitlets

from mdscore import Embedding, InputError
from mdscore._internal import is_frame, positions_of, square_table

from .._kit.drawing import compact, follow, map_options
from .._kit.series import Frame, Plan, Series, buttons, one_of, scrubber, within
from .._kit.text import short, significant


class LinkMap(Series):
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
        self._given_flows, self._groups, self._start = flows, groups, threshold
        super().__init__(maps)

    @traitlets.validate("threshold")
    def _check_threshold(self, proposal: Any) -> float:
        return within(proposal, 0, 1e300)

    @traitlets.validate("shown")
    def _check_shown(self, proposal: Any) -> str:
        return one_of(proposal, self.data)

    def _accept(self, data: Any) -> dict[str, Embedding]:
        maps = dict(data) if isinstance(data, Mapping) else {"map": data}
        if not maps or not all(isinstance(each, Embedding) for each in maps.values()):
            raise InputError("LinkMap needs a fitted map, such as the result of classical_mds, or a dict of them.")
        self._check_size(max(len(each.labels) for each in maps.values()))
        return maps

    def _plan(self) -> Plan:
        self._first = next(iter(self.data.values()))
        labels, (flows, names) = self._first.labels, square_table(self._given_flows)
        order = positions_of(labels, names, "flows") if is_frame(self._given_flows) else np.arange(len(names))
        if len(order) != len(labels):
            raise InputError(f"flows has {len(order)} rows for {len(labels)} objects.")
        self._flows = np.nan_to_num(flows[np.ix_(order, order)].astype(float))
        np.fill_diagonal(self._flows, 0)
        strongest = np.sort(self._flows[self._flows > 0])[::-1][: 3 * len(labels)]
        if not len(strongest):
            raise InputError("flows has no positive value off its diagonal, so there is no arrow to draw.")
        stops = sorted({significant(value, 2) for value in np.geomspace(strongest[-1], 0.9 * strongest[0], 20)})
        start = stops[len(stops) // 2] if self._start is None else float(self._start)
        choice = [buttons("Map", "shown", {name: name for name in self.data})] if len(self.data) > 1 else []
        return Plan(
            f"A map of {len(labels)} objects with their strongest links",
            {"shown": list(self.data), "threshold": sorted({*stops, start})},
            [*choice, scrubber("Link threshold", "threshold")],
            start={"threshold": start},
            scene=map_options(labels, self._groups, tall=True, scaleBar=False),
        )

    def _frame(self, *values: Any) -> Frame:
        (shown, threshold), labels = values, self._first.labels
        fit = self.data[shown]
        points = fit.coordinates[positions_of(labels, fit.labels, shown), :2]
        drawn = np.where(self._flows >= threshold, self._flows, 0)
        strength = np.maximum(drawn.max(axis=0), drawn.max(axis=1))
        source, target = divmod(int(self._flows.argmax()), len(labels))
        return {
            "points": compact(follow(points, self._first.coordinates[:, :2])),
            "edges": [[i, j, "arrow"] for i, j in np.argwhere(drawn).tolist()],
            "labelled": np.argsort(-strength, kind="stable")[: np.count_nonzero(strength)].tolist(),
            "caption": f"Links of at least {short(threshold)}: {np.count_nonzero(drawn)}. The strongest, "
            f"{short(self._flows.max(), 2)}, runs from {labels[source]} to {labels[target]}. "
            "Point at any mark for its full name.",
        }
