"""How a map's distances compare with what they should be, pair by pair."""

from dataclasses import dataclass

import numpy as np

from ._arrays import Floats


@dataclass(frozen=True)
class PairFit:
    """Condensed vectors over all pairs. A pair that takes no part has a NaN disparity."""

    distances: Floats
    disparities: Floats
    weights: Floats | None
    unit: float  # the length that 1 stands for, so that squares stay in range

    def squared_misses(self) -> Floats:
        return self._weighted(np.square(self.disparities - self.distances))

    def stress(self) -> float:
        spread = self._weighted(np.where(np.isnan(self.disparities), 0, np.square(self.distances))).sum()
        return float(np.sqrt(self.squared_misses().sum() / spread))

    def _weighted(self, terms: Floats) -> Floats:
        terms[np.isnan(terms)] = 0
        return terms if self.weights is None else terms * self.weights


def ratio_fit(dissimilarities: Floats, distances: Floats, unit: float) -> PairFit:
    """The fit in which disparities are the multiple of the dissimilarities nearest to the distances."""
    slope = (dissimilarities @ distances) / (dissimilarities @ dissimilarities)
    return PairFit(distances, slope * dissimilarities, None, unit)
