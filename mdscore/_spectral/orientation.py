"""A fixed choice among the maps that fit equally well."""

from collections.abc import Hashable, Sequence
from itertools import pairwise

import numpy as np

from .._base.arrays import Floats, safe_unit
from .._base.labels import label_order

ZERO = 1e-11  # an eigenvalue this small, beside the largest, is round-off
TIED = 1e-9  # eigenvalues this close, beside the largest, count as equal
MOST_TIES = 32  # eigenvalues beyond the last axis that are searched for ties


def through_ties(values: Floats, count: int) -> int:
    """`count`, raised until it takes in the whole eigenspace of the last of that many descending eigenvalues."""
    last, slack = values[count - 1], TIED * values[0]
    return min(int((values >= last - slack).sum()), count + MOST_TIES) if last > slack else count


def canonical_axes(values: Floats, vectors: Floats, labels: Sequence[Hashable] | None = None) -> Floats:
    """Eigenvector columns for descending `values`, with signs and repeated eigenvalues settled.

    Within each eigenspace the first axis points at the object that lies farthest out, the next at
    the object farthest from that axis, and so on. For a single eigenvalue this makes the largest
    entry positive. Labels break ties, so the order of the rows does not matter.
    """
    breaks = np.flatnonzero(values[:-1] - values[1:] > TIED * np.abs(values).max()) + 1
    axes = []
    for start, stop in pairwise([0, *breaks.tolist(), len(values)]):
        space = vectors[:, start:stop]
        for _ in range(space.shape[1]):
            reach = np.einsum("ij,ij->i", space, space)
            farthest = np.flatnonzero(reach >= reach.max() * (1 - 1e-6))
            if len(farthest) > 1 and labels is not None:
                farthest = farthest[label_order(tuple(labels[i] for i in farthest.tolist()))]
            direction = space[farthest[0]] / np.sqrt(reach[farthest[0]])
            axes.append(space @ direction)
            space = space - axes[-1][:, None] * direction
    return np.array(axes).T.copy()


def principal_axes(coordinates: Floats, labels: Sequence[Hashable] | None = None) -> Floats:
    """The configuration centred and turned so that its axes carry decreasing spread."""
    unit = safe_unit(np.abs(coordinates).max())
    centred = coordinates / unit
    centred -= centred.mean(axis=0)
    vectors, spreads, _ = np.linalg.svd(centred, full_matrices=False)
    axes = canonical_axes(spreads, vectors, labels)
    return axes @ (axes.T @ vectors * spreads @ (vectors.T @ axes)) * unit
