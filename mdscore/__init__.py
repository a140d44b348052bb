"""Multidimensional scaling: from a table of dissimilarities to a map."""

from . import datasets
from ._centering import double_center
from ._classical import ClassicalEmbedding, classical_mds
from ._constants import additive_constant
from ._dissimilarities import Dissimilarities
from ._embedding import Embedding
from ._errors import ConvergenceWarning, DegenerateWarning, InputError, MDSWarning, TooLargeError
from ._power import PowerIterates, PowerResult, power_iteration
from ._procrustes import Procrustes, procrustes
from ._simplex import regular_simplex

__all__ = [
    "ClassicalEmbedding",
    "ConvergenceWarning",
    "DegenerateWarning",
    "Dissimilarities",
    "Embedding",
    "InputError",
    "MDSWarning",
    "PowerIterates",
    "PowerResult",
    "Procrustes",
    "TooLargeError",
    "additive_constant",
    "classical_mds",
    "datasets",
    "double_center",
    "power_iteration",
    "procrustes",
    "regular_simplex",
]
