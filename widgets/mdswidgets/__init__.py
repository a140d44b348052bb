"""Live figures for multidimensional scaling. They work in Jupyter and, with no kernel, as plain HTML."""

from ._classical_scaling import ClassicalScaling
from ._double_centering import DoubleCentering
from ._link_map import LinkMap
from ._power_method import PowerMethod
from ._quiz import Quiz
from ._rigid_motion import RigidMotion
from ._simplex_drift import SimplexDrift
from ._stretch_distance import StretchDistance
from ._true_positions import TruePositions

__all__ = [
    "ClassicalScaling",
    "DoubleCentering",
    "LinkMap",
    "PowerMethod",
    "Quiz",
    "RigidMotion",
    "SimplexDrift",
    "StretchDistance",
    "TruePositions",
]
