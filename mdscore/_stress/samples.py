"""Samples of a table's objects whose stress stands for that of the whole."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from .._base.arrays import Floats, Indices, evenly
from .graphs import routes_from
from .problem import Problem

_CELLS = 30  # regions of the table, each of which gives a sample its fair share of objects
_FAR_OUT = 4.0  # an object with this many times the mean sum of squares has more say than an even sample would give it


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
    by_region = problem.in_order[np.argsort(routes.argmin(axis=0), kind="stable")]
    shares = problem.row_squares[by_region] / problem.row_squares.mean()
    claims = np.where(shares > _FAR_OUT, shares, 1.0)

    def sample(size: int) -> Sample:
        # Systematic sampling: walk along the regions, and take an object whenever the chances add up to one more.
        chances = np.minimum(1, claims * size / len(claims))
        taken = np.diff(np.floor(np.cumsum(chances) + 0.5), prepend=0) > 0
        return Sample(by_region[taken], chances.min() / chances[taken])

    return sample
