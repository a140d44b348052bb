"""Generalized MDS: the least-stress map in a space that need not be flat."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from scipy.linalg import orthogonal_procrustes
from scipy.spatial.distance import squareform

from .._base.arrays import Floats, frozen, random_generator, safe_unit
from .._base.blas import one_blas_thread
from .._base.errors import InputError, MDSWarning, check_count, warn
from .._base.limits import GENERALIZED, ON_MESH
from .._maps.misfit import Misses
from .._maps.rotation import rotation_matrix
from .._spectral.orientation import canonical_axes
from .._stress.loss import Loss
from .._stress.placement import place
from .._stress.problem import Problem, pose
from .._stress.search import Outcome, search, warn_if_unfinished
from .._stress.settings import Settings
from .._stress.starts import classical_start, completed, given_start, random_start
from .._stress.transforms import Resized, Transform
from .._tables.dissimilarities import as_dissimilarities
from .._tables.matching import rows_by_label
from ..spaces._curved import Curved
from ..spaces._mesh import Mesh
from ..spaces._space import Space
from .flat import describe_pairs
from .iterative import IterativeEmbedding, record_of

_TITLE = "Generalized scaling"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class GeneralizedEmbedding(IterativeEmbedding):
    """The result of `generalized_mds`. Its distances are those of its space.

    A map on a sphere or in hyperbolic space can be turned about the centre, with `rotated` or `aligned_to`.
    In other spaces a turn would change the distances, so it is refused.

    Attributes
    ----------
    space
        The space, with its radius or curvature filled in if that was fitted.
    """

    space: Space | Mesh
    _lengths: Floats  # the condensed distances

    @property
    def distortion(self) -> float:
        """√(Σw(d − δ)²/Σwd²). Unlike `stress`, it also counts a map's being too large or too small."""
        return float(self.history[-1])

    def aligned_to(self, target: Any, *, scale: bool = False) -> Self:
        if scale:
            raise InputError("A map in this space cannot be resized. Leave out scale=.")
        goal = rows_by_label(target, self.labels, "The target")
        goal = np.pad(goal, ((0, 0), (0, max(0, self.n_components - goal.shape[1]))))[:, : self.n_components]
        return self.rotated(orthogonal_procrustes(self.coordinates / np.abs(self.coordinates).max(), goal)[0])

    def rotated(self, rotation: Any = "varimax") -> Self:
        if not isinstance(self.space, Curved):
            raise InputError(f"Turning a map in {self.space} would change its distances. Use mdscore.procrustes.")
        return self._moved(rotation_matrix(rotation, self.coordinates), np.zeros(self.n_components))

    def _scaled_distances(self) -> tuple[Floats, float]:
        unit = safe_unit(self._lengths.max())
        return self._lengths / unit, unit

    def _measure_misses(self) -> Misses:
        return self._pair_fit().misses()

    def _drawn_rows(self, rows: slice) -> Floats:
        return self.distances[rows]

    def _place(self, rows: Floats, names: Sequence[Hashable]) -> Floats:
        space, (targets, weights) = self.space, self._targets_and_weights(rows, names)
        if isinstance(space, Mesh):
            from ..spaces._surfaces.solver import place_on

            return place_on(space._geodesics, self._as_fitted, targets * self._problem.unit, weights)
        if not isinstance(space, Curved):
            unit = self._problem.unit
            return place(space, self._as_fitted / unit, targets, weights) * unit
        targets = targets * (self._problem.unit / (space.size or 1.0))
        return space.to_coordinates(place(space, space.from_coordinates(self._as_fitted), targets, weights))

    def _title(self, method: str) -> str:
        return f"{method} of {len(self.coordinates):,} objects into {self.space}"

    def _fit_facts(self) -> dict[str, str]:
        return {**super()._fit_facts(), "distortion": f"{self.distortion:.4f}"}


