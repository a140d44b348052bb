"""Species placed among the sites where they occur."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from scipy.sparse import issparse

from .._base.arrays import Floats
from .._base.errors import InputError, quoted
from .._tables.matching import frame_by_label, match_labels, rows_by_label

_SOURCE = "The table of counts"


def weighted_averages(
    coordinates: Floats, labels: Sequence[Hashable], counts: Any, expand: bool
) -> tuple[Floats, list[Hashable]]:
    """The position and the name of each column that occurs anywhere."""
    import pandas as pd

    if issparse(counts):
        match_labels(range(counts.shape[0]), labels, _SOURCE)
        weights, names = counts.tocsc().astype(float), np.arange(counts.shape[1])
        lowest = weights.min(axis=0).toarray().ravel()
    else:
        frame = pd.DataFrame(frame_by_label(counts, labels, _SOURCE))
        weights, names = rows_by_label(frame.set_axis(list(labels)), labels, _SOURCE), frame.columns.to_numpy()
        lowest = weights.min(axis=0)
    if not (lowest >= 0).all():
        raise InputError(f"{_SOURCE} needs amounts of 0 or more, which {quoted(names[~(lowest >= 0)])} lack.")
    totals = weights.T @ np.ones(len(labels))
    present = totals > 0
    if not present.any():
        raise InputError(f"{_SOURCE} is all zeros.")
    scores = (weights.T @ coordinates)[present] / totals[present, None]
    if expand:
        centre = np.average(scores, axis=0, weights=totals[present])
        wanted, found = _spread(coordinates, weights @ np.ones(len(names))), _spread(scores, totals[present])
        scores = centre + (scores - centre) * np.divide(wanted, found, out=np.ones_like(found), where=found > 0)
    return scores, names[present].tolist()


def _spread(points: Floats, weights: Floats) -> Floats:
    """Each axis's weighted standard deviation."""
    offsets = points - np.average(points, axis=0, weights=weights)
    return np.hypot.reduce(offsets * np.sqrt(weights / weights.sum())[:, None], axis=0)
