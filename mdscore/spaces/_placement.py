"""The best place for one object at a time, among points that stay where they are."""

import numpy as np

from .._base.arrays import Floats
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

    def evaluate(rows: np.ndarray, at: Floats) -> tuple[Floats, Floats]:
        distances = space.distances(at, anchors)
        misses = distances - targets[rows]
        slopes = weights[rows] * misses
        return np.einsum("ij,ij->i", slopes, misses), space.gradients(at, anchors, distances, slopes)[0]

    points, moving = points.copy(), np.arange(len(points))
    cost, gradient = evaluate(moving, points)
    length, rest = 1 / weights.sum(axis=1), 1e-20 * anchors.var(axis=0).sum()
    for _ in range(steps):
        step = -length[moving, None] * gradient[moving]
        new_cost, new_gradient = evaluate(moving, points[moving] + step)
        better = new_cost <= cost[moving] * (1 + 1e-12)
        squares, curvature = np.square(step).sum(axis=1), (step * (new_gradient - gradient[moving])).sum(axis=1)
        secant = np.divide(squares, curvature, out=2 * length[moving], where=curvature > 0)
        length[moving] = np.where(better, np.minimum(secant, 8 * length[moving]), length[moving] / 4)
        moved = moving[better]
        points[moved] += step[better]
        cost[moved], gradient[moved] = new_cost[better], new_gradient[better]
        moving = moving[squares > rest]
        if not len(moving):
            break
    return points, cost


def place(space: Geometry, anchors: Floats, targets: Floats, weights: Floats) -> Floats:
    """The best place for each object, from a few promising starts beside the anchors."""
    candidates = anchors[np.unique(np.linspace(0, len(anchors) - 1, 200).astype(int))]
    candidates = candidates + 1e-3 * anchors.std() * np.random.default_rng(0).standard_normal(candidates.shape)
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
