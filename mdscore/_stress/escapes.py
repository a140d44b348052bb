"""Ways out of a local minimum. Most hold a few points on the wrong side of the rest."""

import numpy as np

from .._base.arrays import Floats
from .descent import OUT_OF_STEPS, Descender, Run
from .loss import Loss
from .placement import costs_at, slide

_CANDIDATES = 48


def free_trapped_points(descender: Descender, run: Run, tol: float, rng: np.random.Generator) -> Run:
    """Lift over the points that would be better off elsewhere, and descend again, for as long as that pays."""
    for _ in range(10):
        if not _worth_escaping(descender, run):
            break
        elsewhere, gains = _second_homes(descender.loss, run.points, rng)
        trapped = np.argsort(-gains)[: max(1, len(gains) // 10)]
        trapped = trapped[gains[trapped] > 1e-3]
        if not len(trapped):
            break
        start = run.points.copy()
        start[trapped] = elsewhere[trapped]
        retry = descender.advance(descender.begin(start), tol)
        if retry.stress > run.stress * (1 - 1e-4):
            break
        run = retry
    return run


def shake(descender: Descender, run: Run, tries: int, loose: float, tight: float, rng: np.random.Generator) -> Run:
    """Move a few points although each alone would lose by it: once the others adjust, the map may gain."""
    n, in_order = len(run.points), np.argsort(descender.loss.problem.ranks)
    for attempt in range(tries):
        if not _worth_escaping(descender, run):
            break
        start = run.points.copy()
        if attempt % 2:
            elsewhere, gains = _second_homes(descender.loss, start, rng)
            moved = rng.choice(np.argsort(-gains)[: max(4, n // 3)], rng.integers(1, min(n, 4)), replace=False)
            start[moved] = elsewhere[moved]
        else:  # deal a neighbourhood's places out afresh
            centre = in_order[rng.integers(n)]
            gaps = descender.loss.space.distances(start[centre][None], start)[0]
            moved = np.argsort(gaps)[: rng.integers(3, max(5, n // 2))]
            start[moved] = start[rng.permutation(moved)]
        retry = descender.advance(descender.begin(start), loose)
        # A loose descent that ends just above may still be bound for a lower minimum.
        if retry.stress < run.stress * 1.001 and descender.advance(retry, tight).stress < run.stress * (1 - 1e-5):
            run = retry
    return run


def _worth_escaping(descender: Descender, run: Run) -> bool:
    return descender.settings.algorithm == "lbfgs" and run.stopped != OUT_OF_STEPS and run.stress > 1e-6


def _second_homes(loss: Loss, points: Floats, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """For each point a good place away from its own, and the share of its stress that it would shed there."""
    n, targets = len(points), loss.present_targets(points)
    weights = loss.problem.square_weights()
    here, there = points[np.argsort(loss.problem.ranks)[rng.integers(n, size=(2, _CANDIDATES))]]
    candidates = here + rng.uniform(-0.4, 0.6, (_CANDIDATES, 1)) * (there - here)
    costs = costs_at(loss.space, candidates, points, targets, weights)
    gaps = loss.space.distances(points, candidates)
    costs[gaps < 0.4 * gaps.mean(axis=1, keepdims=True)] = np.inf  # from so near, it would only slide back
    elsewhere, cost = slide(loss.space, candidates[costs.argmin(axis=1)], points, targets, weights, steps=3)
    present = (weights * np.square(loss.space.distances(points, points) - targets)).sum(axis=1)
    return elsewhere, 1 - cost / (present + 1e-12 * present.max())
