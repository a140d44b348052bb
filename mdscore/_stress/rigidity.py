"""Whether the known pairs fix the map: generic global rigidity, after Gortler, Healy and Thurston (2010)."""

from typing import Any

import numpy as np
import scipy  # its parts load on first use
from numpy.typing import NDArray
from scipy.linalg import cho_factor, cho_solve

from .._base.arrays import Indices, evenly
from .._base.errors import quoted
from .._base.summary import counted
from .problem import Problem

_SEEDS = 5  # places from which to try trilateration
_LARGEST_TESTED = 1200  # a larger loose part is judged only by the number of its joints


def undetermined(problem: Problem, m: int) -> str:
    """A sentence that names the objects that could move or flip in m dimensions at no cost, if there are any."""
    n = len(problem)
    # Objects that each know most of the others are always held fast.
    if problem.known_share == 1 or 2 * problem.degrees.min() >= n + m + 1:
        return ""
    links = scipy.sparse.csr_array(problem.known()) if problem.known_share < 0.5 else problem.known()
    best_known = problem.in_order[np.argsort(-problem.degrees[problem.in_order], kind="stable")]
    held = np.zeros(n, bool)
    for seed in evenly(best_known[: n // 2 + 1], _SEEDS):
        held = max(held, _trilaterated(links, seed, problem.degrees, m), key=np.count_nonzero)
        if 2 * held.sum() > n:
            break
    loose = _loose(links, held, m) if not held.all() else []
    if not len(loose):
        return ""
    names = quoted(problem.labels[i] for i in sorted(loose))
    return (
        f"The known pairs do not fix the map: {names} could be moved or mirrored with no change in stress. "
        f"Add pairs that tie them to the rest; in {counted(m, 'dimension')} an object needs at least {m + 1}."
    )


def _rows(links: Any, objects: Any) -> NDArray[Any]:
    """How many of these objects each object is linked to."""
    return np.asarray(links[objects].sum(axis=0))


def _trilaterated(links: Any, seed: int, degrees: Indices, m: int) -> NDArray[np.bool_]:
    """Grow a rigid body: m + 1 objects that know each other, and then any that knows m + 1 of the body."""
    held, ties = np.zeros(len(degrees), bool), np.zeros(len(degrees), int)
    joining = np.array([seed])
    while len(joining):
        held[joining] = True
        ties += _rows(links, joining)
        if held.sum() <= m:
            joining = np.lexsort((-degrees, -ties, held))[: min(1, np.count_nonzero(~held))]
        else:
            joining = np.flatnonzero(~held & (ties > m))
    return held


def _loose(links: Any, held: NDArray[np.bool_], m: int) -> list[int]:
    """The objects outside the body that are still free when their own pairs are counted too."""
    rest = np.flatnonzero(~held)
    outward = scipy.sparse.csr_array(links[rest])
    count, part_of = scipy.sparse.csgraph.connected_components(outward[:, rest], directed=False)
    loose: list[int] = []
    for part in (np.flatnonzero(part_of == k) for k in range(count)):
        joints = _rows(outward, part)[held]
        if np.count_nonzero(joints) <= m or (len(part) > m and joints.sum() <= m * (m + 1) // 2):
            loose += rest[part].tolist()
        elif len(part) <= _LARGEST_TESTED:
            loose += rest[part][_unstressed(outward[part], rest[part], m)].tolist()
        else:
            loose += rest[part][outward[part].sum(axis=1) <= m].tolist()
    return loose


def _unstressed(links: Any, objects: Indices, m: int) -> NDArray[np.bool_]:
    """Pin all other objects at random places. These are fixed too just if a random equilibrium stress has full rank."""
    rng, (size, n), pairs = np.random.default_rng(0), links.shape, links.tocoo()
    slot = np.full(n, size)  # the pinned objects share one spare slot
    slot[objects] = np.arange(size)
    once = pairs.row < slot[pairs.col]
    first, second, points = pairs.row[once], pairs.col[once], rng.standard_normal((n, m))
    ends = np.tile(np.arange(len(first)), 2), np.concatenate([first, slot[second]])
    incidence = scipy.sparse.csr_array((np.repeat([1.0, -1.0], len(first)), ends), (len(first), size + 1))[:, :size]
    gaps = points[objects[first]] - points[second]
    rigidity = scipy.sparse.hstack([incidence * gaps[:, [axis]] for axis in range(m)]).tocsr()
    # Tensions under which every object is in balance: a random vector, less its part that a motion explains.
    tensions, normal = rng.standard_normal(len(first)), (rigidity.T @ rigidity).toarray()
    factor = cho_factor(normal + 1e-11 * np.eye(len(normal)), check_finite=False)
    for _ in range(3):
        tensions -= rigidity @ cho_solve(factor, rigidity.T @ tensions, check_finite=False)
    values, vectors = np.linalg.eigh((incidence.T @ (incidence * tensions[:, None])).toarray())
    return np.square(vectors[:, np.abs(values) < 1e-9]).sum(axis=1) > 1e-8
