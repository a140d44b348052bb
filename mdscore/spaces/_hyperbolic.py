from collections.abc import Iterator

import numpy as np
import scipy  # its parts load on first use
from scipy.spatial.distance import cdist

from .._base.arrays import Floats
from .._base.errors import InputError, check_count
from ._curved import Curved, directions, extreme_eigenpairs, tangential

_FARTHEST = 100.0  # keeps a wild trial step from overflowing


class Hyperbolic(Curved):
    """Hyperbolic space. Coordinates are points of the unit Poincaré disc, or ball, centred on the objects.

    Parameters
    ----------
    curvature
        A negative number, in the table's units to the power −2. By default it is fitted, and the result's
        ``space.curvature`` holds it. The fit stops at −(20/max d)², beyond which the disc loses its digits.
    n_components
        The number of dimensions.
    """

    widest = 20.0
    finest_tol = 1e-4  # a tree keeps gaining a little for thousands of steps

    def __init__(self, curvature: float | None = None, n_components: int = 2) -> None:
        if curvature is not None and not -np.inf < curvature < 0:
            raise InputError(f"curvature must be a negative number, or None to fit it; got {curvature!r}.")
        check_count("n_components", n_components, 2)
        self.size, self.dimension = None if curvature is None else (-curvature) ** -0.5, n_components

    @property
    def curvature(self) -> float | None:
        return None if self.size is None else -1 / self.size / self.size

    # A point is held as its direction from the centre times its distance from it.
    def distances(self, a: Floats, b: Floats) -> Floats:
        (a, r), (b, s) = _polar(a), _polar(b)
        half = np.sinh((r - s.T) / 2) ** 2 + np.sinh(r) * np.sinh(s.T) * cdist(a, b, "sqeuclidean") / 4
        return 2 * np.arcsinh(np.sqrt(half))

    def gradients(self, a: Floats, b: Floats, distances: Floats, slopes: Floats) -> tuple[Floats, Floats]:
        (a, r), (b, s) = _polar(a), _polar(b)
        pulls = slopes / np.maximum(np.sinh(distances), 1e-9)
        apart, turned = pulls * np.sinh(r - s.T), pulls * cdist(a, b, "sqeuclidean") / 2
        outwards_a = apart.sum(axis=1, keepdims=True) + np.cosh(r) * (turned @ np.sinh(s))
        outwards_b = -apart.sum(axis=0)[:, None] + np.cosh(s) * (turned.T @ np.sinh(r))
        return (
            outwards_a * a - np.sinh(r) / r * tangential(pulls @ (np.sinh(s) * b), a),
            outwards_b * b - np.sinh(s) / s * tangential(pulls.T @ (np.sinh(r) * a), b),
        )

    def guesses(self, targets: Floats, size: float | None) -> Iterator[Floats]:
        # cosh(d/R) is a Lorentz inner product: one positive eigenvalue, and a negative one per dimension.
        for radius in [size] if size else targets.max() / np.array([0.5, 2, 4, 7, 10, 14]):
            products = np.cosh(targets / radius)
            values, across = extreme_eigenpairs(products, self.dimension, highest=False)
            top, upwards = extreme_eigenpairs(products, 1, highest=True)
            heights = np.maximum(np.abs(upwards) * np.sqrt(top), 1 + 1e-6)
            yield directions(across * np.sqrt(values))[0] * np.arccosh(heights)

    def centred(self, points: Floats) -> Floats:
        def spread(centre: Floats) -> float:
            return float(np.square(self.distances(centre[None], points)).mean())

        centre = self.to_coordinates(scipy.optimize.minimize(spread, np.zeros(self.dimension), tol=1e-9).x[None])[0]
        return self.from_coordinates(recentred(self.to_coordinates(points), centre))

    def to_coordinates(self, points: Floats) -> Floats:
        units, lengths = directions(points)
        return units * np.tanh(lengths / 2)

    def from_coordinates(self, coordinates: Floats) -> Floats:
        units, lengths = directions(coordinates)
        if lengths.max() >= 1:
            raise InputError("Points of hyperbolic space must lie inside the unit disc.")
        return units * 2 * np.arctanh(lengths)

    def __repr__(self) -> str:
        return "Hyperbolic()" if self.size is None else f"Hyperbolic(curvature={self.curvature:.4g})"


def recentred(disc: Floats, centre: Floats) -> Floats:
    """Points of the Poincaré ball after the isometry that brings `centre` to the middle."""
    gaps, room = disc - centre, 1 - centre @ centre
    squares = np.square(gaps).sum(axis=1, keepdims=True)
    return (room * gaps - squares * centre) / (squares + room * (1 - np.square(disc).sum(axis=1, keepdims=True)))


def _polar(points: Floats) -> tuple[Floats, Floats]:
    units, lengths = directions(points)
    return units, np.minimum(lengths, _FARTHEST)
