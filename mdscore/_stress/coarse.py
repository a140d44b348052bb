"""The search on a large table: many starts on a small sample, and the best few on ever larger ones."""

from dataclasses import replace

import numpy as np

from .._base.arrays import Floats, Indices, evenly
from .._base.parallel import spans
from .._base.runs import Run, agrees
from ..spaces._placement import costs_at, slide
from .descent import Descender
from .graphs import routes_from
from .model import Model
from .problem import Problem
from .rigidity import undetermined
from .search import PACE, escape, explore, leader, screening_tol
from .starts import Starts

_SMALLEST_SAMPLE = 110  # at most
_GROWTH = 4
_CELLS = 30  # regions of the table, each of which gives a sample its fair share of objects
_ANCHORS = 128  # objects against which the others are placed
_SAMPLING_ERROR = 0.3  # divided by √size: how far behind on a sample the best map of the whole may lie
_WORK_PER_LEVEL, _MOST_RIVALS = 1_500_000, 5  # the work is in pairs per step; see `Model.cost`
_LEVEL_TOL = 1e-4


def coarse_to_fine(descender: Descender, starts: Starts, first: Floats) -> tuple[list[Run], str]:
    """Loose descents on the whole table from the maps that did best on samples, and a note of how they were found."""
    model, order = descender.model, _balanced_order(descender.model.problem)
    stride = 2 ** int(np.ceil(np.log2(len(order) / _SMALLEST_SAMPLE)))
    sample = order[::stride]
    if undetermined(model.problem.among(sample), model.space._freedom):
        return explore(descender, starts, first[None], 2), ""
    level = descender.among(sample)
    runs = explore(level, replace(starts, model=level.model), first[None, sample], None)
    note = f"chosen from {len(runs)} on a sample of {len(sample)} objects"
    while stride > 1:
        stride = max(1, stride // _GROWTH)
        larger = order[::stride] if stride > 1 else np.arange(len(order))
        finer = descender.among(larger) if stride > 1 else descender
        rivals = _rivals(runs, int(np.clip(_WORK_PER_LEVEL / finer.model.cost, 1, _MOST_RIVALS)))
        grown = [_extended(model.problem, level.model, run.points, sample, larger) for run in rivals]
        runs = finer.begin(np.array(grown), max(_LEVEL_TOL, screening_tol(finer)), PACE)
        runs[leader(runs)] = escape(finer, runs[leader(runs)], starts.rng)
        sample, level = larger, finer
    return runs, note


def _balanced_order(problem: Problem) -> Indices:
    """The objects region by region, so that every k-th makes a sample with the table's own mix of clusters."""
    routes = routes_from(problem, evenly(problem.in_order, _CELLS))[:, problem.in_order]
    return problem.in_order[np.argsort(routes.argmin(axis=0), kind="stable")]


def _rivals(runs: list[Run], most: int) -> list[Run]:
    """The best few different minima, as long as they could be the best of the whole table."""
    kept = [runs[leader(runs)]]
    margin = _SAMPLING_ERROR / np.sqrt(len(kept[0].points))
    for run in sorted(runs, key=lambda run: run.stress):
        if agrees(run.stress, kept[0].stress, margin) and not agrees(run.stress, kept[-1].stress, margin / 20):
            kept.append(run)
    return kept[:most]


def _extended(problem: Problem, coarse: Model, points: Floats, sample: Indices, objects: Indices) -> Floats:
    """Each of the objects at its best place in the map of the sample."""
    chosen, curve, space = evenly(np.arange(len(sample)), _ANCHORS), coarse.curve(points), coarse.space
    anchors, placed = points[chosen], np.empty((len(objects), points.shape[1]))
    candidates = (anchors + np.roll(anchors, 1, axis=0) / 100) / 1.01  # beside the anchors, not on them
    for band in spans(len(objects), 512):
        targets, weights = problem.rows(objects[band], sample[chosen])
        targets, weights = curve(targets), weights + 1e-12
        nearest = candidates[costs_at(space, candidates, anchors, targets, weights).argmin(axis=1)]
        placed[band] = slide(space, nearest, anchors, targets, weights, steps=2)[0]
    return placed
