"""Metric scaling, non-metric scaling and smallest space analysis: three recipes for one engine."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, TypeVar

import numpy as np
from scipy.spatial.distance import cdist, squareform

from .._base.arrays import Floats, frozen, random_generator
from .._base.errors import DegenerateWarning, check_choice, check_dimensions, warn
from .._base.limits import METRIC, TRANSFORMED, Limit
from .._base.parallel import upper_tiles
from .._spectral.orientation import principal_axes
from .._stress.descent import OUT_OF_STEPS
from .._stress.loss import Loss
from .._stress.problem import Problem, pose
from .._stress.search import search
from .._stress.settings import Settings
from .._stress.starts import classical_start, given_start, random_start
from .._stress.transforms import Interval, Monotone, RankImages, Transform, TransformMaker
from .._tables.dissimilarities import Dissimilarities, as_dissimilarities
from ..spaces._euclidean import Euclidean
from .collapse import warn_if_collapsed
from .iterative import IterativeEmbedding, carried_along, record_of

Result = TypeVar("Result", bound=IterativeEmbedding)


def metric_mds(
    d: Any,
    n_components: int = 2,
    weights: Any = None,
    transform: str = "ratio",
    power: float = 1,
    *,
    init: Any = "classical",
    n_init: int | None = None,
    max_iter: int = 2000,
    tol: float | None = None,
    rng: Any = 0,
    progress: bool | None = None,
    algorithm: str = "lbfgs",
    keep_iterates: bool = False,
) -> IterativeEmbedding:
    """The map whose distances δ minimise the raw stress Σw(d − δ)².

    Parameters
    ----------
    d
        `Dissimilarities`, or anything that it accepts. Missing pairs are left out.
    n_components
        The number of axes. The map comes back centred, on its principal axes.
    weights
        A square table or a condensed vector of pair weights, or ``"sammon"`` for 1/d, under which
        Sammon's criterion is ``stress ** 2``.
    transform
        ``"ratio"`` fits d itself, so the map is in the table's units. ``"interval"`` fits a + b·d.
    power
        Fit dᵖ in place of d.
    init
        The first start: ``"classical"``, ``"random"``, or a map, DataFrame or array of your own.
    n_init
        How many starts to try; all but the first are random. With several, points caught on the wrong
        side of the others are also moved. By default up to 60, fewer as n grows, and one from 600
        objects on; one also for an `init` of your own and for majorization.
    max_iter
        The most steps of one descent. Reaching it gives a `ConvergenceWarning`.
    tol
        Stop when the squared stress falls by less than this share of itself. By default 1e-6 from
        1,000 objects on, and tighter for smaller tables; with ``n_init=1``, no tighter than 1e-7.
    rng
        A seed or generator. The default gives the same map on every run.
    progress
        Show a progress bar: always, never or, by default, once a large run has taken two seconds.
    algorithm
        ``"lbfgs"``, or ``"majorization"`` for plain SMACOF, which is slower and easier to explain.
    keep_iterates
        Record the configuration after every step.

    Examples
    --------
    >>> round(mdscore.metric_mds(mdscore.datasets.eurodist()).stress, 6)
    0.072161

    References
    ----------
    De Leeuw (1977); Sammon (1969).
    """
    check_choice("transform", transform, ["ratio", "interval"])
    settings = Settings(init, n_init, max_iter, tol, rng, progress, algorithm, keep_iterates)
    table = as_dissimilarities(d, metric_limit(transform, weights))
    model = f"{transform} transform" + ("" if power == 1 else f" of d^{power}") + describe_pairs(table, weights)
    make_transform = Transform if transform == "ratio" else Interval
    problem = pose(table, weights, power)
    return _fit(IterativeEmbedding, "Metric scaling", model, table, problem, n_components, make_transform, settings)


def nonmetric_mds(
    d: Any,
    n_components: int = 2,
    weights: Any = None,
    ties: str = "primary",
    *,
    init: Any = "classical",
    n_init: int | None = None,
    max_iter: int = 2000,
    tol: float | None = None,
    rng: Any = 0,
    progress: bool | None = None,
    algorithm: str = "lbfgs",
    keep_iterates: bool = False,
) -> IterativeEmbedding:
    """Kruskal's non-metric scaling (NMDS): the map whose distances best follow the order of the dissimilarities.

    The map's size is arbitrary, and is set to about that of the table. A fit that has collapsed
    gives a `DegenerateWarning`. The options not listed here are those of `metric_mds`.

    Parameters
    ----------
    ties
        ``"primary"``: equal dissimilarities may get unequal distances at no cost.
        ``"secondary"``: they should get equal distances.

    Examples
    --------
    >>> round(mdscore.nonmetric_mds(mdscore.datasets.eurodist()).stress, 6)
    0.058007

    References
    ----------
    Kruskal (1964).
    """
    check_choice("ties", ties, ["primary", "secondary"])
    settings = Settings(init, n_init, max_iter, tol, rng, progress, algorithm, keep_iterates)
    table = as_dissimilarities(d, TRANSFORMED)
    model = f"monotone transform, {ties} ties{describe_pairs(table, weights)}"
    problem, make_transform = pose(table, weights), partial(Monotone, ties=ties)
    return _fit(IterativeEmbedding, "Non-metric scaling", model, table, problem, n_components, make_transform, settings)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SmallestSpaceEmbedding(IterativeEmbedding):
    """The result of `smallest_space_analysis`. Its ``history`` and ``start_stresses`` hold alienations.

    Its loss is jagged at a fine scale, so starts count as agreeing to within 1 %.
    """

    _agreement = 1e-2

    @cached_property
    def rank_images(self) -> Floats:
        """The map's own distances, rearranged into the order of the dissimilarities, as an n × n array."""
        fit = self._pair_fit(RankImages)
        return frozen(squareform(fit.disparities * fit.unit, checks=False))

    @cached_property
    def alienation(self) -> float:
        """Guttman's coefficient √(1 − μ²), where μ is the cosine between distances and rank images."""
        one_less_cosine = self._pair_fit(RankImages).misses().stress() ** 2 / 2
        return float(np.sqrt(one_less_cosine * (2 - one_less_cosine)))

    def _fit_facts(self) -> dict[str, str]:
        return {"alienation": f"{self.alienation:.4f}", **super()._fit_facts()}


