"""The best place for one object at a time, among points that stay where they are."""

from collections.abc import Callable

import numpy as np

from .._base.arrays import Floats, Indices
from .._base.parallel import spans
from ._frames import Geometry


def costs_at(space: Geometry, candidates: Floats, anchors: Floats, targets: Floats, weights: Floats) -> Floats:
    """The raw stress that each object (row of `targets`) would have at each candidate place."""
    distances, pulls = space.distances(candidates, anchors).T, weights * targets
    return (pulls * targets).sum(axis=1)[:, None] - 2 * pulls @ distances + weights @ np.square(distances)


def slide(
    space: Geometry, points: Floats, anchors: Floats, targets: Floats, weights: Floats, steps: int
) -> tuple[Floats, Floats]:
    """Move each point downhill on its own, with Barzilai–Borwein steps. Returns the points and their raw stress."""

    def evaluate(rows: Indices, at: Floats) -> tuple[Floats, Floats]:
        distances = space.distances(at, anchors)
        misses = distances - targets[rows]
        slopes = weights[rows] * misses
        return np.einsum("ij,ij->i", slopes, misses), space.gradients(at, anchors, distances, slopes)[0]

    return downhill(evaluate, points, 1 / weights.sum(axis=1), steps, 0, 1e-20 * anchors.var(axis=0).sum())


def downhill(
    evaluate: Callable[[Indices, Floats], tuple[Floats, Floats]],
    points: Floats,
    length: Floats,
    steps: int,
    tol: float,
    rest: float,
) -> tuple[Floats, Floats]:
    """Each point stops once a step would gain less than `tol` of its cost, or have a square less than `rest`."""
    points, length, moving = points.copy(), length.copy(), np.arange(len(points))
    cost, gradient = evaluate(moving, points)
    for _ in range(steps):
        step = -length[moving, None] * gradient[moving]
        squares = np.einsum("ij,ij->i", step, step)
        going = (squares > tol * cost[moving] * length[moving]) & (squares > rest)
        points[moving[~going]] += step[~going]  # too small to need checking
        moving, step, squares = moving[going], step[going], squares[going]
        if not len(moving):
            break
        new_cost, new_gradient = evaluate(moving, points[moving] + step)
        better = new_cost <= cost[moving] * (1 + 1e-12)
        curvature = np.einsum("ij,ij->i", step, new_gradient - gradient[moving])
        secant = np.divide(squares, curvature, out=2 * length[moving], where=curvature > 0)
        length[moving] = np.where(better, np.minimum(secant, 8 * length[moving]), length[moving] / 4)
        moved = moving[better]
        points[moved] += step[better]
        cost[moved], gradient[moved] = new_cost[better], new_gradient[better]
    return points, cost


def places_to_try(anchors: Floats, most: int) -> Floats:
    some = anchors[np.unique(np.linspace(0, len(anchors) - 1, most).astype(int))]
    return some + 1e-3 * anchors.std() * np.random.default_rng(0).standard_normal(some.shape)


def place(space: Geometry, anchors: Floats, targets: Floats, weights: Floats) -> Floats:
    """The best place for each object, from a few promising starts beside the anchors."""
    candidates = places_to_try(anchors, 200)
    points = np.empty((len(targets), anchors.shape[1]))
    for rows in spans(len(targets), max(1, 100_000 // len(anchors))):
        ranked = np.argsort(costs_at(space, candidates, anchors, targets[rows], weights[rows]), axis=1)
        tries = np.unique([0, 1, len(candidates) // 4, len(candidates) - 1])
        ends, costs = zip(
            *(slide(space, candidates[ranked[:, k]], anchors, targets[rows], weights[rows], 300) for k in tries),
            strict=True,
        )
        points[rows] = np.array(ends)[np.argmin(costs, axis=0), np.arange(len(ranked))]
    return points