def generalized_mds(
    d: Any,
    space: Space | Mesh,
    weights: Any = None,
    *,
    init: Any = "classical",
    n_init: int | None = None,
    max_iter: int = 2000,
    tol: float | None = None,
    rng: Any = 0,
    progress: bool | None = None,
) -> GeneralizedEmbedding:
    """The map in `space` whose distances δ minimise Σw(d − δ)².

    The options are those of `metric_mds`. On a mesh the starts are not random: `n_init` is how many
    coarse placements are refined, by default 15 to 60 until three agree, and `tol` is 0.001 by default.

    Parameters
    ----------
    space
        A `~mdscore.spaces.Sphere`, `~mdscore.spaces.Hyperbolic`, `~mdscore.spaces.Minkowski` or
        `~mdscore.spaces.Mesh`, or a `~mdscore.spaces.Space` of your own.

    Examples
    --------
    >>> d = mdscore.Dissimilarities.from_features(mdscore.datasets.world_cities(), "great_circle")
    >>> mdscore.generalized_mds(d, mdscore.spaces.Sphere()).space
    Sphere(radius=6371.01)

    References
    ----------
    Bronstein, Bronstein and Kimmel (2006).
    """
    settings = Settings(init, n_init, max_iter, tol, rng, progress)
    if not isinstance(space, Space | Mesh):
        raise InputError(f"space must be an instance such as mdscore.spaces.Sphere(); got {space!r}.")
    table = as_dissimilarities(d, ON_MESH if isinstance(space, Mesh) else GENERALIZED)
    problem = pose(table, weights)
    if isinstance(space, Mesh):
        outcome, coordinates, lengths = _on_mesh(problem, space, settings)
    elif isinstance(space, Curved):
        space, outcome, coordinates, lengths = _in_curved(problem, space, settings)
    else:
        outcome, coordinates, lengths = _in_flat(problem, space, settings)
    if outcome.best.stress > 0.6:
        warn(
            f"The map in {space} misses the table by {outcome.best.stress:.0%}. Check that both are in the same units.",
            MDSWarning,
        )
    return GeneralizedEmbedding(
        coordinates=coordinates,
        labels=table.labels,
        dissimilarities=table,
        method=_TITLE,
        model=f"ratio transform{describe_pairs(table, weights)}",
        iterates=None,
        space=space,
        _lengths=frozen(squareform(lengths, checks=False)),
        _problem=problem,
        _make_transform=Transform,
        **record_of(outcome),
    )


def _in_flat(problem: Problem, space: Space, settings: Settings) -> tuple[Outcome, Floats, Floats]:
    check_count("The space's dimension", getattr(space, "dimension", None))
    if problem.unit != 1 and not space.scales_freely:
        raise InputError("The dissimilarities are too large or too small for this space. Rescale them.")
    rng = random_generator(settings.rng)
    fresh = partial(random_start, problem, space.dimension, rng)
    if isinstance(settings.init, str):
        first = classical_start(problem, space.dimension, rng) if settings.init == "classical" else fresh()
    else:
        first = given_start(settings.init, problem, space.dimension)
    if space.distances(first[:1], first).shape != (1, len(first)):
        raise InputError("distances(a, b) must return a row for each point of a and a column for each point of b.")
    outcome = search(Loss(problem, space, None), first, fresh, settings, rng, _TITLE)
    points = outcome.best.points
    return outcome, points * problem.unit, space.distances(points, points) * problem.unit


def _in_curved(problem: Problem, space: Curved, settings: Settings) -> tuple[Curved, Outcome, Floats, Floats]:
    size, largest = space.size and space.size / problem.unit, problem.targets.max()
    if size and largest / size > 1.5 * space.widest:
        raise InputError(
            f"The table spans {largest / size:.0f} radii of {space}, too many to hold. Let the curvature be fitted."
        )
    rng = random_generator(settings.rng)
    loss = Loss(problem, space, partial(Resized, size=size, least=largest / space.widest))

    def fresh() -> Floats:
        return random_start(problem, space.dimension, rng) / (size or largest / 6)

    if not isinstance(settings.init, str):
        first = space.from_coordinates(given_start(settings.init, problem, space.dimension) * problem.unit)
    elif settings.init == "classical":
        first = min(space.guesses(completed(problem).values, size), key=lambda guess: loss(guess)[0])
    else:
        first = fresh()
    outcome = search(loss, first, fresh, settings, rng, _TITLE)
    points = space.centred(outcome.best.points)
    assert isinstance(loss.transform, Resized)
    size = loss.transform.best_size(loss.measure(points)) * problem.unit
    space = space.with_size(size)
    # Turn about the centre, which is an isometry, onto the principal axes.
    coordinates = space.to_coordinates(points)
    left, spreads, _ = np.linalg.svd(coordinates / np.abs(coordinates).max(), full_matrices=False)
    axes = np.zeros(coordinates.shape)
    axes[:, : len(spreads)] = canonical_axes(spreads, left, problem.labels) * spreads
    turn = orthogonal_procrustes(coordinates / np.abs(coordinates).max(), axes)[0]
    return space, outcome, coordinates @ turn, size * space.distances(points, points)


def _on_mesh(problem: Problem, mesh: Mesh, settings: Settings) -> tuple[Outcome, Floats, Floats]:
    from ..spaces._surfaces.solver import embed

    geodesics, given = mesh._geodesics, not isinstance(settings.init, str)
    start = geodesics.nearest(given_start(settings.init, problem, 3) * problem.unit) if given else None
    with one_blas_thread():
        spots, run, stresses = embed(problem, completed(problem).values * problem.unit, geodesics, start, settings)
    warn_if_unfinished(run, _TITLE, settings)
    return Outcome(run, stresses), run.points, geodesics.among(spots)[0]
