"""The least-stress embedding in a mesh, found coarse to fine."""

import numpy as np

from ..._base.arrays import Floats
from ..._base.parallel import spans
from ..._base.progress import Progress
from ..._base.runs import SETTLED, Run
from .._task import Task
from .atlas import Spots
from .beam import SEARCHES, varied_placements
from .descent import descend, slide
from .geodesics import Beacons, Geodesics
from .sampling import spread_out

_COARSE = 24  # objects that the coarse search places
_STARTS, _FINALISTS = 15, 3
_TRIES, _MOST_STRAYS = 8, 12  # sites from which one object is tried, and objects that are tried afresh
_AS_GOOD_AS_EXACT = 5e-4  # the distances' own error
_SITES_AT_ONCE = 1000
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
                ends.append(descend(mesh, placement, *coarse, 10 * tol, 8, _rival_of(best)))
                bar.update()
                if ends[-1][1].stress < _AS_GOOD_AS_EXACT and not settings.n_init:
                    break
            ends.sort(key=_stress)
            if ends[0][1].stress < _AS_GOOD_AS_EXACT or sum(_apart(ends[0][1], run) <= gap for _, run in ends) >= 3:
                break
        # A nearly symmetric shape has close rivals that only the whole sample can tell apart.
        finals = []
        for anchors, coarse_run in _distinct(ends, gap)[:_FINALISTS]:
            if coarse_run.stress > _rival_of(ends[0][1].stress):
                break
            # A pair with no weight still gives a rough length, which places an object that has no other.
            spots = _best_sites(mesh, mesh.beacons(anchors), targets[:, order], weights[:, order] + 1e-6, 1)
            spots = _best_sites(mesh, mesh.beacons(spots), targets, weights, 1)
            finals.append(descend(mesh, spots, targets, weights, tol, settings.max_iter))
            if finals[-1][1].stress < _AS_GOOD_AS_EXACT:
                break
    spots, run = min(finals, key=_stress)
    if (
        run.stopped == SETTLED
        and run.stress > _AS_GOOD_AS_EXACT
        and (freed := _with_strays_freed(mesh, spots, targets, weights))
    ):
        spots, run = min((spots, run), descend(mesh, freed, targets, weights, tol, settings.max_iter), key=_stress)
    return spots, run, np.array([end[1].stress for end in ends])


def _stress(end: tuple[Spots, Run]) -> float:
    return end[1].stress


def _rival_of(best: float) -> float:
    """The most stress with which a coarse placement might still win. One stray object can cost 0.01."""
    return max(2 * best, best + 0.01)


def _apart(run: Run, other: Run) -> float:
    return float(np.linalg.norm(run.points - other.points, axis=1).mean())


def _distinct(ends: list[tuple[Spots, Run]], gap: float) -> list[tuple[Spots, Run]]:
    kept: list[tuple[Spots, Run]] = []
    for spots, run in ends:
        if all(_apart(run, other) > gap for _, other in kept):
            kept.append((spots, run))
    return kept


def _with_strays_freed(mesh: Geodesics, spots: Spots, targets: Floats, weights: Floats) -> Spots | None:
    """The spots, if any that fits badly has a much better place, such as on the other side of a finger."""
    others = mesh.beacons(spots)
    costs = (weights * np.square(others.distances(others.view) - targets)).sum(axis=1)
    strays = np.argsort(-costs / weights.sum(axis=1))[:_MOST_STRAYS]
    found, new_costs = _best_places(mesh, others, targets[strays], weights[strays])
    better = new_costs < costs[strays] / 2
    faces, places = spots.faces.copy(), spots.places.copy()
    faces[strays[better]], places[strays[better]] = found.faces[better], found.places[better]
    return Spots(faces, places) if better.any() else None


def _best_sites(mesh: Geodesics, anchors: Beacons, targets: Floats, weights: Floats, count: int) -> Spots:
    """For each object in turn, the `count` sites whose distances from the anchors fit it best."""
    distances = anchors.distances(mesh.sites)
    costs = weights @ np.square(distances) - 2 * (weights * targets) @ distances
    return mesh.sites.spots[np.argpartition(costs, count)[:, :count].ravel()]


def _best_places(mesh: Geodesics, anchors: Beacons, targets: Floats, weights: Floats) -> tuple[Spots, Floats]:
    """Each object where it fits best after sliding from several sites, and its raw stress there."""
    starts = _best_sites(mesh, anchors, targets, weights, _TRIES)
    ends, costs = slide(mesh, starts, anchors, targets.repeat(_TRIES, axis=0), weights.repeat(_TRIES, axis=0))
    best = _TRIES * np.arange(len(targets)) + costs.reshape(-1, _TRIES).argmin(axis=1)
    return ends[best], costs[best]


def place_on(mesh: Geodesics, anchors: Floats, targets: Floats, weights: Floats) -> Floats:
    """The best places for new objects, among anchors that stay where they are."""
    fixed, points = mesh.beacons(mesh.nearest(anchors)), np.empty((len(targets), 3))
    for run in spans(len(targets), _SITES_AT_ONCE // _TRIES):
        points[run] = mesh.positions(_best_places(mesh, fixed, targets[run], weights[run])[0])
    return points
