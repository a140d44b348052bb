"""Metric scaling, non-metric scaling and smallest space analysis: three recipes for one engine."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from scipy.spatial.distance import squareform

from .._base.arrays import Floats, frozen
from .._base.errors import check_choice, check_dimensions
from .._base.limits import METRIC, TRANSFORMED, Limit
from .._base.settings import Settings
from .._maps.misfit import PairFit
from .._stress.model import Model
from .._stress.problem import Problem, pose
from .._stress.transforms import Interval, Monotone, RankImages, TransformMaker
from .._tables.dissimilarities import as_dissimilarities
from ..spaces._euclidean import Euclidean
from .finishing import flat_map
from .iterative import IterativeEmbedding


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
        `Dissimilarities`, or anything that it accepts. Missing pairs are left out. If the known ones do not
        fix the map, a `DegenerateWarning` names the loose objects.
    n_components
        The number of axes. The map comes back centred, on its principal axes.
    weights
        A square table or a condensed vector of pair weights, or ``"sammon"`` for 1/d, under which
        Sammon's criterion is ``stress ** 2``.
    transform
        ``"ratio"`` fits d itself, so the map is in the table's units. ``"interval"`` fits a + b·d,
        which is never negative.
    power
        Fit dᵖ in place of d.
    init
        The first start: ``"classical"``, ``"random"``, or a map, DataFrame or array of your own, in any units.
        The fit ends no worse than a start of your own.
    n_init
        How many starts to try. All but the first are random disturbances of the best map so far, and points
        caught on the wrong side of the others are moved too. By default 6 to 80, until enough of them agree;
        beyond 300 objects they are tried on samples, and the best few on the whole table. The default is one
        for an `init` of your own and for majorization.
    max_iter
        The most steps of one descent. Reaching it gives a `ConvergenceWarning`.
    tol
        Stop when the squared stress falls by less than this share of itself. By default 1e-12 for 30 objects,
        1e-6 for 1,000 to 2,000 and 3e-5 from 10,000 on; with ``n_init=1``, no tighter than 1e-7.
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
    model = _flat_model(pose(table, weights, power), n_components, Interval if transform == "interval" else None)
    words = f"{transform} transform" + ("" if power == 1 else f" of d^{power}")
    return flat_map(IterativeEmbedding, table, model, settings, title="Metric scaling", words=words)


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
    gives a `DegenerateWarning`. An array or DataFrame may hold negative values, as cross-validated distances
    do, unless they are all one whole number, such as a −1 that marks a gap. The options not listed here are
    those of `metric_mds`.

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
    table = as_dissimilarities(d, TRANSFORMED, signed=True)
    model = _flat_model(pose(table, weights), n_components, partial(Monotone, ties=ties))
    words = f"monotone transform, {ties} ties"
    return flat_map(IterativeEmbedding, table, model, settings, title="Non-metric scaling", words=words)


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

    def _pair_fit(self, make_transform: TransformMaker | None = None) -> PairFit:
        return super()._pair_fit(make_transform or Monotone)  # its stress is Kruskal's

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
    table = as_dissimilarities(d, TRANSFORMED, signed=True)
    model = _flat_model(pose(table), n_components, RankImages)
    return flat_map(
        SmallestSpaceEmbedding, table, model, settings, title="Smallest space analysis", words="rank images"
    )


def _flat_model(problem: Problem, n_components: int, make_transform: TransformMaker | None) -> Model:
    check_dimensions(n_components, len(problem))
    return Model(problem, Euclidean(n_components), make_transform)


def metric_limit(transform: str, weights: Any) -> Limit:
    return METRIC if transform == "ratio" and weights is None else TRANSFORMED
