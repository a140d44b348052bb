"""The result of every method that minimises stress."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from scipy.spatial.distance import squareform

from .._base.arrays import Floats, frozen
from .._base.errors import InputError, quoted
from .._base.runs import OUT_OF_STEPS, STUCK, agrees
from .._base.summary import Summary, counted
from .._maps.embedding import Embedding
from .._maps.misfit import Misses, PairFit, listed_ratio_misses, weighted_ratio_misses
from .._stress.problem import Problem
from .._stress.transforms import Transform, TransformMaker
from ..spaces._euclidean import Euclidean
from ..spaces._placement import place


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class IterativeEmbedding(Embedding):
    """An `Embedding` found by descent, with the record of its search.

    Attributes
    ----------
    method
        The name of the method.
    model
        What was fitted, in words.
    history
        The stress at the start and after each step of the descent that won. A step that was taken back
        repeats the entry before it.
    iterates
        With ``keep_iterates=True``, the configuration at each entry of `history`; otherwise None.
    stopped
        Why that descent ended.
    start_stresses
        The stress at which each start ended, or was given up as too far behind.
    """

    method: str
    model: str
    history: Floats
    iterates: Floats | None
    stopped: str
    start_stresses: Floats
    _problem: Problem
    _make_transform: TransformMaker | None
    _search_note: str = ""
    _doubt: str = ""  # why other maps may fit just as well
    _agreement: ClassVar[float] = 1e-4

    @property
    def converged(self) -> bool:
        """Whether the descent met its tolerance."""
        return self.stopped not in (OUT_OF_STEPS, STUCK)

    @property
    def n_iter(self) -> int:
        """The number of steps that it took."""
        return len(self.history) - 1

    @property
    def n_starts(self) -> int:
        """How many starts were tried."""
        return len(self.start_stresses)

    @property
    def n_agreeing(self) -> int:
        """How many starts reached the best fit, to within 0.01 % of its stress."""
        return int(agrees(self.start_stresses, self.start_stresses.min(), self._agreement).sum())

    @cached_property
    def disparities(self) -> Floats:
        """The n × n values f(d) that lie nearest to the map's distances; NaN for a pair that took no part."""
        fit = self._pair_fit()
        return frozen(squareform(fit.disparities * fit.unit, checks=False))

    @cached_property
    def raw_stress(self) -> float:
        """Σw(d̂ − δ)² over the pairs, where d̂ is the disparities scaled to the table's own sum of squares.

        For the ratio transform, d̂ is the table itself.
        """
        fit, problem = self._pair_fit(), self._problem
        squares = replace(fit, distances=np.zeros(len(fit.distances))).squared_misses().sum()
        scaled = replace(
            fit,
            disparities=fit.disparities * np.sqrt(problem.total / squares),
            distances=fit.distances * (fit.unit / problem.unit),
        )
        return float(scaled.squared_misses().sum()) * problem.weight_unit * problem.unit * problem.unit

    def _moved(self, matrix: Floats, shift: Floats) -> Self:
        iterates = None if self.iterates is None else frozen(self.iterates @ matrix + shift)
        return replace(super()._moved(matrix, shift), iterates=iterates)

    def _place(self, rows: Floats, names: Sequence[Hashable]) -> Floats:
        table, anchors, unit = self.dissimilarities.values, self._as_fitted, self._problem.unit
        points = place(Euclidean(anchors.shape[1]), anchors / unit, *self._targets_and_weights(rows, names)) * unit
        for i, j in np.argwhere(rows == 0):  # a copy of a fitted object goes where that object is
            if np.allclose(rows[i], table[j], rtol=1e-9, atol=0, equal_nan=True):
                points[i] = anchors[j]
        return points

    def _targets_and_weights(self, rows: Floats, names: Sequence[Hashable]) -> tuple[Floats, Floats]:
        known = ~np.isnan(rows)
        loose = np.flatnonzero(known.sum(axis=1) <= self.n_components).tolist()
        if loose:
            raise InputError(
                f"{quoted(names[i] for i in loose)} cannot be placed: a map with {self.n_components} axes "
                f"needs at least {self.n_components + 1} dissimilarities for each new object."
            )
        targets = np.nan_to_num(self._as_targets(rows))
        weights = known / (np.fmax(targets, 1e-6 * self._problem.typical) if self._problem.sammon else 1.0)
        return targets, weights

    def _as_targets(self, rows: Floats) -> Floats:
        """New dissimilarities through the fitted transform, in the problem's units."""
        problem, targets = self._problem, self._problem.as_targets(rows)
        if self._make_transform is None:
            return targets
        fit = replace(self, coordinates=self._as_fitted, _move=None)._pair_fit()
        used = ~np.isnan(fit.disparities)
        levels, level_of = np.unique(problem.as_targets(self.dissimilarities.condensed()[used]), return_inverse=True)
        # The map was drawn towards disparities that are larger by this factor than the regression's.
        stretch = fit.unit / problem.unit / (1 - self.stress**2)
        heights = stretch * np.bincount(level_of, fit.disparities[used]) / np.bincount(level_of)
        if levels[0] > 0:
            levels, heights = np.append(0, levels), np.append(0, heights)
        return np.interp(targets, levels, heights) * np.fmax(1, targets / levels[-1])

    def _measure_misses(self) -> Misses:
        problem = self._problem
        if self._make_transform:
            return self._pair_fit().misses()
        if problem.uniform and problem.power == 1:
            return super()._measure_misses()
        if problem.is_sparse:
            listing = problem.listing()
            return listed_ratio_misses(listing.cells, listing.targets, listing.weights, self.coordinates)
        return weighted_ratio_misses(problem.rows, problem.bands(), self.coordinates)

    def _pair_fit(self, make_transform: TransformMaker | None = None) -> PairFit:
        (distances, unit), problem = self._scaled_distances(), self._problem
        targets = problem.as_targets(self.dissimilarities.condensed())
        weights = None if problem.weights is None else squareform(problem.weights, checks=False)
        used: Any = slice(None) if problem.uniform else ~np.isnan(targets) if weights is None else weights > 0
        make_transform = make_transform or self._make_transform or Transform
        transform = make_transform(targets[used], None if weights is None else weights[used])
        fitted, disparities = np.empty(len(transform.targets)), np.full(len(distances), np.nan)
        fitted[transform.order] = transform.disparities(distances[used][None, transform.order])[0]
        disparities[used] = fitted
        return PairFit(distances, disparities, weights, unit)

    def _summary(self) -> Summary:
        return Summary(self._title(self.method), {"fitted": self.model, **self._fit_facts(), **self._search_facts()})

    def _fit_facts(self) -> dict[str, str]:
        return {"stress-1": f"{self.stress:.4f}"}

    def _search_facts(self) -> dict[str, str]:
        starts = f"{self.n_agreeing} of {self.n_starts} reached this fit"
        if self._search_note:
            starts += f", {self._search_note}"
        elif self.n_agreeing == 1 and self.stress > 1e-5:
            starts += "; a larger n_init may find a better one"
        steps = "" if self.converged else f" after {counted(self.n_iter, 'step')}"
        return {
            "stopped": f"{'converged' if self.converged else 'not converged'}: {self.stopped}{steps}",
            "starts": starts,
        } | ({"caution": self._doubt} if self._doubt else {})
