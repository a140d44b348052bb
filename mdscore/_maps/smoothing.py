"""An outside variable as a smooth surface over a plane map: a penalised thin-plate spline."""

from dataclasses import dataclass

import numpy as np
import scipy  # its parts load on first use
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from .._base.arrays import Floats
from .._base.errors import InputError

_FEWEST, _MOST_KNOTS, _MOST_FITTED = 6, 30, 20_000
_OBJECTS_PER_KNOT = 2  # so that the surface cannot pass through every value
_PENALTIES = np.geomspace(1e-8, 1e4, 121)  # as multiples of the largest squared singular value
_OVERHANG = 0.06  # how far the surface is shown beyond the hull, in units of the map's half-width


@dataclass(frozen=True)
class SmoothSurface:
    """Call it with points for its heights there. `r2` is the share of the variable's variance that it explains."""

    centre: Floats
    unit: float
    knots: Floats
    coefficients: Floats
    sides: Floats  # of the hull of the data: a normal and an offset each
    r2: float

    def __call__(self, points: Floats) -> Floats:
        scaled = (points - self.centre) / self.unit
        return np.hstack([_plane(scaled), _bumps(scaled, self.knots)]) @ self.coefficients

    def covers(self, points: Floats) -> NDArray[np.bool_]:
        """Whether each point lies among the data. Elsewhere the surface is a guess."""
        scaled = (points - self.centre) / self.unit
        return (scaled @ self.sides[:, :2].T + self.sides[:, 2]).max(axis=1) <= _OVERHANG


def smooth_surface(points: Floats, values: Floats, name: str) -> SmoothSurface:
    """The smoothness is chosen by restricted maximum likelihood, so a straight trend comes out as a plane."""
    known = np.flatnonzero(~np.isnan(values))
    if len(known) < _FEWEST or np.isinf(values).any() or np.ptp(values[known]) == 0:
        raise InputError(f"{name} needs finite values for at least {_FEWEST} objects, and not all the same.")
    if len(known) > _MOST_FITTED:
        known = np.random.default_rng(0).choice(known, _MOST_FITTED, replace=False)
    centre, unit = points[known].mean(axis=0), np.ptp(points[known], axis=0).max() / 2 or 1.0
    points, values = (points[known] - centre) / unit, values[known]
    if np.linalg.matrix_rank(points, tol=1e-8) < 2:
        raise InputError(f"{name} needs a map that spreads along both axes, but these objects lie on one line.")

    # The plane is free, and the bumps are fitted to what it leaves, at a price for their bending.
    knots = _spread_out(points, min(_MOST_KNOTS, len(points) // _OBJECTS_PER_KNOT))
    plane, bumps, modes = _plane(points), _bumps(points, knots), _bending_modes(knots)
    both = np.column_stack([values, bumps @ modes])
    rest = both - plane @ np.linalg.lstsq(plane, both)[0]
    weights = modes @ _ridge(rest[:, 1:], rest[:, 0], len(points) - plane.shape[1])
    slopes = np.linalg.lstsq(plane, values - bumps @ weights)[0]

    r2 = 1 - np.var(values - plane @ slopes - bumps @ weights) / np.var(values)
    sides = scipy.spatial.ConvexHull(points).equations
    return SmoothSurface(centre, unit, knots, np.concatenate([slopes, weights]), sides, float(r2))


def _plane(points: Floats) -> Floats:
    return np.column_stack([np.ones(len(points)), points])


def _bumps(points: Floats, knots: Floats) -> Floats:
    squares = cdist(points, knots, "sqeuclidean")
    return scipy.special.xlogy(squares, squares)


def _spread_out(points: Floats, count: int) -> Floats:
    """Up to `count` distinct points, each the farthest from those before it."""
    chosen = [points[np.square(points).sum(axis=1).argmax()]]
    gaps = np.linalg.norm(points - chosen[0], axis=1)
    while len(chosen) < count and gaps.max() > 1e-3:
        chosen.append(points[gaps.argmax()])
        gaps = np.minimum(gaps, np.linalg.norm(points - chosen[-1], axis=1))
    return np.array(chosen)


def _bending_modes(knots: Floats) -> Floats:
    """Mixtures of the bumps whose bending energy is the sum of their squared weights."""
    admissible = scipy.linalg.null_space(_plane(knots).T)
    energies, mixtures = np.linalg.eigh(admissible.T @ _bumps(knots, knots) @ admissible)
    return admissible @ mixtures / np.sqrt(energies)


def _ridge(basis: Floats, values: Floats, degrees_of_freedom: int) -> Floats:
    """Ridge regression, with the penalty of greatest restricted likelihood."""
    if not (basis.size and values.any()):
        return np.zeros(basis.shape[1])
    left, singular, right = np.linalg.svd(basis, full_matrices=False)
    along, penalties = left.T @ values, _PENALTIES * singular[0] ** 2
    inflation = 1 + singular**2 / penalties[:, None]
    misses = np.square(values - left @ along).sum() + (along**2 / inflation).sum(axis=1)
    best = np.argmin(degrees_of_freedom * np.log(misses) + np.log(inflation).sum(axis=1))
    return right.T @ (singular * along / (singular**2 + penalties[best]))
