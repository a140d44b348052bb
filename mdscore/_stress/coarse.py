"""The search on a large table: many starts on a small sample, and the best few on larger ones."""

from dataclasses import dataclass, replace

import numpy as np
import scipy  # its parts load on first use
from scipy.spatial.distance import squareform

from .._base.arrays import Floats, Indices, evenly
from .._base.parallel import spans
from .._base.runs import Run, agrees
from ..spaces._placement import costs_at, slide
from .descent import Descender
from .graphs import completed
from .model import Model
from .problem import Problem
from .rigidity import undetermined
from .samples import Sample, sampler
from .search import PACE, RESOLUTION, escape, explore, leader
from .starts import Starts

_FIRST_SAMPLE, _SECOND_SAMPLE = 90, 300  # objects
_RESOLUTION = 2e-3  # of the stress; a sample cannot tell smaller differences
_SAMPLING_ERROR = 0.05  # how far behind on the first sample the best map of the whole may lie
_CLOSE_CONTEST = 0.01  # a lead that chance alone may give on the second sample; twice this on the first
_SAME_SHAPE = 0.07  # maps whose distances differ by less than this share will end alike
_CLEAR_GAP, _FAINT_GAP = 1.8, 1.25  # see `_cluster_gap`; the faint one counts if most starts disagree
_PROBES, _MOST_RIVALS = 6, 4  # starts on the first and second samples of an easy table
_HARD_STARTS = 60, 12  # and of a hard one
_NEARLY_EXACT, _FLAT_ENOUGH, _FAR_FROM_FLAT = 1e-3, 0.1, 0.16  # stresses
_OUTLIER_WEIGHT = 0.1  # objects so far out can lie on any side of the map
_WORK_OF_FINALS = 1_200_000  # in pairs per step; see `Model.cost`
_LARGEST_ESCAPED = 600  # objects; among more, a few trapped points no longer show in the stress


@dataclass(frozen=True)
class _Level:
    """Descents on a sample."""

    sample: Sample
    model: Model
    runs: list[Run]  # the first is from the table's own first start


def coarse_to_fine(descender: Descender, starts: Starts, first: Floats, tol: float) -> tuple[list[Run], str]:
    """Descents on the whole table from the starts that did best on samples, and a note of how they were chosen."""
    model, draw = descender.model, sampler(descender.model.problem)
    n, sample = len(model.problem), draw(_FIRST_SAMPLE)
    small = sample.of(model.problem)
    if len(small) <= 4 * model.space.dimension or not small.total or undetermined(small, model.space._freedom):
        return explore(descender, starts, first[None], 2), ""

    def search(sample: Sample, others: list[Floats], count: int) -> _Level:
        level = descender.on(sample.of(model.problem))
        firsts = np.array([first[sample.objects], *others])
        return _Level(
            sample, level.model, explore(level, replace(starts, model=level.model), firsts, count, _RESOLUTION)
        )

    # 1. Try other starts beside the first, on a small sample.
    level = search(sample, [], _PROBES)
    if is_hard := _is_hard(level):
        level = search(sample, [], _HARD_STARTS[0])
    note = f"chosen from {len(level.runs)} on a sample"
    rivals = _rivals(level, _SAMPLING_ERROR)

    # 2. If any has a claim, let a larger sample judge between them.
    if is_hard or not agrees(level.runs[0].stress, rivals[0].stress, 2 * _CLOSE_CONTEST):
        sample = draw(_SECOND_SAMPLE)
        others = [_extended(model.problem, level, run.points, sample.objects) for run in rivals[:_MOST_RIVALS]]
        level = search(sample, others, _HARD_STARTS[1] if is_hard else 1 + len(others))
        rivals = _rivals(level, _SAMPLING_ERROR / 3)

    # 3. Descend on the whole. The first start has seen every object, so it wins a close contest.
    if is_hard or not agrees(level.runs[0].stress, rivals[0].stress, _CLOSE_CONTEST):
        finalists = rivals[: int(np.clip(_WORK_OF_FINALS / model.cost, 3 if is_hard else 1, _MOST_RIVALS))]
        grown = np.array([_extended(model.problem, level, run.points, np.arange(n)) for run in finalists])
    else:
        grown = first[None]
    runs = descender.begin(grown, tol, 5 * PACE)
    if n <= _LARGEST_ESCAPED or model.is_rugged:
        runs[leader(runs)] = escape(descender, runs[leader(runs)], starts.rng, RESOLUTION)
    return runs, note


