"""Multidimensional scaling: from a table of dissimilarities to a map."""

from importlib import import_module
from types import ModuleType

from . import datasets, spaces
from ._analysis.cross_validation import cross_validate
from ._analysis.geometry import additive_constant, double_center
from ._analysis.scree import stress_by_dimension
from ._analysis.significance.anosim import anosim
from ._analysis.significance.dispersion import DispersionTest, dispersion_test
from ._analysis.significance.mantel import mantel
from ._analysis.significance.permanova import pairwise_permanova, permanova
from ._analysis.significance.protest import procrustes_test
from ._base.errors import ConvergenceWarning, DegenerateWarning, InputError, MDSWarning, TooLargeError
from ._base.permutations import PermutationTest
from ._maps.embedding import Embedding
from ._maps.map import Map
from ._maps.procrustes import Procrustes, procrustes
from ._methods.classical import ClassicalEmbedding, RedundancyEmbedding, classical_mds
from ._methods.flat import SmallestSpaceEmbedding, metric_mds, nonmetric_mds, smallest_space_analysis
from ._methods.generalized import GeneralizedEmbedding, generalized_mds
from ._methods.iterative import IterativeEmbedding
from ._methods.landmarks import LandmarkEmbedding, landmark_mds
from ._methods.surfaces import SurfaceMatch, match_surfaces
from ._reading.metadata import read_metadata
from ._reading.read import read_matrices, read_matrix
from ._spectral.power import PowerIterates, PowerResult, power_iteration
from ._spectral.simplex import regular_simplex
from ._tables.dissimilarities import Dissimilarities

__all__ = [
    "ClassicalEmbedding",
    "ConvergenceWarning",
    "DegenerateWarning",
    "DispersionTest",
    "Dissimilarities",
    "Embedding",
    "GeneralizedEmbedding",
    "InputError",
    "IterativeEmbedding",
    "LandmarkEmbedding",
    "MDSWarning",
    "Map",
    "PermutationTest",
    "PowerIterates",
    "PowerResult",
    "Procrustes",
    "RedundancyEmbedding",
    "SmallestSpaceEmbedding",
    "SurfaceMatch",
    "TooLargeError",
    "additive_constant",
    "anosim",
    "classical_mds",
    "cross_validate",
    "datasets",
    "dispersion_test",
    "double_center",
    "generalized_mds",
    "landmark_mds",
    "mantel",
    "match_surfaces",
    "metric_mds",
    "nonmetric_mds",
    "pairwise_permanova",
    "permanova",
    "power_iteration",
    "procrustes",
    "procrustes_test",
    "read_matrices",
    "read_matrix",
    "read_metadata",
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