def smallest_space_analysis(
    d: Any,
    n_components: int = 2,
    *,
    init: Any = "classical",
    n_init: int | None = None,
    max_iter: int = 2000,
    tol: float | None = None,
    rng: Any = 0,
    progress: bool | None = None,
) -> SmallestSpaceEmbedding:
    """Guttman's smallest space analysis: the map with the least coefficient of alienation.

    Ties are primary and missing pairs are left out. The options are those of `metric_mds`.

    Examples
    --------
    >>> round(mdscore.smallest_space_analysis(mdscore.datasets.eurodist()).alienation, 3)
    0.067

    References
    ----------
    Guttman (1968).
    """
    settings = Settings(init, n_init, max_iter, tol, rng, progress)
    table = as_dissimilarities(d, TRANSFORMED)
    title, model = "Smallest space analysis", f"rank images{describe_pairs(table, None)}"
    return _fit(SmallestSpaceEmbedding, title, model, table, pose(table, None), n_components, RankImages, settings)


def metric_limit(transform: str, weights: Any) -> Limit:
    return METRIC if transform == "ratio" and weights is None else TRANSFORMED


def describe_pairs(table: Dissimilarities, weights: Any) -> str:
    words = "" if weights is None else ", Sammon's weights" if isinstance(weights, str) else ", pair weights"
    return words + (
        f", missing pairs left out ({np.isnan(table.values).sum() // 2:,})" if table.storage.incomplete else ""
    )


def _fit(
    result: type[Result],
    title: str,
    model: str,
    table: Dissimilarities,
    problem: Problem,
    m: int,
    make_transform: TransformMaker,
    settings: Settings,
) -> Result:
    check_dimensions(m, len(table))
    rng = random_generator(settings.rng)
    fresh_start = partial(random_start, problem, m, rng)
    if not isinstance(settings.init, str):
        first_start = given_start(settings.init, problem, m)
        first_start /= np.abs(first_start).max() / problem.typical
    else:
        first_start = classical_start(problem, m, rng) if settings.init == "classical" else fresh_start()
    loss = Loss(problem, Euclidean(m), None if make_transform is Transform else make_transform)
    outcome = search(loss, first_start - first_start.mean(axis=0), fresh_start, settings, rng, title)
    run = outcome.best
    if np.ptp(problem.row_squares) <= 1e-12 * problem.total and np.nanmin(table.condensed()) == table.storage.largest:
        if m < len(table) - 1:
            warn("All dissimilarities are equal, so the map and its axes are arbitrary.", DegenerateWarning)
    elif isinstance(loss.transform, Monotone):
        warn_if_collapsed(problem, run.points, run.stress)
    coordinates = principal_axes(run.points, table.labels) * problem.unit
    if run.stopped != OUT_OF_STEPS:
        _clear_surplus_axes(coordinates)
    return result(
        coordinates=coordinates,
        labels=table.labels,
        dissimilarities=table,
        method=title,
        model=model,
        iterates=carried_along(np.array(run.iterates) if run.iterates else None, run.points, coordinates),
        _problem=problem,
        _ordinal=isinstance(loss.transform, Monotone),
        _make_transform=Monotone if make_transform is RankImages else make_transform,
        **record_of(outcome),
    )


def _clear_surplus_axes(coordinates: Floats) -> None:
    """Stress falls only as the fourth power of an axis that is not needed, so a descent leaves a trace of it."""
    reach = np.abs(coordinates).max(axis=0)
    filled = int((reach > 1e-3 * reach[0]).sum())
    if filled == len(reach):
        return
    # A thin map may be real, as with two very distant groups; then the closest pairs depend on the axis.
    points = coordinates / reach[0]
    flat = points[:, :filled]
    tiles = upper_tiles(len(points))
    if all(np.allclose(cdist(flat[i], flat[j]), cdist(points[i], points[j]), 1e-4, 1e-12) for i, j in tiles):
        coordinates[:, filled:] = 0
        warn(
            f"The table needs no more axes, so the map is zero beyond axis {filled}. Ask for n_components={filled}.",
            DegenerateWarning,
        )
