from typing import Any

import numpy as np

from mdscore import InputError, procrustes
from mdscore._internal import rows_by_label

from .._kit.drawing import compact, corners, map_options
from .._kit.motion import Movable, motion_controls, moved
from .._kit.series import Frame, Plan, presets
from .._kit.text import short, spaced
from .constants import torgerson


class TruePositions(Movable):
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
        self._positions, self._unit = positions, unit
        super().__init__(d)

    def _plan(self) -> Plan:
        truth = rows_by_label(self._positions, self.data.labels, "positions")
        if truth.shape[1] != 2 or len(truth) < 3:
            raise InputError(f"positions needs two columns and at least three rows; got shape {truth.shape}.")
        self._truth, self._points = truth - truth.mean(axis=0), torgerson(self.data, 2).coordinates
        best = procrustes(self._points, self._truth, scale=False)
        angle = round(float(np.degrees(np.arctan2(-best.rotation[1, 0], best.rotation[1, 1]))), 3)
        choices = {"As computed": (0, False), "Best fit": (angle, best.mirrored)}
        return Plan(
            f"A map of {len(truth)} objects against their true positions",
            {"angle": sorted({*range(-180, 181, 5), angle}), "mirrored": [False, True]},
            [
                presets("Map", {name: {"angle": a, "mirrored": m} for name, (a, m) in choices.items()}),
                *motion_controls(),
            ],
            start={"angle": 0},
            scene=map_options(self.data.labels, unit=self._unit, tall=True, anchors=corners(self._truth)),
        )

    def _frame(self, *values: Any) -> Frame:
        points = moved(self._points, *values)
        misses, unit = np.hypot(*(points - self._truth).T), spaced(self._unit)
        return {
            "points": compact(points, 4),
            "ghosts": compact(self._truth, 4),
            "caption": f"Hollow marks are the true positions. The mean miss is {short(misses.mean(), 3)}{unit}; "
            f"the worst is {self.data.labels[misses.argmax()]}, at {short(misses.max(), 3)}{unit}.",
        }
