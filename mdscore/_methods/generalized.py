"""Generalized MDS: the least-stress map in a space that need not be flat."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
from scipy.linalg import orthogonal_procrustes
from scipy.spatial.distance import squareform

from .._base.arrays import Floats, frozen, safe_unit
from .._base.errors import InputError, MDSWarning, warn
from .._base.runs import Outcome
from .._base.settings import Settings
from .._maps.misfit import Misses
from .._maps.procrustes import aligning_rows
from .._maps.rotation import rotation_matrix
from .._stress.graphs import completed
from .._stress.model import Model
from .._stress.problem import pose
from .._stress.rigidity import undetermined
from .._stress.solve import solve
from .._stress.starts import given_coordinates
from .._stress.transforms import Resized
from .._tables.dissimilarities import as_dissimilarities
from ..spaces._space import Space
from ..spaces._task import Sizing
from .finishing import search_record, warn_if_unfinished
from .iterative import IterativeEmbedding

_TITLE = "Generalized scaling"
_OTHER_UNITS = 0.6  # a distortion that suggests a space in other units than the table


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

    space: Space
    _lengths: Floats  # the condensed distances

    @property
    def distortion(self) -> float:
        """√(Σw(d − δ)²/Σwd²). Unlike `stress`, it also counts a map's being too large or too small."""
        return float(self.history[-1])

    def aligned_to(self, target: Any, *, scale: bool = False, shared: bool = False) -> Self:
        if scale:
            raise InputError("A map in this space cannot be resized. Leave out scale=.")
        points, goal = aligning_rows(self, target, shared)
        goal = np.pad(goal, ((0, 0), (0, max(0, self.n_components - goal.shape[1]))))[:, : self.n_components]
        return self.rotated(orthogonal_procrustes(points / np.abs(points).max(), goal)[0])

    def rotated(self, rotation: Any = "varimax") -> Self:
        if not self.space._turns:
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
        return self.space._place(self._as_fitted, *self._targets_and_weights(rows, names), self._problem.unit)

    def _title(self, method: str) -> str:
        return f"{method} of {len(self.coordinates):,} objects into {self.space}"

    def _fit_facts(self) -> dict[str, str]:
        return {**super()._fit_facts(), "distortion": f"{self.distortion:.4f}"}


def generalized_mds(
    d: Any,
    space: Space,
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
    if not isinstance(space, Space):
        raise InputError(f"space must be an instance such as mdscore.spaces.Sphere(); got {space!r}.")
    table = as_dissimilarities(d, space._limit)
    model = Model(pose(table, weights), space)
    placed = space._embed(_Task(model, settings))
    run = placed.outcome.best
    warn_if_unfinished(run, _TITLE, settings)
    if run.stress > _OTHER_UNITS:
        warn(
            f"The map in {placed.space} misses the table by {run.stress:.0%}. Check that both are in the same units.",
            MDSWarning,
        )
    doubt = undetermined(model.problem, space._freedom)
    return GeneralizedEmbedding(
        coordinates=placed.coordinates,
        iterates=None,
        space=placed.space,
        _lengths=frozen(squareform(placed.distances, checks=False)),
        **search_record(table, model, placed.outcome, _TITLE, "ratio transform", doubt),
    )


class _Task:
    """The problem and the engine, as a space may use them. See `spaces._task.Task`."""

    def __init__(self, model: Model, settings: Settings) -> None:
        self._model, self._problem, self.settings = model, model.problem, settings
        self.unit, self.labels, self.in_order = model.problem.unit, model.problem.labels, model.problem.in_order

    @cached_property
    def targets(self) -> Floats:
        return completed(self._problem)

    @cached_property
    def weights(self) -> Floats:
        return self._problem.rows(np.arange(len(self._problem)))[1]

    def given_coordinates(self, columns: int) -> Floats | None:
        init = self.settings.init
        return None if isinstance(init, str) else given_coordinates(init, self._problem, columns)

    def search(self, sizing: Sizing | None = None, guesses: Callable[[], Iterable[Floats]] | None = None) -> Outcome:
        if sizing is None:
            return solve(self._model, self.settings, _TITLE, guesses=guesses)
        model = replace(self._model, make_transform=partial(Resized, sizing=sizing))
        return solve(model, self.settings, _TITLE, shrink=sizing.typical, guesses=guesses)
