"""A start stitched from each object's local map, after Zhang and Zha's local tangent space alignment (2004).

Routes through a curved shape are longer than the straight distances, so its classical start is bent and often ends
folded. A small neighbourhood has no such error.
"""

import numpy as np
import scipy  # its parts load on first use

from .._base.arrays import Floats, Indices
from .graphs import sparse_solver
from .pairs import Edges
from .problem import Problem
from .several import descend_several, metric_misfit
from .starts import classical_starts

_PATCH = 20  # the most objects in a neighbourhood
_LEAST_OVERLAP = 0.35  # of a neighbourhood's own pairs that must be known; random pairs leave it with far fewer
_PATCH_TOL, _PATCH_STEPS = 1e-3, 40
_INVERSE_ITERATIONS = 20


def stitched(problem: Problem, m: int) -> list[Floats]:
    """The start, if the known pairs are those of neighbours."""
    patches = _patches(problem)
    tables = problem.as_targets(problem.table[patches[:, :, None], patches[:, None, :]]) / problem.typical
    known = ~np.isnan(tables)
    if problem.weights is not None:
        known &= (problem.weights[patches[:, :, None], patches[:, None, :]] > 0) | (
            patches[:, :, None] == patches[:, None, :]
        )
    real = patches[:, 1:] != patches[:, :1]
    between_neighbours = real[:, :, None] & real[:, None, :] & ~np.eye(real.shape[1], dtype=bool)
    if (
        patches.shape[1] <= m + 2
        or len(problem) <= m + 2
        or known[:, 1:, 1:][between_neighbours].mean() < _LEAST_OVERLAP
    ):
        return []
    local, stresses = _local_maps(np.where(known, tables, np.inf), m)
    # A neighbourhood that fits badly has probably folded, and counts for less.
    trust = 1 / (np.square(stresses) + np.square(np.median(stresses)) + 1e-8)
    return [_stretched(problem, _shared_axes(patches, local, trust / trust.max(), problem.ranks))]


def _patches(problem: Problem) -> Indices:
    """A row for each object: itself, then its nearest known neighbours, and itself again if they are too few."""
    graph, n = problem.graph.tocoo(), len(problem)
    order = np.lexsort((problem.ranks[graph.col], graph.data, graph.row))
    rows, columns = graph.row[order], graph.col[order]
    places = 1 + np.arange(len(rows)) - (np.cumsum(problem.degrees) - problem.degrees)[rows]
    size = min(_PATCH, int(np.quantile(problem.degrees, 0.9)) + 1)
    patches, near = np.repeat(np.arange(n)[:, None], size, axis=1), places < size
    patches[rows[near], places[near]] = columns[near]
    return patches


def _local_maps(tables: Floats, m: int) -> tuple[Floats, Floats]:
    """The metric map of each small table, in which infinity is a gap, and its stress."""
    size, routes = tables.shape[1], tables.copy()
    for k in range(size):
        np.minimum(routes, routes[:, :, k, None] + routes[:, None, k], out=routes)
    first, second = np.triu_indices(size, 1)
    # Each is fitted at the same size, so that one step length suits them all.
    sizes = routes.mean(axis=(1, 2), keepdims=True) + 1e-300
    routes, weights = routes / sizes, np.isfinite(tables[:, first, second]).astype(float)
    misfit, totals = metric_misfit(routes[:, first, second], weights)
    starts = classical_starts(routes, m)
    return descend_several(Edges(size, first, second), misfit, totals + 1e-9, starts, size, _PATCH_TOL, _PATCH_STEPS)


def _shared_axes(patches: Indices, local: Floats, trust: Floats, ranks: Indices) -> Floats:
    """The m functions on the objects, besides the constant, that are most nearly linear in every local map."""
    (n, size, m), ones = local.shape, np.ones((*patches.shape, 1))
    linear = np.linalg.qr(np.concatenate([ones, local], axis=2)).Q
    residuals = (np.eye(size) - linear @ linear.mT) * trust[:, None, None]
    cells = np.repeat(patches, size, axis=1).ravel(), np.tile(patches, size).ravel()
    solve = sparse_solver(
        scipy.sparse.coo_array((residuals.ravel(), cells), (n, n)) + 1e-11 * scipy.sparse.eye_array(n)
    )
    axes = np.random.default_rng(0).standard_normal((n, m))[ranks]
    for _ in range(_INVERSE_ITERATIONS):
        axes = solve(axes - axes.mean(axis=0))
        axes = np.linalg.qr(axes - axes.mean(axis=0)).Q
    return axes


def _stretched(problem: Problem, axes: Floats) -> Floats:
    """The linear image of the axes whose squared distances lie closest to those of the known pairs."""
    graph, m = problem.graph.tocoo(), axes.shape[1]
    gaps = axes[graph.row] - axes[graph.col]
    products = (gaps[:, :, None] * gaps[:, None, :]).reshape(len(gaps), -1)
    metric = np.linalg.lstsq(products, np.square(graph.data / problem.typical))[0].reshape(m, m)
    values, vectors = np.linalg.eigh(metric)
    return axes @ (vectors * np.sqrt(np.maximum(values, 1e-4 * values.max()))) * problem.typical
