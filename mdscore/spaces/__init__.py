"""Spaces for `mdscore.generalized_mds`."""

from ._hyperbolic import Hyperbolic
from ._mesh import Mesh
from ._minkowski import Minkowski
from ._space import Space
from ._sphere import Sphere

__all__ = ["Hyperbolic", "Mesh", "Minkowski", "Space", "Sphere"]
