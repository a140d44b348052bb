"""The least-stress embedding in a mesh, found coarse to fine."""

import numpy as np

from ..._base.arrays import Floats, Indices
from ..._base.progress import Progress
from ..._base.runs import Run
from .._task import Task
from .beam import SEARCHES, varied_placements
from .descent import descend
from .geodesics import Geodesics, Spots
from .sampling import spread_out

_COARSE = 24  # objects that the coarse search places
_STARTS, _FINALISTS = 15, 3
_ROUNDS = 4  # of starts, until three agree on the best placement


def embed(task: Task, mesh: Geodesics) -> tuple[Spots, Run, Floats]:
    """The spots, the last descent, and the stress at which each start ended on the coarse sample."""
    targets, weights, settings, start = task.targets * task.unit, task.weights, task.settings, task.given_coordinates(3)
    tol = 1e-3 if settings.tol is None else settings.tol
    if start is not None:
        spots, run = descend(mesh, mesh.nearest(start), targets, weights, tol, settings.max_iter)
        return spots, run, np.array([run.stress])
    order = spread_out(targets.__getitem__, int(task.in_order[-1]), _COARSE)
    coarse, count = (targets[np.ix_(order, order)], weights[np.ix_(order, order)]), settings.n_init or _STARTS
    ends: list[tuple[Spots, Run]] = []
    gap, rounds = 0.05 * targets.max(), 1 if settings.n_init else _ROUNDS
    with Progress("Scaling onto a mesh", rounds * count, "start", settings.progress) as bar:
        for attempt in range(rounds):
            for vertices in varied_placements(mesh, *coarse, count, attempt * SEARCHES):
                ends.append(descend(mesh, mesh.at_vertices(vertices), *coarse, 10 * tol, 8))
                bar.update()
            ends.sort(key=lambda end: end[1].stress)
            if sum(_apart(ends[0][1], run) <= gap for _, run in ends) >= 3:
                break
        # A nearly symmetric shape has close rivals that only the whole sample can tell apart.
        finals = []
        for anchors, coarse_run in _distinct(ends, gap)[:_FINALISTS]:
            if coarse_run.stress > 2 * ends[0][1].stress:
                break
            # A pair with no weight still gives a rough length, which places an object that has no other.
            spots = mesh.at_vertices(_best_places(mesh.fields(anchors), targets[:, order], weights[:, order] + 1e-6))
            spots = mesh.at_vertices(_best_places(mesh.fields(spots), targets, weights))
            finals.append(descend(mesh, spots, targets, weights, tol, settings.max_iter))
    spots, run = min(finals, key=lambda end: end[1].stress)
    return spots, run, np.array([end[1].stress for end in ends])


def _apart(run: Run, other: Run) -> float:
    return float(np.linalg.norm(run.points - other.points, axis=1).mean())


def _distinct(ends: list[tuple[Spots, Run]], gap: float) -> list[tuple[Spots, Run]]:
    kept: list[tuple[Spots, Run]] = []
    for spots, run in ends:
        if all(_apart(run, other) > gap for _, other in kept):
            kept.append((spots, run))
    return kept


def _best_places(fields: Floats, targets: Floats, weights: Floats) -> Indices:
    """For each object, the column of `fields` whose distances from the anchors fit it best."""
    weights, pulls = weights.astype(fields.dtype), (weights * targets).astype(fields.dtype)
    return (weights @ np.square(fields) - 2 * pulls @ fields).argmin(axis=1)


def place_on(mesh: Geodesics, anchors: Floats, targets: Floats, weights: Floats) -> Floats:
    """New objects at their best vertices, among anchors that stay where they are."""
    return mesh.vertices[_best_places(mesh.fields(mesh.nearest(anchors)), targets, weights)]
