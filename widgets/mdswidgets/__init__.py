"""Live figures for multidimensional scaling. They work in Jupyter and, with no kernel, as plain HTML."""

from ._classical.classical_scaling import ClassicalScaling
from ._classical.double_centering import DoubleCentering
from ._classical.link_map import LinkMap
from ._classical.power_method import PowerMethod
from ._classical.rigid_motion import RigidMotion
from ._classical.simplex_drift import SimplexDrift
from ._classical.stretch_distance import StretchDistance
from ._classical.true_positions import TruePositions
from ._explorer.explorer import Explorer
from ._groups.shuffled_groups import ShuffledGroups
from ._groups.unequal_spread import UnequalSpread
from ._judging.comparison import Comparison
from ._judging.false_neighbors import FalseNeighbors
from ._judging.held_out_pairs import HeldOutPairs
from ._judging.noise_floor import NoiseFloor
from ._judging.turned_axes import TurnedAxes
from ._quiz import Quiz
from ._spaces.globe import Globe
from ._spaces.matched_surfaces import MatchedSurfaces
from ._spaces.poincare_disc import PoincareDisc
from ._stress.descent import Descent
from ._stress.drag_stress import DragStress
from ._stress.gower_columns import GowerColumns
from ._stress.local_minima import LocalMinima
from ._stress.shepard_diagram import ShepardDiagram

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
    "ShuffledGroups",
    "SimplexDrift",
    "StretchDistance",
    "TruePositions",
    "TurnedAxes",
    "UnequalSpread",
]
