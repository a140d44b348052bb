from typing import Any, NamedTuple

import numpy as np
import traitlets

from mdscore import Embedding, InputError
from mdscore._internal import Floats, Indices, p_value, relabellings

from .._kit.controls import scrubber, within
from .._kit.drawing import compact, curve, map_options, outlines, plane
from .._kit.groups import grouping
from .._kit.methods import fitted
from .._kit.outside import PerObject
from .._kit.scenes import Chart, Frame
from .._kit.series import Plan, Series

_STOPS = [*range(21), 30, 50, 100, 200, 500, 999]
_BINS = 24


class _State(NamedTuple):
    points: Floats
    codes: Indices  # a row per shuffle, after that of the real groups
    f: Floats


class ShuffledGroups(Series[_State]):
    """Deal the groups' labels out at random, and watch PERMANOVA's null distribution build up.

    The trait ``shuffles`` runs from 0, for the real groups, to 999.

    Parameters
    ----------
    fit
        A fitted map of up to 500 objects, or dissimilarities to scale non-metrically. The test uses the whole table.
    groups
        A group per object.
    """

    shuffles = traitlets.Int(0).tag(sync=True)

    def __init__(self, fit: Any, groups: Any) -> None:
        self._groups = PerObject(groups)
        super().__init__(fit)

    @traitlets.validate("shuffles")
    def _check_shuffles(self, proposal: Any) -> int:
        return within(proposal, 0, _STOPS[-1])

    def _accept(self, data: Any) -> Embedding:
        return fitted(data, self._check_size)

    def _plan(self, fit: Embedding) -> Plan[_State]:
        column, groups = grouping(self._groups, fit.labels)
        orders, f = relabellings(fit.dissimilarities, column, _STOPS[-1])
        if not np.isfinite(f).all():
            raise InputError("The groups can be dealt so that no spread is left within them, and then F is infinite.")
        options = map_options(fit.labels, scaleBar=False)
        return Plan(
            f"The groups of {len(fit.labels)} objects, shuffled",
            _State(plane(fit.coordinates), np.array(groups["codes"])[orders], f),
            {"shuffles": _STOPS},
            [scrubber("Shuffles", "shuffles", play=True)],
            backdrop={"map": options | {"groups": groups}},
        )

    def _frame(self, state: _State, shuffles: int) -> Frame:
        real, null = state.f[0], state.f[1 : shuffles + 1]
        caption = f"The real groups have F = {real:.2f}."
        if shuffles:
            p = p_value(real, null)
            caption = (
                f"Shuffle {shuffles} has F = {null[-1]:.2f}. So far {round(p * (shuffles + 1)) - 1} of {shuffles} "
                f"reached the real groups' {real:.2f}, so p = {p:.3f}."
            )
        return {
            "points": compact(state.points, 4),
            "codes": state.codes[shuffles].tolist(),
            "outlines": outlines(state.points, state.codes[shuffles], "hull"),
            "chart": _histogram(null, real, np.linspace(min(state.f.min(), 0), 1.05 * state.f.max(), _BINS + 1)),
            "cursor": (round(float(state.f[shuffles]), 3), 0),
            "caption": caption,
        }


def _histogram(null: Floats, real: float, edges: Floats) -> Chart:
    counts = np.histogram(null, edges)[0]
    steps = curve(np.repeat(edges, 2), [0, *np.repeat(counts, 2), 0], "shuffled groups")
    mark = curve([real, real], [0, max(5, counts.max())], "real groups")
    return {"xLabel": "pseudo-F", "yLabel": "shuffles", "zero": True, "lines": [steps, mark]}
