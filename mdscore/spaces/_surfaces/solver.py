"""The least-stress embedding in a mesh, found coarse to fine."""

import numpy as np

from ..._base.arrays import Floats
from ..._base.progress import Progress
from ..._base.runs import Run
from .._task import Task
from .atlas import Spots
from .beam import SEARCHES, varied_placements
from .descent import descend, slide
from .geodesics import Geodesics
from .sampling import spread_out

_COARSE = 24  # objects that the coarse search places
_STARTS, _FINALISTS = 15, 3
_RIVAL = 2  # a start with more than this times the best stress is given up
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
            for placement in varied_placements(mesh, *coarse, count, attempt * SEARCHES):
                best = min((run.stress for _, run in ends), default=np.inf)
                ends.append(descend(mesh, placement, *coarse, 10 * tol, 8, _RIVAL * best))
                bar.update()
            ends.sort(key=lambda end: end[1].stress)
            if sum(_apart(ends[0][1], run) <= gap for _, run in ends) >= 3:
                break
        # A nearly symmetric shape has close rivals that only the whole sample can tell apart.
        finals = []
        for anchors, coarse_run in _distinct(ends, gap)[:_FINALISTS]:
            if coarse_run.stress > _RIVAL * ends[0][1].stress:
                break
            # A pair with no weight still gives a rough length, which places an object that has no other.
            spots = _best_sites(mesh, anchors, targets[:, order], weights[:, order] + 1e-6)
            spots = _best_sites(mesh, spots, targets, weights)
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


def _best_sites(mesh: Geodesics, anchors: Spots, targets: Floats, weights: Floats) -> Spots:
    """For each object, the site whose distances from the anchors fit it best."""
    distances = mesh.between(anchors, mesh.sites)
    return mesh.sites.spots[(weights @ np.square(distances) - 2 * (weights * targets) @ distances).argmin(axis=1)]


def place_on(mesh: Geodesics, anchors: Floats, targets: Floats, weights: Floats) -> Floats:
    """The best places for new objects, among anchors that stay where they are."""
    fixed = mesh.nearest(anchors)
    return mesh.positions(slide(mesh, _best_sites(mesh, fixed, targets, weights), fixed, targets, weights))
