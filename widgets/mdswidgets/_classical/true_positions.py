from typing import Any, NamedTuple

import numpy as np

from mdscore import Dissimilarities, InputError, procrustes
from mdscore._internal import Floats, rows_by_label

from .._kit.controls import presets
from .._kit.drawing import compact, corners, map_options
from .._kit.motion import Movable, motion_controls, moved
from .._kit.outside import Labels, PerObject
from .._kit.scenes import Frame
from .._kit.series import Plan
from .._kit.text import short, spaced
from .constants import torgerson


class _State(NamedTuple):
    labels: Labels
    points: Floats
    truth: Floats


class TruePositions(Movable[_State]):
    """Turn and mirror a classical map until it lies on the objects' true positions.

    The traits are ``angle``, in degrees, and ``mirrored``.

    Parameters
    ----------
    d
        Dissimilarities of up to 500 objects.
    positions
        Their true positions in a plane, in the units of `d`: a DataFrame matched by label, or an array.
    unit
        The unit to print, such as ``"km"``.
    """

    def __init__(self, d: Any, positions: Any, *, unit: str = "") -> None:
        self._positions, self._unit = PerObject(positions), unit
        super().__init__(d)

    def _plan(self, d: Dissimilarities) -> Plan[_State]:
        truth = rows_by_label(self._positions.of(d.labels), d.labels, "positions")
        if truth.shape[1] != 2 or len(truth) < 3:
            raise InputError(f"positions needs two columns and at least three rows; got shape {truth.shape}.")
        points, truth = torgerson(d, 2).coordinates, truth - truth.mean(axis=0)
        best = procrustes(points, truth, scale=False)
        up_x, up_y = best.rotation[1]  # where the vertical goes, which the mirror leaves alone
        angle = round(float(np.degrees(np.arctan2(-up_x, up_y))), 3)
        choices: dict[str, dict[str, Any]] = {
            "As computed": {"angle": 0, "mirrored": False},
            "Best fit": {"angle": angle, "mirrored": best.mirrored},
        }
        return Plan(
            f"A map of {len(truth)} objects against their true positions",
            _State(d.labels, points, truth),
            {"angle": sorted({*range(-180, 181, 5), angle}), "mirrored": [False, True]},
            [presets("Map", choices), *motion_controls()],
            start={"angle": 0},
            backdrop={"map": map_options(d.labels, unit=self._unit, tall=True, anchors=corners(truth))},
        )

    def _frame(self, state: _State, angle: float, mirrored: bool) -> Frame:
        points = moved(state.points, angle, mirrored)
        misses, unit = np.hypot(*(points - state.truth).T), spaced(self._unit)
        return {
            "points": compact(points, 4),
            "ghosts": compact(state.truth, 4),
            "caption": f"Hollow marks are the true positions. The mean miss is {short(misses.mean(), 3)}{unit}; "
            f"the worst is {state.labels[misses.argmax()]}, at {short(misses.max(), 3)}{unit}.",
        }
