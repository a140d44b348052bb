"""Live figures for multidimensional scaling. They work in Jupyter and, with no kernel, as plain HTML."""

from ._classical_scaling import ClassicalScaling
from ._comparison import Comparison
from ._descent import Descent
from ._double_centering import DoubleCentering
from ._drag_stress import DragStress
from ._explorer import Explorer
from ._false_neighbors import FalseNeighbors
from ._globe import Globe
from ._gower_columns import GowerColumns
from ._held_out_pairs import HeldOutPairs
from ._link_map import LinkMap
from ._local_minima import LocalMinima
from ._matched_surfaces import MatchedSurfaces
from ._noise_floor import NoiseFloor
from ._poincare_disc import PoincareDisc
from ._power_method import PowerMethod
from ._quiz import Quiz
from ._rigid_motion import RigidMotion
from ._shepard_diagram import ShepardDiagram
from ._simplex_drift import SimplexDrift
from ._stretch_distance import StretchDistance
from ._true_positions import TruePositions
from ._turned_axes import TurnedAxes

__all__ = [
    "ClassicalScaling",
    "Comparison",
    "Descent",
    "DoubleCentering",
    "DragStress",
    "Explorer",
    "FalseNeighbors",
    "Globe",
    "GowerColumns",
    "HeldOutPairs",
    "LinkMap",
    "LocalMinima",
    "MatchedSurfaces",
    "NoiseFloor",
    "PoincareDisc",
    "PowerMethod",
    "Quiz",
    "RigidMotion",
    "ShepardDiagram",
    "SimplexDrift",
    "StretchDistance",
    "TruePositions",
    "TurnedAxes",
]
