"""Where descents begin."""

from typing import Any

import numpy as np
import scipy  # its parts load on first use

from .._base.arrays import Floats
from .._base.errors import InputError
from .._base.storage import Storage
from .._spectral.eigensolvers import choose_solver, leading_eigenpairs, principal_coordinates
from .._tables.matching import rows_by_label
from .problem import Problem

_PIVOTS = 40


def completed(problem: Problem) -> Storage:
    """The targets, with each pair that takes no part filled in by a shortest route through the others."""
    if problem.weights is None or np.count_nonzero(problem.weights) == len(problem) * (len(problem) - 1):
        return Storage(problem.targets, problem.targets.max())
    known = problem.weights > 0
    np.fill_diagonal(known, True)
    lengths = np.where(known, problem.targets, np.inf)
    routes = lengths.copy()
    if len(problem) > 10 * _PIVOTS:  # a start needs no exact routes, and these cost n³
        for pivot in np.argsort(problem.ranks)[np.linspace(0, len(problem) - 1, _PIVOTS, dtype=int)]:
            np.minimum(routes, routes[pivot, :, None] + routes[pivot], out=routes)
    if np.isinf(routes).any():
        routes = scipy.sparse.csgraph.shortest_path(
            scipy.sparse.csgraph.csgraph_from_dense(lengths, null_value=np.inf), directed=False
        )
    return Storage(np.where(known, lengths, routes), problem.targets.max())


def classical_start(problem: Problem, dimension: int, rng: np.random.Generator) -> Floats:
    """The classical map. An empty axis gets a little noise, since no descent can leave exactly zero."""
    table, count = completed(problem), min(dimension, len(problem) - 1)
    pairs = leading_eigenpairs(table, count, choose_solver("auto", table, count))
    start = np.zeros((len(table), dimension))
    start[:, :count] = principal_coordinates(pairs, count, problem.labels) * table.unit
    empty = ~start.any(axis=0)
    if empty.any():
        start[:, empty] = 1e-4 * random_start(problem, int(empty.sum()), rng)
    return start


def random_start(problem: Problem, dimension: int, rng: np.random.Generator) -> Floats:
    return rng.standard_normal((len(problem), dimension))[problem.ranks] * (problem.typical / np.sqrt(2 * dimension))


def given_start(init: Any, problem: Problem, columns: int) -> Floats:
    """The user's own start, checked, in the problem's units."""
    start = rows_by_label(init, problem.labels, "init")
    if start.shape[1] != columns:
        raise InputError(f"init has {start.shape[1]} columns, but the map needs {columns}.")
    if not np.ptp(start, axis=0).any():
        raise InputError("All points of init coincide, so there is no direction to move them in.")
    return start / problem.unit
