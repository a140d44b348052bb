"""Spotting a non-metric fit whose low stress means nothing."""

import numpy as np
import scipy  # its parts load on first use
from scipy.spatial.distance import pdist, squareform

from .._base.arrays import Floats
from .._base.errors import DegenerateWarning, quoted, warn
from .._stress.problem import Problem

_ADVICE = "Use metric_mds, which keeps the sizes of the dissimilarities"


def warn_if_collapsed(problem: Problem, points: Floats, stress: float) -> None:
    n, m = points.shape
    if stress > 0.05 or n <= m + 1:
        return
    groups = _clumps(problem, points) if n > 2 * m else None
    if groups is not None:
        members = sorted(([problem.labels[i] for i in np.flatnonzero(groups == g)] for g in set(groups)), key=len)
        if len(members) == 2 and len(members[0]) == 1:
            cause, remedy = f"{quoted(members[0])} lies far from all the other objects", "leave it out"
        else:
            listed = "], [".join(quoted(group) for group in members)
            cause, remedy = f"the objects fall into far-apart groups, [{listed}]", "scale each group on its own"
        warn(
            f"The non-metric fit has collapsed: {cause}. The order of the pairs is then met by shrinking the "
            f"rest to a point, so the low stress says nothing. {_ADVICE}, or {remedy}.",
            DegenerateWarning,
        )
    elif stress < 1e-4 and n <= 3 * m + 1:
        warn(
            f"The non-metric fit has collapsed to zero stress: {n} objects are too few to pin down {m} axes, "
            f"so very different maps fit just as well. {_ADVICE}.",
            DegenerateWarning,
        )


def _clumps(problem: Problem, points: Floats) -> np.ndarray | None:
    """A few groups that the order alone cannot give an inner shape to, if there are any."""
    n, m = points.shape
    distances, targets = pdist(points), squareform(problem.targets, checks=False)
    used = np.ones(len(targets), bool) if problem.weights is None else squareform(problem.weights, checks=False) > 0
    tree = scipy.cluster.hierarchy.linkage(distances, "single")
    for count in range(2, min(2 * m + 2, n // 2) + 1):
        groups = scipy.cluster.hierarchy.fcluster(tree, count, "maxclust")
        together = pdist(groups[:, None].astype(float)) == 0
        inside, between = targets[used & together], targets[used & ~together]
        if not (len(inside) and len(between) and inside.max() > 0):
            continue
        shrunk = distances[together].max() / distances.max() < 0.05 * inside.max() / targets.max()
        if shrunk or (count == 2 and inside.min() < between.min() >= inside.max()):
            return groups
    return None
