"""The known pairs of a table with gaps, as a graph."""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy  # its parts load on first use

from .._base.arrays import Floats, Indices, evenly
from .problem import Problem

_WAYPOINTS = 40
_LONG_HOPS = 8  # random pairs join any two objects in fewer steps; pairs of neighbours do not


def is_long(problem: Problem) -> bool:
    """Whether the pairs are few and local, as between neighbours. Their sparse matrices then factorise cheaply."""
    if not problem.is_sparse:
        return False
    return (
        scipy.sparse.csgraph.dijkstra(problem.graph, indices=problem.in_order[0], unweighted=True).max() >= _LONG_HOPS
    )


def sparse_solver(matrix: Any) -> Callable[[Floats], Floats]:
    """Division by a sparse, positive definite matrix."""
    options = {"permc_spec": "MMD_AT_PLUS_A", "diag_pivot_thresh": 0, "options": {"SymmetricMode": True}}
    return scipy.sparse.linalg.splu(matrix.tocsc(), **options).solve


def routes_from(problem: Problem, sources: Indices) -> Floats:
    """The targets from these objects to all, with each pair that takes no part filled in by a short route."""
    targets, weights = problem.rows(sources)
    known = weights > 0
    known[np.arange(len(sources)), sources] = True
    if known.all():
        return targets
    routes = np.where(known, targets, np.inf)
    if not problem.is_sparse:  # a start needs no exact routes, and those through a few waypoints cost far less
        for k in evenly(np.argsort(problem.ranks[sources]), _WAYPOINTS):
            np.minimum(routes, routes[:, sources[k], None] + routes[k], out=routes)
    if np.isinf(routes).any():
        routes = scipy.sparse.csgraph.dijkstra(problem.graph, indices=sources)
    return np.where(known, targets, routes)


def completed(problem: Problem) -> Floats:
    """The whole square of targets, with no gaps."""
    if problem.known_share == 1 and not problem.offset:
        return problem.as_targets(problem.table)
    return routes_from(problem, np.arange(len(problem)))
