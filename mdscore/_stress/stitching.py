"""A start stitched from each object's local map, after Zhang and Zha's local tangent space alignment (2004).

Routes through a curved shape are longer than the straight distances, so its classical start is bent and often ends
folded. A small neighbourhood has no such error.
"""

import numpy as np
import scipy  # its parts load on first use

from .._base.arrays import Floats, Indices, evenly
from .._maps.neighbors import smallest
from .graphs import sparse_solver
from .pairs import Edges
from .problem import Problem
from .several import descend_several, metric_misfit
from .starts import classical_starts

_PATCH = 22  # objects in a neighbourhood
_REACH = 4  # how far to look for them, in lengths of a long pair
_LEAST_OVERLAP = 0.35
_PATCH_TOL, _PATCH_STEPS = 1e-3, 40
_INVERSE_ITERATIONS, _ROUNDS = 15, 4
_SPARE_AXES = 4  # a limb on a narrow neck can bend almost freely, and so has axes of its own


def stitched(problem: Problem, m: int) -> list[Floats]:
    """A few such starts, if the known pairs are those of neighbours."""
    if len(problem) <= _PATCH or not _joins_neighbours(problem):
        return []
    patches = _patches(problem)
    cells = patches[:, :, None], patches[:, None, :]
    known = (
        ~np.isnan(problem.table[cells]) if problem.weights is None else (problem.weights[cells] > 0) | np.equal(*cells)
    )
    local, stresses = _local_maps(
        np.where(known, problem.as_targets(problem.table[cells]) / problem.typical, np.inf), m
    )
    linear = np.linalg.qr(np.concatenate([np.ones((*patches.shape, 1)), local], axis=2)).Q
    bends = np.eye(patches.shape[1]) - linear @ linear.mT  # takes values on a patch to their part that is not linear
    # A neighbourhood that fits badly, or disagrees with the rest, has probably folded. It then counts for less.
    doubts, starts = np.square(stresses), []
    for _ in range(_ROUNDS):
        trust = 1 / (doubts + np.median(doubts) + 1e-12)
        axes = _shared_axes(patches, bends * (trust / trust.max())[:, None, None], m + _SPARE_AXES, problem.ranks)
        starts += [_stretched(problem, axes[:, :count], m) for count in (m, m + _SPARE_AXES)]
        placed = starts[-2][patches] - starts[-2][:, None]
        doubts = np.square(bends @ placed).sum(axis=(1, 2)) / (np.square(placed).sum(axis=(1, 2)) + 1e-300)
    return starts[2:]


def _joins_neighbours(problem: Problem) -> bool:
    """Whether two objects that both know a third often know each other. With random pairs they seldom do."""
    links = problem.graph.astype(bool).astype(float)
    some = links[evenly(problem.in_order, 100)]
    degrees = some.sum(axis=1)
    return bool((some @ links).multiply(some).sum() > _LEAST_OVERLAP * degrees @ (degrees - 1))


def _patches(problem: Problem) -> Indices:
    """A row for each object: itself and those nearest to it by way of known pairs, which are joined to each other."""
    patches, reach = np.empty((len(problem), _PATCH), np.intp), _REACH * np.quantile(problem.graph.data, 0.95)
    for band in problem.bands():
        routes = scipy.sparse.csgraph.dijkstra(problem.graph, indices=band, limit=reach)
        nearest = smallest(routes, _PATCH)
        # An object with too few in reach fills its row with itself.
        patches[band] = np.where(np.isinf(np.take_along_axis(routes, nearest, 1)), band[:, None], nearest)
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


def _shared_axes(patches: Indices, bends: Floats, m: int, ranks: Indices) -> Floats:
    """The m functions on the objects, besides the constant, that are most nearly linear in every local map."""
    n, size = patches.shape
    cells = np.repeat(patches, size, axis=1).ravel(), np.tile(patches, size).ravel()
    solve = sparse_solver(scipy.sparse.coo_array((bends.ravel(), cells), (n, n)) + 1e-11 * scipy.sparse.eye_array(n))
    axes = np.random.default_rng(0).standard_normal((n, m))[ranks]
    for _ in range(_INVERSE_ITERATIONS):
        axes = solve(axes - axes.mean(axis=0))
        axes = np.linalg.qr(axes - axes.mean(axis=0)).Q
    return axes


def _stretched(problem: Problem, axes: Floats, m: int) -> Floats:
    """The linear image of the axes in m dimensions that best fits the squared lengths of the known pairs."""
    graph = problem.graph.tocoo()
    gaps = axes[graph.row] - axes[graph.col]
    products = (gaps[:, :, None] * gaps[:, None, :]).reshape(len(gaps), -1)
    metric = np.linalg.lstsq(products, np.square(graph.data / problem.typical))[0].reshape(axes.shape[1], -1)
    values, vectors = np.linalg.eigh(metric)
    return axes @ (vectors * np.sqrt(np.maximum(values, 1e-4 * values.max())))[:, -m:] * problem.typical
