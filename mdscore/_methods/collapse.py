"""Spotting a fit whose low stress means nothing."""

import numpy as np
import scipy  # its parts load on first use
from scipy.spatial.distance import cdist, pdist

from .._base.arrays import Floats, Indices
from .._base.errors import DegenerateWarning, quoted, warn
from .._base.parallel import upper_tiles
from .._base.runs import Run
from .._stress.model import Model
from .._stress.problem import Problem

_ADVICE = "Use metric_mds with the ratio transform, which keeps the sizes of the dissimilarities"
_SUSPECT_STRESS, _ZERO_STRESS = 0.05, 1e-4
_SHRUNK = 0.05  # a group has collapsed if it is drawn at this share of its size in the table
_PAIRS_PER_COORDINATE = 2.1  # with no more than this, the order alone is nearly always met exactly


def degeneracy(model: Model, run: Run) -> str:
    """Why very different maps would fit as well as this one, if they would."""
    problem, transform, (n, m) = model.problem, model.transform, run.points.shape
    if n <= m + 1:
        return ""
    if _all_equal(problem):
        return "All dissimilarities are equal, so the map and its axes are arbitrary."
    if model.make_transform is None or transform is None or run.stress > _SUSPECT_STRESS:
        return ""
    kind = "non-metric" if transform.ordinal else "interval"
    groups = _collapsed_groups(problem, run, transform.ordinal) if n > 2 * m or not transform.ordinal else None
    if groups is not None:
        members = sorted(
            ([problem.labels[i] for i in np.flatnonzero(groups == g).tolist()] for g in set(groups)), key=len
        )
        if len(members) == 2 and len(members[0]) == 1:
            cause, remedy = f"{quoted(members[0])} lies far from all the other objects", "leave it out"
        else:
            listed = "], [".join(quoted(group) for group in members)
            cause, remedy = f"the objects fall into far-apart groups, [{listed}]", "scale each group on its own"
        return (
            f"The {kind} fit has collapsed: {cause}. The pairs are then fitted by shrinking the "
            f"rest to a point, so the low stress says nothing. {_ADVICE}, or {remedy}."
        )
    pairs, free = problem.degrees.sum() // 2, n * m - m * (m + 1) // 2 - 1
    if transform.ordinal and run.stress < _ZERO_STRESS and (n <= 3 * m + 1 or pairs <= _PAIRS_PER_COORDINATE * free):
        return (
            f"The non-metric fit has collapsed to zero stress: {n} objects with {pairs} pairs are too few to pin "
            f"down {m} axes, so very different maps fit just as well. {_ADVICE}."
        )
    return ""


def _all_equal(problem: Problem) -> bool:
    means = problem.row_squares / problem.row_weights
    return bool(np.ptp(means) <= 1e-12 * means.max()) and not np.ptp(problem.listing().targets)


def _collapsed_groups(problem: Problem, run: Run, ordinal: bool) -> Indices | None:
    """A few groups whose inner shape the fit has lost or cannot see, if there are any."""
    (n, m), listing = run.points.shape, problem.listing()
    first, second = np.divmod(listing.cells, n)
    targets, drawn = listing.targets, pdist(run.points)
    tree = scipy.cluster.hierarchy.linkage(drawn, "single")
    drawn = drawn[first * (2 * n - first - 3) // 2 + second - 1]
    for count in range(2, min(2 * m + 2, n // 2) + 1):
        groups = scipy.cluster.hierarchy.fcluster(tree, count, "maxclust")
        together = groups[first] == groups[second]
        inside, between = targets[together], targets[~together]
        if not (len(inside) and len(between) and inside.max() > 0):
            continue
        shrunk = drawn[together].max() / drawn.max() < _SHRUNK * inside.max() / targets.max()
        # If every pair between two groups outranks every pair inside them, the gap may be of any width.
        apart = inside.max() <= between.min() and inside.min() < between.min()
        if shrunk or (ordinal and count == 2 and apart):
            return groups
    return None


def clear_surplus_axes(coordinates: Floats) -> None:
    """Stress falls only as the fourth power of an axis that is not needed, so a descent leaves a trace of it."""
    reach = np.abs(coordinates).max(axis=0)
    filled = int((reach > 1e-3 * reach[0]).sum())
    if filled == len(reach):
        return
    # A thin map may be real, as with two very distant groups; then the closest pairs depend on the axis.
    points = coordinates / reach[0]
    flat = points[:, :filled]
    tiles = upper_tiles(len(points))
    if all(np.allclose(cdist(flat[i], flat[j]), cdist(points[i], points[j]), 1e-4, 1e-12) for i, j in tiles):
        coordinates[:, filled:] = 0
        warn(
            f"The table needs no more axes, so the map is zero beyond axis {filled}. Ask for n_components={filled}.",
            DegenerateWarning,
        )
