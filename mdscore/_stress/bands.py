"""A non-metric loss with no sorting: the regression runs on the means of bins, and all else on tiles."""

from collections.abc import Sequence

import numpy as np
import scipy  # its parts load on first use

from .._base.arrays import Floats, Indices
from .._base.parallel import share_out
from .._base.totals import Piece
from ..spaces._euclidean import FlatPairs
from .loss import Loss, raw_stress
from .transforms import Monotone

_MOST_BANDS, _MOST_CUTS = 30_000, 4000


class BandedLoss:
    """Nearly `loss`. A band is a run of nearly equal dissimilarities, and is one bin.

    A large primary tie is a band of its own, and is cut into bins by distance.
    """

    def __init__(self, loss: Loss, transform: Monotone) -> None:
        self.problem, count = loss.problem, len(loss.cells)
        step = max(8, count // _MOST_BANDS)
        large = transform.sizes > max(step, count // 1000)
        opens = large | np.roll(large, 1) | (np.diff(transform.starts // step, prepend=-1) > 0)
        sizes = np.diff(transform.starts[opens], append=count)
        cuts = np.where(large[opens] & (not transform.pool_ties), np.minimum(sizes // 4, _MOST_CUTS), 0)
        # Bin 0 takes the cells that are no pair, or take no part.
        first_bins, self.bin_count = np.cumsum(cuts + 1) - cuts, int((cuts + 1).sum()) + 1
        self.cuts = np.zeros(self.bin_count)
        self.cuts[first_bins] = cuts
        self.has_cuts = bool(cuts.any())
        table = np.zeros(self.problem.targets.shape, np.int32)
        table.ravel()[loss.cells] = np.repeat(first_bins.astype(np.int32), sizes)
        self.pieces = [
            (rows, columns, (table[rows, columns] + (table[rows, columns].T if rows == columns else 0)).astype(np.intp))
            for rows, columns in loss.tiles
        ]
        self.band_weights = np.bincount(np.repeat(first_bins, sizes), transform.weights, self.bin_count).astype(float)

    def __call__(self, points: Floats) -> tuple[float, Floats]:
        pairs, reach = FlatPairs(points), 2.001 * np.linalg.norm(points - points.mean(axis=0), axis=1).max()
        cuts_per_length = self.cuts / reach

        def bins_of(first_bins: Indices, distances: Floats) -> Indices:
            if not self.has_cuts:
                return first_bins
            return first_bins + (distances * cuts_per_length.take(first_bins)).astype(np.intp)

        def tally(hand: Sequence[Piece]) -> Floats:
            totals = np.zeros((2, self.bin_count))
            for rows, columns, first_bins in hand:
                distances, share = pairs.distances(rows, columns), 0.5 if rows == columns else 1.0
                bins = bins_of(first_bins, distances).ravel()
                weights = None if self.problem.weights is None else self.problem.weights[rows, columns].ravel()
                weighted = distances.ravel() if weights is None else distances.ravel() * weights
                totals[0] += share * np.bincount(bins, weighted, self.bin_count)
                if self.has_cuts:
                    totals[1] += share * np.bincount(bins, weights, self.bin_count)
            return totals

        sums, weights = np.sum(share_out(tally, self.pieces), axis=0)
        disparities = self._regression(sums, weights if self.has_cuts else self.band_weights)
        return raw_stress(pairs, self.pieces, self.problem.weights, lambda *tile: disparities.take(bins_of(*tile)))

    def _regression(self, sums: Floats, weights: Floats) -> Floats:
        """Each bin's disparity, scaled as `Transform.loss` scales them."""
        filled, disparities = np.flatnonzero(weights[1:]) + 1, np.zeros(len(sums))
        fitted = scipy.optimize.isotonic_regression(sums[filled] / weights[filled], weights=weights[filled]).x
        disparities[filled] = fitted * np.sqrt(self.problem.total / (weights[filled] @ np.square(fitted)))
        return disparities
