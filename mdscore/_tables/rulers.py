"""Distances from any number of rows to the same few, by one matrix product where the metric allows it."""

from collections.abc import Callable
from functools import partial

import numpy as np

from .._base.arrays import Floats
from .features import Metric, SciPyMetric

Ruler = Callable[[Floats], Floats]


def ruler_to(anchors: Floats, metric: Metric) -> Ruler:
    """A function from encoded rows to their distances from the encoded `anchors`."""
    by_product = ("euclidean", "sqeuclidean", "cosine", "correlation")
    if isinstance(metric, SciPyMetric) and metric.name in by_product and not metric.options:
        return _ProductRuler(anchors, metric.name, metric.unit)
    return partial(_between, metric, anchors)


def _between(metric: Metric, anchors: Floats, rows: Floats) -> Floats:
    return metric.between(rows, anchors)


class _ProductRuler:
    """|x − y|² = |x|² − 2x·y + |y|². Its round-off is too coarse for a table, but not for placing objects."""

    def __init__(self, anchors: Floats, name: str, unit: float) -> None:
        self.name, self.unit = name, unit
        anchors = self._as_points(anchors)
        self.centre = np.median(anchors, axis=0)  # so that a large offset costs no digits
        anchors = anchors - self.centre
        self.columns = np.vstack([-2 * anchors.T, np.ones(len(anchors)), np.square(anchors).sum(axis=1)])

    def __call__(self, rows: Floats) -> Floats:
        points = self._as_points(rows) - self.centre
        squares = np.column_stack([points, np.einsum("ij,ij->i", points, points), np.ones(len(points))]) @ self.columns
        np.abs(squares, out=squares)
        if self.name != "euclidean":
            return squares
        distances = np.sqrt(squares, out=squares)
        return distances if self.unit == 1 else distances * self.unit

    def _as_points(self, rows: Floats) -> Floats:
        """One minus a cosine is the squared distance between two points at radius √½."""
        if self.name == "correlation":
            rows = rows - rows.mean(axis=1, keepdims=True)
        if self.name in ("cosine", "correlation"):
            rows = rows / (np.sqrt(2) * np.linalg.norm(rows, axis=1, keepdims=True))
        return rows
