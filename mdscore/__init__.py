"""Multidimensional scaling: from a table of dissimilarities to a map."""

from importlib import import_module
from types import ModuleType

from . import datasets, spaces
from ._centering import double_center
from ._classical import ClassicalEmbedding, classical_mds
from ._constants import additive_constant
from ._dissimilarities import Dissimilarities
from ._embedding import Embedding
from ._errors import ConvergenceWarning, DegenerateWarning, InputError, MDSWarning, TooLargeError
from ._generalized import GeneralizedEmbedding, generalized_mds
from ._iterative import IterativeEmbedding
from ._landmarks import LandmarkEmbedding, landmark_mds
from ._matching import SurfaceMatch, match_surfaces
from ._power import PowerIterates, PowerResult, power_iteration
from ._procrustes import Procrustes, procrustes
from ._reading.read import read_matrix
from ._scree import stress_by_dimension
from ._simplex import regular_simplex
from ._stress_methods import SmallestSpaceEmbedding, metric_mds, nonmetric_mds, smallest_space_analysis

__all__ = [
    "ClassicalEmbedding",
    "ConvergenceWarning",
    "DegenerateWarning",
    "Dissimilarities",
    "Embedding",
    "GeneralizedEmbedding",
    "InputError",
    "IterativeEmbedding",
    "LandmarkEmbedding",
    "MDSWarning",
    "PowerIterates",
    "PowerResult",
    "Procrustes",
    "SmallestSpaceEmbedding",
    "SurfaceMatch",
    "TooLargeError",
    "additive_constant",
    "classical_mds",
    "datasets",
    "double_center",
    "generalized_mds",
    "landmark_mds",
    "match_surfaces",
    "metric_mds",
    "nonmetric_mds",
    "power_iteration",
    "procrustes",
    "read_matrix",
    "regular_simplex",
    "smallest_space_analysis",
    "spaces",
    "stress_by_dimension",
]


def __getattr__(name: str) -> ModuleType:
    # These bring in matplotlib and scikit-learn, so they load on first use.
    if name in ("plot", "estimators"):
        return import_module(f".{name}", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
