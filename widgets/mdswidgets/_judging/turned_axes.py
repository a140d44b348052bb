from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mdscore import Embedding, InputError
from mdscore._internal import Floats, frame_by_label

from .._kit.drawing import compact, map_options, plane
from .._kit.methods import fitted
from .._kit.motion import Movable, motion_controls, moved, swept_square
from .._kit.outside import PerObject
from .._kit.scenes import Bar, Frame
from .._kit.series import Plan
from .._kit.text import fixed
from .._kit.variables import FEWEST_FOR_ARROW, fitted_tips, measured


class _State(NamedTuple):
    points: Floats
    reach: float  # of the farthest point
    columns: pd.DataFrame
    tips: Floats  # of the columns' arrows
    stress: float


class TurnedAxes(Movable[_State]):
    """Turn a map and watch what its horizontal axis seems to mean, while the fitted arrows turn with it.

    The traits are ``angle``, in degrees, and ``mirrored``.

    Parameters
    ----------
    fit
        A fitted map of up to 500 objects, or dissimilarities to scale non-metrically. Its first two axes are used.
    variables
        A DataFrame matched by label. Each column of numbers or dates gets an arrow.
    groups
        A group or a value per object, shown by colour and shape.
    """

    def __init__(self, fit: Any, variables: Any, groups: Any = None) -> None:
        self._variables, self._groups = PerObject(variables), PerObject(groups)
        super().__init__(fit)

    def _accept(self, data: Any) -> Embedding:
        return fitted(data, self._check_size)

    def _plan(self, fit: Embedding) -> Plan[_State]:
        if len(fit.labels) < FEWEST_FOR_ARROW:
            raise InputError(f"TurnedAxes needs at least {FEWEST_FOR_ARROW} objects; the map has {len(fit.labels)}.")
        points = plane(fit.coordinates)
        points = (points - points.mean(axis=0)) / np.abs(points).max()
        columns = measured(pd.DataFrame(frame_by_label(self._variables.of(fit.labels), fit.labels, "variables")))
        if columns.empty:
            raise InputError("variables needs at least one column of numbers that are not all the same.")
        reach, tips = np.hypot(*points.T).max(), fitted_tips(points, columns)
        return Plan(
            f"The axes of a map of {len(points)} objects, turned",
            _State(points, reach, columns, tips, fit.stress),
            {"angle": range(-180, 181, 10), "mirrored": [False, True]},
            motion_controls(),
            start={"angle": 0},
            backdrop={"map": map_options(fit.labels, self._groups, scaleBar=False, anchors=swept_square(points))},
        )

    def _frame(self, state: _State, angle: float, mirrored: bool) -> Frame:
        points, tips = moved(state.points, angle, mirrored), compact(moved(state.tips, angle, mirrored), 4)
        with np.errstate(all="ignore"):  # a map on one line has no spread across it
            correlations = state.columns.corrwith(pd.Series(points[:, 0])).fillna(0).tolist()
        names, best = list(map(str, state.columns)), int(np.abs(correlations).argmax())
        rows: list[Bar | str] = [(name, round(r, 3), fixed(r, 2)) for name, r in zip(names, correlations, strict=True)]
        return {
            "points": compact(points, 4),
            "guides": [compact([[-state.reach, 0], [state.reach, 0]])],
            "arrows": [{"name": name, "to": tip} for name, tip in zip(names, tips, strict=True)],
            "bars": {"title": "Correlation with the horizontal axis", "rows": rows, "span": (-1, 1)},
            "caption": f"The horizontal axis looks most like {names[best]}, which "
            f"{'rises' if correlations[best] > 0 else 'falls'} to the right. The stress stays {state.stress:.4f}.",
        }
