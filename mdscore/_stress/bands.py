"""Non-metric stress with no sorting: the regression runs on the means of bins, and all else on tiles."""

from collections.abc import Sequence

import numpy as np
import scipy  # its parts load on first use

from .._base.arrays import Floats, Indices
from .._base.parallel import share_out, upper_tiles
from .._base.totals import Piece
from ..spaces._euclidean import FlatFrame
from .objectives import tiled_stress
from .problem import Block, Problem
from .transforms import Monotone

_MOST_BANDS, _MOST_CUTS = 30_000, 4000


class BandedStress:
    """Nearly the real objective. A band is a run of nearly equal dissimilarities, and is one bin.

    A large primary tie is a band of its own, and is cut into bins by distance.
    """

    def __init__(self, problem: Problem, cells: Indices, transform: Monotone) -> None:
        self.problem, count = problem, len(cells)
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
        table = np.zeros(problem.table.shape, np.int32)
        table.ravel()[cells] = np.repeat(first_bins.astype(np.int32), sizes)
        self.pieces = []
        for rows, columns in upper_tiles(len(problem)):
            bins = table[rows, columns] + (table[rows, columns].T if rows == columns else 0)
            weights = None if problem.uniform else problem.block((rows, columns))[1]
            self.pieces.append((rows, columns, (bins.astype(np.intp), weights)))
        self.band_weights = np.bincount(np.repeat(first_bins, sizes), transform.weights, self.bin_count).astype(float)

    def __call__(self, batch: Floats) -> tuple[Floats, Floats]:
        losses, gradients = zip(*map(self._evaluate, batch), strict=True)
        return np.concatenate(losses), np.concatenate(gradients)

    def _evaluate(self, points: Floats) -> tuple[Floats, Floats]:
        frame, reach = FlatFrame(points[None]), 2.001 * np.linalg.norm(points - points.mean(axis=0), axis=1).max()
        cuts_per_length = self.cuts / reach

        def bins_of(first_bins: Indices, distances: Floats) -> Indices:
            if not self.has_cuts:
                return first_bins
            return first_bins + (distances * cuts_per_length.take(first_bins)).astype(np.intp)

        def tally(hand: Sequence[Piece]) -> Floats:
            totals = np.zeros((2, self.bin_count))
            for rows, columns, (first_bins, weights) in hand:
                distances, share = frame.distances(rows, columns), 0.5 if rows == columns else 1.0
                bins = bins_of(first_bins, distances).ravel()
                weights = None if weights is None else weights.ravel()
                weighted = distances.ravel() if weights is None else distances.ravel() * weights
                totals[0] += share * np.bincount(bins, weighted, self.bin_count)
                if self.has_cuts:
                    totals[1] += share * np.bincount(bins, weights, self.bin_count)
            return totals

        sums, weights = np.sum(share_out(tally, self.pieces), axis=0)
        disparities = self._regression(sums, weights if self.has_cuts else self.band_weights)

        def read(piece: tuple[Indices, Floats | None], distances: Floats) -> Block:
            return disparities.take(bins_of(piece[0], distances)), piece[1]

        return tiled_stress(frame, self.pieces, read)

    def _regression(self, sums: Floats, weights: Floats) -> Floats:
        """Each bin's disparity, scaled as `Transform.loss` scales them."""
        filled, disparities = np.flatnonzero(weights[1:]) + 1, np.zeros(len(sums))
        fitted = scipy.optimize.isotonic_regression(sums[filled] / weights[filled], weights=weights[filled]).x
        disparities[filled] = fitted * np.sqrt(self.problem.total / (weights[filled] @ np.square(fitted)))
        return disparities
