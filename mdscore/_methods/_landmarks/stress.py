"""Placing objects in a stress map of the landmarks."""

import numpy as np

from ..._base.arrays import Floats
from ...spaces._euclidean import Crowd
from ..iterative import IterativeEmbedding

_COPY = 1e-6  # an object this near to a landmark, beside the typical distance, goes where the landmark is
_MOST_STEPS = 2**16  # in the table of a fitted transform


class StressPlacer:
    """Puts each object where its own stress against the landmarks is least."""

    def __init__(self, fit: IterativeEmbedding, weights: Floats) -> None:
        self.unit, self.anchors = fit._problem.unit, fit.coordinates
        self.crowd = Crowd(fit.coordinates / self.unit, weights)
        self.near = _COPY * np.median(fit.dissimilarities.values[:100])
        self.as_targets = _Tabulated(fit) if fit._ordinal else None

    def __call__(self, distances: Floats) -> Floats:
        nearest = distances.argmin(axis=1)
        copies = distances[np.arange(len(distances)), nearest] <= self.near
        if self.as_targets:
            targets = self.as_targets(distances)
        else:
            targets = distances if self.unit == 1 else distances / self.unit
        points = self.crowd.place(targets) * self.unit
        points[copies] = self.anchors[nearest[copies]]
        return points


class _Tabulated:
    """A fit's own transform, looked up at many times the speed of a search.

    The leading bits of a positive float number its place on a nearly logarithmic scale, which suits
    dissimilarities that bunch together as well as those with a long tail.
    """

    def __init__(self, fit: IterativeEmbedding) -> None:
        values = fit.dissimilarities.values
        self.largest = values.max()
        least = max(values.min(where=values > 0, initial=self.largest), 1e-12 * self.largest) / 2
        low, high = np.array([least, self.largest]).view(np.int64).tolist()
        self.shift = ((high - low) // _MOST_STEPS).bit_length()
        self.first = low >> self.shift
        steps = np.arange(self.first, (high >> self.shift) + 1, dtype=np.int64) << self.shift
        self.targets = fit._as_targets(np.append(steps.view(float)[:-1], self.largest))

    def __call__(self, distances: Floats) -> Floats:
        steps = distances.view(np.int64) >> self.shift
        steps -= self.first
        targets = self.targets.take(steps, mode="clip")
        beyond = distances > self.largest
        if beyond.any():
            targets[beyond] *= distances[beyond] / self.largest
        return targets
