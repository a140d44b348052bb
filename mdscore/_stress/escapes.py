"""Ways out of the commonest local minima, which hold a few points on the wrong side of the rest."""

import numpy as np

from .._base.arrays import Floats, evenly
from ..spaces._placement import costs_at, slide
from .model import Model

_CANDIDATES = 48  # places that are tried for every point
_MOST_ANCHORS = 300  # objects against which a place is judged
_NEAR = 0.4  # from within this share of its mean distance to the candidates, a point would only slide back
_WORTHWHILE = 1e-3  # of a point's own stress
_TRAPPED_SHARE = 0.1  # more points than this cannot be moved at once, since each move takes the rest as fixed


def ways_out(model: Model, points: Floats, rng: np.random.Generator, gambles: int, least_gain: float) -> Floats:
    """A batch of starts, perhaps empty, that differ from this minimum only a little.

    The first puts points where they would be better off, if the stress would lose the share `least_gain`.
    The `gambles` move points although each alone would lose by it: once the others adjust, the map may gain.
    """
    (elsewhere, gains), n, in_order = _second_homes(model, points, rng), len(points), model.problem.in_order
    restless = in_order[np.argsort(-gains[in_order].round(9), kind="stable")]
    trapped = restless[: min(np.count_nonzero(gains > _WORTHWHILE), max(1, int(_TRAPPED_SHARE * n)))]
    starts = np.repeat(points[None], 1 + gambles, axis=0)
    starts[0, trapped] = elsewhere[trapped]
    for start in starts[1::3]:
        moved = rng.permutation(restless[: max(4, n // 3)])[: rng.integers(1, 4)]
        start[moved] = elsewhere[moved]
    for start in starts[2::3]:  # deal a neighbourhood's places out afresh
        gaps = model.space.distances(points[in_order[rng.integers(n)]][None], points)[0]
        group = np.argsort(gaps)[: rng.integers(3, max(5, n // 2))]
        start[group] = points[rng.permutation(group)]
    for start in starts[3::3]:  # jolt every point a little, past the nearest kinks
        start += rng.standard_normal(points.shape)[model.problem.ranks] * points.std() * 10 ** rng.uniform(-1.3, -0.6)
    return starts if gains[trapped].sum() > least_gain * n else starts[1:]


def _second_homes(model: Model, points: Floats, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """For each point a good place away from its own, and the share of its stress that it would shed there."""
    problem, space, curve = model.problem, model.space, model.curve(points)
    here, there = points[problem.in_order[rng.integers(len(points), size=(2, _CANDIDATES))]]
    candidates = here + rng.uniform(-0.4, 0.6, (_CANDIDATES, 1)) * (there - here)
    others = evenly(problem.in_order, _MOST_ANCHORS)
    anchors, elsewhere, gains = points[others], np.empty(points.shape), np.empty(len(points))
    for band in problem.bands(len(others)):
        targets, weights = problem.rows(band, others)
        targets, weights = curve(targets), weights + 1e-12
        costs, gaps = costs_at(space, candidates, anchors, targets, weights), space.distances(points[band], candidates)
        costs[gaps < _NEAR * gaps.mean(axis=1, keepdims=True)] = np.inf
        elsewhere[band], cost = slide(space, candidates[costs.argmin(axis=1)], anchors, targets, weights, steps=2)
        present = np.vecdot(weights, np.square(space.distances(points[band], anchors) - targets))
        gains[band] = 1 - cost / (present + 1e-12 * present.max() + 1e-300)
    return elsewhere, gains
