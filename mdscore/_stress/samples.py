"""Samples of a table's objects whose stress stands for that of the whole."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from .._base.arrays import Floats, Indices, evenly
from .graphs import routes_from
from .problem import Problem

_CELLS = 30  # regions of the table, each of which gives a sample its fair share of objects
_FAR_OUT = 2.5  # an object at this many times the usual distance from the rest counts for much in the stress


@dataclass(frozen=True)
class Sample:
    objects: Indices
    stands_for: Floats  # how many objects of the table each represents, beside the most

    def of(self, problem: Problem) -> Problem:
        part = problem.among(self.objects)
        if self.stands_for.min() == 1:
            return part
        weights = part.rows(np.arange(len(part)))[1] * np.outer(self.stands_for, self.stands_for)
        return replace(part, weights=weights)


def sampler(problem: Problem) -> Callable[[int], Sample]:
    """Draws samples of about a given size, with the table's own mix of clusters and with its far objects."""
    routes = routes_from(problem, evenly(problem.in_order, _CELLS))[:, problem.in_order]
    regions = np.argsort(routes.argmin(axis=0), kind="stable")
    by_region, reaches = problem.in_order[regions], np.median(routes, axis=0)[regions]
    reaches /= np.median(reaches) + 1e-9 * problem.typical

    def sample(size: int) -> Sample:
        far_out = reaches > max(_FAR_OUT, np.sort(reaches)[-min(size, len(reaches))])  # no more than fill a sample
        claims = np.where(far_out, np.square(reaches), 1.0)
        # Systematic sampling: walk along the regions, and take an object whenever the chances add up to one more.
        chances = np.minimum(1, claims * size / len(claims))
        taken = np.diff(np.floor(np.cumsum(chances) + 0.5), prepend=0) > 0
        return Sample(by_region[taken], chances.min() / chances[taken])

    return sample
