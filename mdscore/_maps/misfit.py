"""How a map's distances compare with what they should be, pair by pair."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from scipy.spatial.distance import cdist, squareform

from .._base.arrays import Floats, Indices
from .._base.storage import Storage

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Misses:
    """The sums behind stress."""

    by_object: Floats  # Σw(f(d) − δ)² over each object's pairs
    spread: float  # Σwδ² over all pairs

    def stress(self) -> float:
        return float(np.sqrt(self.by_object.sum() / (2 * self.spread)))


@dataclass(frozen=True)
class PairFit:
    """Condensed vectors over all pairs. A pair that takes no part has a NaN disparity."""

    distances: Floats
    disparities: Floats
    weights: Floats | None
    unit: float  # the length that 1 stands for, so that squares stay in range

    def squared_misses(self) -> Floats:
        return self._weighted(np.square(self.disparities - self.distances))

    def misses(self) -> Misses:
        spread = self._weighted(np.where(np.isnan(self.disparities), 0, np.square(self.distances))).sum()
        return Misses(squareform(self.squared_misses()).sum(axis=1), float(spread))

    def worst_first(self) -> Indices:
        """The pairs that take part, in order of their misses."""
        order = np.argsort(-self.squared_misses(), kind="stable")
        return order[~np.isnan(self.disparities[order])]

    def frame(
        self, chosen: Indices, labels: Sequence[Hashable], first: Indices, second: Indices, dissimilarities: Floats
    ) -> "pd.DataFrame":
        """A row for each of the chosen pairs, whose objects and dissimilarities are given."""
        import pandas as pd

        names = pd.Index(list(labels), tupleize_cols=False)
        distances, disparities = self.distances[chosen] * self.unit, self.disparities[chosen] * self.unit
        return pd.DataFrame(
            {
                "first": names[first],
                "second": names[second],
                "dissimilarity": dissimilarities,
                "distance": distances,
                "disparity": disparities,
                "residual": distances - disparities,
            }
        )

    def _weighted(self, terms: Floats) -> Floats:
        terms[np.isnan(terms)] = 0
        return terms if self.weights is None else terms * self.weights


def ratio_fit(dissimilarities: Floats, distances: Floats, unit: float) -> PairFit:
    """The fit in which disparities are the multiple of the dissimilarities nearest to the distances."""
    slope = (dissimilarities @ distances) / (dissimilarities @ dissimilarities)
    return PairFit(distances, slope * dissimilarities, None, unit)


def ratio_misses(d: Storage, coordinates: Floats) -> Misses:
    """The `misses` of a `ratio_fit`, in one pass that holds nothing of the table's size."""
    points, squares = coordinates / np.abs(coordinates).max(), d.row_squares
    spread = len(points) * np.square(points - points.mean(axis=0)).sum()
    # The best slope is known only after the pass. Measuring from a close guess keeps a small stress accurate.
    guess = np.sqrt(2 * spread / squares.sum())

    def terms(rows: slice, columns: slice, tile: Floats) -> list[Floats]:
        errors = cdist(points[rows], points[columns]) - guess * tile
        return [errors * tile, np.square(errors)]

    crossed, squared = d.pair_totals(terms, 2).T
    correction = crossed.sum() / squares.sum()
    return Misses(np.maximum(squared - 2 * correction * crossed + correction**2 * squares, 0), float(spread))


def weighted_ratio_misses(
    rows_of: Callable[[Indices], tuple[Floats, Floats]], bands: Sequence[Indices], coordinates: Floats
) -> Misses:
    """As `ratio_misses`, for targets and weights that are read a band of rows at a time."""
    points = coordinates / np.abs(coordinates).max()

    def each_band() -> Iterator[tuple[Floats, Floats, Floats]]:
        return ((cdist(points[band], points), *rows_of(band)) for band in bands)

    sums = [[np.vdot(w * drawn, drawn), np.vdot(w * drawn, d), np.vdot(w * d, d)] for drawn, d, w in each_band()]
    spread, crossed, squares = np.sum(sums, axis=0)
    by_object = [np.vecdot(w, np.square(drawn - d * (crossed / squares))) for drawn, d, w in each_band()]
    return Misses(np.concatenate(by_object), float(spread) / 2)


def listed_ratio_misses(cells: Indices, targets: Floats, weights: Floats | None, coordinates: Floats) -> Misses:
    """As `ratio_misses`, for a few pairs, each given as first × n + second."""
    points, ends = coordinates / np.abs(coordinates).max(), np.divmod(cells, len(coordinates))
    drawn, w = np.linalg.norm(points[ends[0]] - points[ends[1]], axis=1), 1.0 if weights is None else weights
    squares = w * np.square(drawn - targets * (np.vdot(w * drawn, targets) / np.vdot(w * targets, targets)))
    by_object = np.bincount(np.concatenate(ends), np.tile(squares, 2), len(points)).astype(float)
    return Misses(by_object, float(np.vdot(w * drawn, drawn)))
