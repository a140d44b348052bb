"""Landmarks that stand for all the objects."""

from functools import partial

import numpy as np

from ..._base.arrays import Floats, Indices
from ..._tables.features import Metric
from ..._tables.rulers import ruler_to
from .sources import Source
from .survey import Survey

_PILOTS = 32
_ORDINARY = 2  # times the median remoteness; an object past this is more likely to be chosen
_MOST_FAVOUR = 50


def representatives(
    source: Source, metric: Metric, count: int, rng: np.random.Generator, progress: bool | None
) -> tuple[Indices, Floats]:
    """A stratified sample, and the relative number of objects that each member stands for.

    Stress is a sum of squares, so a few remote objects can decide the map, and an even sample would miss them.
    """
    n = len(source.labels)
    if count == n:
        return np.arange(n), np.ones(n)

    # 1. Measure every object against a few pilots: which is nearest, and how remote it is from them all.
    pilots = np.sort(rng.choice(n, min(n, _PILOTS), replace=False))
    anchors = source.encoded(metric, pilots)
    unit = np.nan_to_num(source.table(metric, anchors)).max() or 1.0
    survey = Survey(metric, pilots, source.columns, ruler_to(anchors, metric))
    nearest, remoteness = survey.coordinates(source, partial(_bearings, unit), 2, progress).T

    # 2. Give each object its chance.
    favour = np.clip(remoteness / (_ORDINARY * np.median(remoteness) or remoteness.mean() or 1.0), 1, _MOST_FAVOUR)
    chances = favour * (count / favour.sum())
    while chances.max() > 1:
        certain = chances >= 1
        chances = np.where(certain, 1, favour * ((count - certain.sum()) / favour[~certain].sum()))

    # 3. Line the objects up by pilot and remoteness, and take them at equal steps of chance.
    order = np.lexsort([remoteness.astype(np.float32), nearest])
    steps = np.searchsorted(chances[order].cumsum(), np.arange(count) + rng.uniform(0.01, 0.99))
    chosen = np.unique(order[steps])
    return chosen, chances[chosen].min() / chances[chosen]


def unlike_them_all(source: Source, metric: Metric, landmarks: Indices, progress: bool | None) -> Indices:
    """If the landmarks are all copies of one object, the objects that are not. Otherwise none."""
    anchors = source.encoded(metric, landmarks)
    if source.table(metric, anchors).any():
        return landmarks[:0]
    survey = Survey(metric, landmarks[:1], source.columns, ruler_to(anchors[:1], metric))
    return np.flatnonzero(survey.coordinates(source, np.asarray, 1, progress))


def _bearings(unit: float, distances: Floats) -> Floats:
    return np.column_stack([distances.argmin(axis=1), np.square(distances / unit).mean(axis=1)])
