"""Placing objects in a stress map of the landmarks."""

import numpy as np

from ..._base.arrays import Floats, Indices
from ...spaces._euclidean import Crowd, Leeway
from ..iterative import IterativeEmbedding

_COPY = 1e-6  # an object this near to a landmark, beside the typical distance, goes where the landmark is
_BLUR = 0.15  # times the stress, so that an exact map stays exact
_FEW_TIES = 0.01  # ties that span less than this share of the disparities, on average, are not worth the time
_MOST_STEPS = 2**16  # in the table of a fitted transform


class StressPlacer:
    """Puts each object where its own stress against the landmarks is least."""

    def __init__(self, fit: IterativeEmbedding, weights: Floats) -> None:
        self.unit, self.anchors = fit._problem.unit, fit.coordinates
        self.crowd = Crowd(fit.coordinates / self.unit, weights, _BLUR * fit.stress)
        self.near = _COPY * np.median(fit.dissimilarities.values[:100])
        self.transform = _Tabulated(fit) if fit._ordinal else None

    def __call__(self, distances: Floats) -> Floats:
        nearest = distances.argmin(axis=1)
        copies = distances[np.arange(len(distances)), nearest] <= self.near
        if self.transform:
            points = self.crowd.place(*self.transform(distances)) * self.unit
        else:
            points = self.crowd.place(distances if self.unit == 1 else distances / self.unit) * self.unit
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
        levels = (np.arange(self.first, (high >> self.shift) + 2, dtype=np.int64) << self.shift).view(float)
        self.targets, self.stretch = fit._as_targets(np.minimum(levels, self.largest)), 1 / (1 - fit.stress**2)

        # Tied pairs may have any disparity in the range that their tie spans.
        pairs = fit._pair_fit()
        steps = self._steps(fit.dissimilarities.condensed()).clip(0, len(levels) - 1)
        disparities = pairs.disparities * (pairs.unit / fit._problem.unit)
        least, most = self.targets / self.stretch, self.targets / self.stretch
        np.minimum.at(least, steps, disparities)
        np.maximum.at(most, steps, disparities)
        self.bounds = [least, most] if (most - least)[steps].mean() > _FEW_TIES * disparities.mean() else []

    def _steps(self, dissimilarities: Floats) -> Indices:
        """The nearest level to each."""
        steps = dissimilarities.view(np.int64) - ((self.first << self.shift) - (1 << self.shift) // 2)
        return np.right_shift(steps, self.shift, out=steps)

    def __call__(self, dissimilarities: Floats) -> tuple[Floats, Leeway | None]:
        steps, beyond = self._steps(dissimilarities), np.flatnonzero(dissimilarities > self.largest)
        targets, *bounds = found = [table.take(steps, mode="clip") for table in (self.targets, *self.bounds)]
        for values in found:
            values.flat[beyond] *= dissimilarities.flat[beyond] / self.largest
        return targets, Leeway(bounds[0], bounds[1], self.stretch) if bounds else None
