"""Turning and mirroring in the plane, for the widgets that let a reader do it by hand."""

from typing import Any

import numpy as np
import traitlets

from mdscore._internal import Floats

from .controls import buttons, scrubber, within
from .drawing import compact
from .scenes import Control, Point
from .series import Series
from .widget import State


class Movable(Series[State]):
    """A series with an angle in degrees and a mirror."""

    angle = traitlets.Float(0.0).tag(sync=True)
    mirrored = traitlets.Bool(False).tag(sync=True)

    @traitlets.validate("angle")
    def _check_angle(self, proposal: Any) -> float:
        return within(proposal, -180, 180)


def motion_controls() -> list[Control]:
    return [buttons("Mirror", "mirrored", {"off": False, "on": True}), scrubber("Turn", "angle", suffix="°")]


def moved(points: Floats, angle: float, mirrored: bool) -> Floats:
    """The points mirrored left to right if asked, then turned anticlockwise."""
    cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    return (points * [-1 if mirrored else 1, 1]) @ [[cos, sin], [-sin, cos]]


def swept_square(points: Floats) -> list[Point]:
    """Corners that hold the points at every angle."""
    reach = np.hypot(*points.T).max()
    return compact([[-reach, -reach], [reach, reach]])
