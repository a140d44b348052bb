"""The least-stress embedding in a mesh, found coarse to fine."""

import numpy as np

from .._arrays import Floats, Indices
from .._progress import Progress
from .._stress.descent import SETTLED, Run
from .._stress.problem import Problem
from .._stress.settings import Settings
from .geodesics import Geodesics, Spots

_LANDMARKS = 300  # vertices that the coarse search may use
_BEAM = 2000  # partial placements that it keeps
_SEEDS = 12  # objects against which it measures the others
_COARSE = 24  # objects that it places
_SEARCHES, _STARTS, _FINALISTS = 5, 15, 3
_ROUNDS = 4  # of starts, until three agree on the best placement


def embed(
    problem: Problem, targets: Floats, mesh: Geodesics, start: Spots | None, settings: Settings
) -> tuple[Spots, Run, Floats]:
    """The spots, the last descent, and the stress at which each start ended on the coarse sample."""
    weights = 1 - np.eye(len(problem)) if problem.weights is None else problem.weights
    tol = 1e-3 if settings.tol is None else settings.tol
    if start is not None:
        spots, run = _descend(mesh, start, targets, weights, tol, settings.max_iter)
        return spots, run, np.array([run.stress])
    order = _spread_out(targets, int(problem.ranks.argmax()), _COARSE)
    coarse, count = (targets[np.ix_(order, order)], weights[np.ix_(order, order)]), settings.n_init or _STARTS
    ends: list[tuple[Spots, Run]] = []
    gap, rounds = 0.05 * targets.max(), 1 if settings.n_init else _ROUNDS
    with Progress("Scaling onto a mesh", rounds * count, "start", settings.progress) as bar:
        for attempt in range(rounds):
            for vertices in _varied_placements(mesh, *coarse, count, attempt * _SEARCHES):
                ends.append(_descend(mesh, mesh.at_vertices(vertices), *coarse, 10 * tol, 8))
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
            finals.append(_descend(mesh, spots, targets, weights, tol, settings.max_iter))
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


def _spread_out(targets: Floats, first: int, count: int) -> Indices:
    chosen = [first]
    while len(chosen) < min(count, len(targets)):
        gaps = targets[chosen].min(axis=0)
        gaps[chosen] = -1
        chosen.append(int(gaps.argmax()))
    return np.array(chosen)


def _best_places(fields: Floats, targets: Floats, weights: Floats) -> Indices:
    """For each object, the column of `fields` whose distances from the anchors fit it best."""
    weights, pulls = weights.astype(fields.dtype), (weights * targets).astype(fields.dtype)
    return (weights @ np.square(fields) - 2 * pulls @ fields).argmin(axis=1)


def _varied_placements(mesh: Geodesics, targets: Floats, weights: Floats, count: int, first: int) -> list[Indices]:
    """Placements from several searches, since each is at the mercy of the objects that it places first."""
    landmarks = mesh.farthest_points(_LANDMARKS)
    between = np.array([mesh.from_vertex(vertex)[landmarks] for vertex in landmarks.tolist()])
    found = []
    for search, share in enumerate(np.bincount(np.arange(count) % _SEARCHES).tolist(), first):
        order = _spread_out(targets, int(np.argsort(-weights.sum(axis=1))[5 * search % len(targets)]), len(targets))
        # Very uneven weights leave little to prune by, so some searches flatten them.
        cut, power = np.ix_(order, order), (0.5, 0.1, 1)[search % 3]
        beams = _placements(between, targets[cut], weights[cut] ** power, share)
        found += [landmarks[beam][np.argsort(order)] for beam in beams]
    return found


def _placements(between: Floats, targets: Floats, weights: Floats, count: int) -> list[Indices]:
    """Good and clearly different ways to put the objects on landmark vertices, by a beam search."""
    beam, costs = np.arange(len(between))[:, None], np.zeros(len(between), np.float32)
    for k in range(1, len(targets)):
        grown = np.repeat(costs[:, None], len(between), axis=1)
        for j in range(min(k, _SEEDS)):
            grown += (float(weights[k, j]) * np.square(between - float(targets[k, j])))[beam[:, j]]
        # Each partial placement keeps only its best few children, so that no one of them fills the beam.
        few = 16 if k == 1 else 3 if k < 6 else 1
        children = np.argpartition(grown, few, axis=1)[:, :few] if few > 1 else grown.argmin(axis=1)[:, None]
        totals = np.take_along_axis(grown, children, 1).ravel()
        kept = np.argsort(totals)[: 2 * _BEAM if k < 4 else _BEAM if k < 8 else _BEAM // 4]
        beam, costs = np.column_stack([beam[kept // few], children.ravel()[kept]]), totals[kept]
    chosen: list[Indices] = []
    while len(beam) and len(chosen) < count:
        chosen.append(beam[0])
        beam = beam[between[beam, beam[0]].mean(axis=1) > 0.1 * targets.max()]
    return chosen


def _descend(
    mesh: Geodesics, spots: Spots, targets: Floats, weights: Floats, tol: float, max_iter: int
) -> tuple[Spots, Run]:
    """Levenberg–Marquardt steps in the planes of the faces that the points stand on."""
    total, n, damping = (weights * np.square(targets)).sum() or 1.0, len(targets), 1e-3

    def stress_of(distances: Floats) -> float:
        return float(np.sqrt((weights * np.square(distances - targets)).sum() / total))

    distances, corners = mesh.among(spots)
    run = Run(mesh.positions(spots), [stress_of(distances)])
    while not run.should_stop(tol, 2, max_iter):
        triangles = mesh.vertices[mesh.faces[spots.faces]]
        sides = triangles[:, 1:] - triangles[:, :1]
        frames = np.linalg.svd(sides, full_matrices=False).Vh
        slopes = (corners[:, :, 1:] - corners[:, :, :1]) @ np.linalg.pinv(sides @ frames.mT).mT
        weighted = weights[:, :, None] * slopes
        curvature = np.einsum("ijk,jil->ikjl", weighted, slopes)
        curvature[np.arange(n), :, np.arange(n), :] = weighted.mT @ slopes
        gradient = np.einsum("ijk,ij->ik", weighted, distances - targets).ravel()
        for _ in range(5):
            damped = curvature.reshape(2 * n, 2 * n) + damping * (weights.sum() / n + 1e-9) * np.eye(2 * n)
            trial = mesh.moved(spots, -np.einsum("ik,ikx->ix", np.linalg.solve(damped, gradient).reshape(n, 2), frames))
            measured = mesh.among(trial)
            if stress_of(measured[0]) < run.stress:
                spots, (distances, corners), damping = trial, measured, damping / 4
                run.points = mesh.positions(spots)
                run.history.append(stress_of(distances))
                break
            damping *= 8
        else:
            run.stopped = SETTLED
            break
    return spots, run


def place_on(mesh: Geodesics, anchors: Floats, targets: Floats, weights: Floats) -> Floats:
    """New objects at their best vertices, among anchors that stay where they are."""
    return mesh.vertices[_best_places(mesh.fields(mesh.nearest(anchors)), targets, weights)]
