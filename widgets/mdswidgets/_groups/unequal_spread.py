from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import traitlets

from mdscore import Dissimilarities, classical_mds, dispersion_test, permanova
from mdscore._internal import Floats, Indices

from .._kit.controls import menu, scrubber, within
from .._kit.drawing import compact, map_options, outlines, plane
from .._kit.groups import grouping
from .._kit.outside import PerObject
from .._kit.scenes import Bar, Frame
from .._kit.series import Plan, Series
from .._kit.text import short

_STRETCHES = [0.25, 0.5, 1, 1.5, 2, 3, 4, 6]
_LEVEL = 0.05


class _State(NamedTuple):
    coordinates: Floats  # on all the principal axes
    column: pd.Series
    codes: Indices
    names: list[str]


class UnequalSpread(Series[_State]):
    """Stretch one group about the centre of all the objects, and see which tests take notice.

    The traits are ``group``, a position in the legend that starts at the smallest group, and ``stretch``.

    Parameters
    ----------
    d
        Dissimilarities of up to 200 objects. The tests use all the principal coordinates with positive
        eigenvalues, and the map shows the first two.
    groups
        A group per object.
    """

    _most_objects = 200
    group = traitlets.Int(0).tag(sync=True)
    stretch = traitlets.Float(1.0).tag(sync=True)

    def __init__(self, d: Any, groups: Any) -> None:
        self._groups = PerObject(groups)
        super().__init__(d)

    @traitlets.validate("group")
    def _check_group(self, proposal: Any) -> int:
        return within(proposal, 0, len(self._state.names) - 1)

    @traitlets.validate("stretch")
    def _check_stretch(self, proposal: Any) -> float:
        return within(proposal, 0.01, 100)

    def _plan(self, d: Dissimilarities) -> Plan[_State]:
        column, groups = grouping(self._groups, d.labels)
        coordinates = classical_mds(d, len(d) - 1).coordinates
        return Plan(
            f"One group among {len(d)} objects, stretched",
            _State(coordinates, column, np.array(groups["codes"]), groups["names"]),
            {"group": range(len(groups["names"])), "stretch": _STRETCHES},
            [menu("Group", "group", groups["names"]), scrubber("Stretch", "stretch", suffix=" ×")],
            start={"group": int(np.bincount(groups["codes"]).argmin()), "stretch": 1.0},
            backdrop={"map": map_options(d.labels, scaleBar=False) | {"groups": groups}},
        )

    def _frame(self, state: _State, group: int, stretch: float) -> Frame:
        coordinates = state.coordinates * np.where(state.codes == group, stretch, 1)[:, None]
        d = Dissimilarities.from_features(coordinates, "euclidean", labels=state.column.index)
        f, p = permanova(d, state.column).iloc[0][["F", "p"]]
        spread = dispersion_test(d, state.column, "centroid", adjust_bias=True)
        rows: list[Bar | str] = [
            ("PERMANOVA", round(p, 3), f"{p:.3f}"),
            ("dispersion", round(spread.p, 3), f"{spread.p:.3f}"),
        ]
        return {
            "points": compact(plane(coordinates), 4),
            "labelled": [],
            "outlines": outlines(plane(coordinates), state.codes, "ellipse"),
            "bars": {"title": "p-value of each test", "rows": rows, "span": (0, 1)},
            "caption": f"With the spread of “{state.names[group]}” multiplied by {short(stretch)}, PERMANOVA "
            f"{_finding(f, p)}, and the test of dispersion {_finding(spread.statistic, spread.p)}.",
        }


def _finding(f: float, p: float) -> str:
    return f"finds {'a' if p <= _LEVEL else 'no'} difference (F = {f:.2f}, p = {p:.3f})"
