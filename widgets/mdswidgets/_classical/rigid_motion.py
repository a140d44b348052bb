from typing import Any

import numpy as np
import pandas as pd

from mdscore import InputError
from mdscore._internal import checked_labels, rows_by_label

from .._kit.drawing import compact, map_options, matrix
from .._kit.motion import Movable, motion_controls, moved, swept_square
from .._kit.scenes import Frame
from .._kit.series import Plan
from .._kit.text import decimals_for, fixed, significant


class RigidMotion(Movable[pd.DataFrame]):
    """Turn and mirror points in the plane: X and W change, G does not.

    The traits are ``angle``, in degrees, and ``mirrored``.

    Parameters
    ----------
    points
        A DataFrame or an array of up to 12 rows and two columns. They are centred first.
    """

    _most_objects = 12

    def __init__(self, points: Any) -> None:
        super().__init__(points)

    def _accept(self, data: Any) -> pd.DataFrame:
        frame = pd.DataFrame(data)
        self._check_size(len(frame))
        if frame.shape[1] != 2 or len(frame) < 2:
            raise InputError(f"RigidMotion needs two columns and at least two rows; got shape {frame.shape}.")
        points = rows_by_label(frame.to_numpy(), checked_labels(frame.index, len(frame)), "The table of points")
        return pd.DataFrame(points - points.mean(axis=0), index=frame.index)

    def _plan(self, centred: pd.DataFrame) -> Plan[pd.DataFrame]:
        return Plan(
            "A configuration turned and mirrored",
            centred,
            {"angle": range(-180, 181, 10), "mirrored": [False, True]},
            motion_controls(),
            start={"angle": 0},
            backdrop={"map": map_options(tuple(centred.index), anchors=swept_square(centred.to_numpy()))},
        )

    def _frame(self, centred: pd.DataFrame, angle: float, mirrored: bool) -> Frame:
        points, names = moved(centred.to_numpy(), angle, mirrored), list(centred.index)
        scatter, reach = points.T @ points, significant(np.hypot(*points.T).max(), 5)
        first, second = np.linalg.eigvalsh(scatter)[::-1]
        decimals, axes = decimals_for(np.trace(scatter), digits=3), ["axis 1", "axis 2"]
        return {
            "points": compact(points),
            "edges": [(i, (i + 1) % len(points)) for i in range(len(points))],
            "guides": [[[-reach, 0], [reach, 0]], [[0, -reach], [0, reach]]],
            "matrices": [
                matrix("G = XXᵀ stays put", points @ points.T, names, names, decimals),
                matrix("X changes", points, names, axes, decimals),
                matrix("W = XᵀX changes", scatter, axes, axes, decimals),
            ],
            "caption": "However the points are turned or mirrored, G keeps its entries, and W keeps its "
            f"eigenvalues, {fixed(first, decimals)} and {fixed(second, decimals)}.",
        }
