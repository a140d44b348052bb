from typing import Any

import numpy as np
import pandas as pd

from mdscore import Embedding, InputError
from mdscore._internal import fit_variables, frame_by_label

from .._kit.drawing import compact, map_options, plane
from .._kit.methods import fitted
from .._kit.motion import Movable, motion_controls, moved, swept_square
from .._kit.series import Frame, Plan
from .._kit.text import fixed


class TurnedAxes(Movable):
    """Turn a map and watch what its horizontal axis seems to mean, while the fitted arrows turn with it.

    The traits are ``angle``, in degrees, and ``mirrored``.

    Parameters
    ----------
    fit
        A fitted map of up to 500 objects, or dissimilarities to scale non-metrically. Its first two axes are used.
    variables
        A DataFrame matched by label. Each column of numbers gets an arrow.
    groups
        A group or a value per object, shown by colour and shape.
    """

    def __init__(self, fit: Any, variables: Any, groups: Any = None) -> None:
        self._variables, self._groups = pd.DataFrame(variables), groups
        super().__init__(fit)

    def _accept(self, data: Any) -> Embedding:
        return fitted(data, self._check_size)

    def _plan(self) -> Plan:
        points = plane(self.data.coordinates)
        self._points = (points - points.mean(axis=0)) / np.abs(points).max()
        columns = frame_by_label(self._variables, self.data.labels, "variables").select_dtypes("number")
        self._columns = columns.loc[:, columns.nunique() > 1].astype(float).reset_index(drop=True)
        if self._columns.empty:
            raise InputError("variables needs at least one column of numbers that are not all the same.")
        arrows = fit_variables(self._points, tuple(self._columns.index), self._columns, 1, 0)
        reach = np.hypot(*self._points.T).max()
        self._tips = arrows[["MDS1", "MDS2"]].to_numpy() * np.sqrt(arrows[["r2"]].to_numpy()) * reach
        self._horizontal = [compact([[-reach, 0], [reach, 0]])]
        return Plan(
            f"The axes of a map of {len(points)} objects, turned",
            {"angle": range(-180, 181, 10), "mirrored": [False, True]},
            motion_controls(),
            start={"angle": 0},
            scene=map_options(self.data.labels, self._groups, scaleBar=False, anchors=swept_square(self._points)),
        )

    def _frame(self, *values: Any) -> Frame:
        points, names = moved(self._points, *values), list(map(str, self._columns))
        with np.errstate(all="ignore"):  # a map on one line has no spread across it
            correlations = self._columns.corrwith(pd.Series(points[:, 0])).fillna(0).to_numpy()
        best, tips = int(np.abs(correlations).argmax()), compact(moved(self._tips, *values), 4)
        rows = [[name, round(r, 3), fixed(r, 2)] for name, r in zip(names, correlations, strict=True)]
        return {
            "points": compact(points, 4),
            "guides": self._horizontal,
            "arrows": [{"name": name, "to": tip} for name, tip in zip(names, tips, strict=True)],
            "bars": {"title": "Correlation with the horizontal axis", "rows": rows, "span": [-1, 1]},
            "caption": f"The horizontal axis looks most like {names[best]}, which "
            f"{'rises' if correlations[best] > 0 else 'falls'} to the right. The stress stays {self.data.stress:.4f}.",
        }