def has_clear_clusters(problem: Problem) -> bool:
    sample = problem.among(evenly(problem.in_order, _FIRST_SAMPLE))
    return problem.known_share == 1 and sample.total > 0 and _cluster_gap(sample) > _CLEAR_GAP


def _is_hard(level: _Level) -> bool:
    """Whether, to judge by a few starts, a much better map may be hard to find."""
    stresses = np.array([run.stress for run in level.runs])
    if stresses.min() < _NEARLY_EXACT:
        return False
    dissenters = np.count_nonzero(~agrees(stresses, stresses.min(), _RESOLUTION))
    if level.model.is_rugged or (dissenters > 1 and level.sample.stands_for.min() < _OUTLIER_WEIGHT):
        return True
    if dissenters <= 1 and stresses.min() < _FLAT_ENOUGH:
        return False
    contested = 2 * dissenters > len(stresses) and stresses.min() > _FAR_FROM_FLAT
    return _cluster_gap(level.model.problem) > (_FAINT_GAP if contested else _CLEAR_GAP)


def _cluster_gap(problem: Problem) -> float:
    """How many times the usual distance to a neighbour parts the objects into four groups, not counting lone ones."""
    merges = scipy.cluster.hierarchy.linkage(squareform(completed(problem) / problem.typical, checks=False), "single")
    heights, sizes = merges[:, 2], np.append(np.ones(len(problem)), merges[:, 3])
    between_groups = heights[sizes[merges[:, :2].astype(int)].min(axis=1) > 1]
    if len(between_groups) < 3:
        return 0.0
    scale_step = np.diff(np.unique(heights)).min(initial=heights[-1])  # on a rating scale, one step is no gap
    return float((between_groups[-3] - scale_step) / (np.quantile(heights, 0.25) + 1e-9))


def _rivals(level: _Level, margin: float) -> list[Run]:
    """The different maps whose stress is within this share of the best, in order."""
    best, kept, shapes = level.runs[leader(level.runs)], [], list[Floats]()
    for run in [best, *sorted(level.runs, key=lambda run: run.stress)]:
        points = evenly(run.points, _FIRST_SAMPLE)
        shape = level.model.space.distances(points, points)
        is_new = all(np.linalg.norm(shape - other) > _SAME_SHAPE * np.linalg.norm(other) for other in shapes)
        if is_new and agrees(run.stress, best.stress, margin):
            kept.append(run)
            shapes.append(shape)
    return kept


def _extended(problem: Problem, level: _Level, points: Floats, objects: Indices) -> Floats:
    """Each of the objects at its best place in a map of the sample."""
    chosen = np.union1d(evenly(np.arange(len(points)), _FIRST_SAMPLE), np.flatnonzero(level.sample.stands_for < 1))
    curve, space = level.model.curve(points), level.model.space
    anchors, placed = points[chosen], np.empty((len(objects), points.shape[1]))
    candidates = (anchors + np.roll(anchors, 1, axis=0) / 100) / 1.01  # beside the anchors, not on them
    for band in spans(len(objects), 512):
        targets, weights = problem.rows(objects[band], level.sample.objects[chosen])
        targets, weights = curve(targets), weights * level.sample.stands_for[chosen] + 1e-12
        nearest = candidates[costs_at(space, candidates, anchors, targets, weights).argmin(axis=1)]
        placed[band] = slide(space, nearest, anchors, targets, weights, steps=1)[0]
    return placed
