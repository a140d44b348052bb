from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist

from .._base.arrays import Floats
from .._base.errors import InputError
from ._curved import Curved, directions, extreme_eigenpairs, tangential


class Sphere(Curved):
    """The surface of a ball, with great-circle distances. Coordinates are 3-D points on it.

    Parameters
    ----------
    radius
        In the table's units. By default it is fitted, and the result's ``space.radius`` holds it. The fit stops
        at 300 times the largest dissimilarity, where the sphere is as good as flat.
    """

    dimension = 3
    _freedom = 2

    def __init__(self, radius: float | None = None) -> None:
        if radius is not None and not 0 < radius < np.inf:
            raise InputError(f"radius must be a positive number, or None to fit it; got {radius!r}.")
        self.size = radius

    @property
    def radius(self) -> float | None:
        return self.size

    def distances(self, a: Floats, b: Floats) -> Floats:
        a, b = directions(a)[0], directions(b)[0]
        return 2 * np.arctan2(cdist(a, b), cdist(a, -b))

    def gradients(self, a: Floats, b: Floats, distances: Floats, slopes: Floats) -> tuple[Floats, Floats]:
        (a, a_lengths), (b, b_lengths) = directions(a), directions(b)
        pulls = -slopes / np.maximum(np.sin(distances), 1e-9)
        return tangential(pulls @ b, a) / a_lengths, tangential(pulls.T @ a, b) / b_lengths

    def guesses(self, targets: Floats, size: float | None) -> Iterator[Floats]:
        # On a sphere cos(d/R) is the matrix of inner products, so it needs no centring.
        for radius in [size] if size else targets.max() / np.pi * np.array([1, 1.1, 1.4, 2, 4, 10]):
            values, vectors = extreme_eigenpairs(np.cos(targets / radius), 3, highest=True)
            yield directions(vectors * np.sqrt(values))[0]

    def to_coordinates(self, points: Floats) -> Floats:
        return directions(points)[0] * (self.size or 1.0)

    def from_coordinates(self, coordinates: Floats) -> Floats:
        return directions(coordinates / np.abs(coordinates).max())[0]

    def __repr__(self) -> str:
        return "Sphere()" if self.size is None else f"Sphere(radius={self.size:.6g})"
