"""Lists of pairs: their distances in a batch of configurations, and the way back to a gradient."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

import numpy as np
import scipy  # its parts load on first use

from .._base.arrays import Floats, Indices
from .._base.parallel import Tile, share_out, upper_tiles
from .._base.totals import piece_totals
from ..spaces._euclidean import Euclidean
from ..spaces._space import Space
from .problem import Problem

# From a slope for each pair of each configuration: the gradients of Σ slope·distance. It may overwrite the slopes.
PullBack = Callable[[Floats], Floats]

_MOST_DENSE = 26  # objects up to which a dense product with the incidence matrix is the fastest way


class PairList(Protocol):
    def measure(self, points: Floats) -> tuple[Floats, PullBack]:
        """A row of distances for each configuration."""


def pair_list(problem: Problem, space: Space, cells: Indices) -> PairList:
    """These cells of the table, in this order."""
    if isinstance(space, Euclidean) and (problem.is_sparse or len(problem) <= _MOST_DENSE):
        return Edges(len(problem), *np.divmod(cells, len(problem)))
    return TiledPairs(len(problem), space, cells)


class Edges:
    """Pairs in flat space, at a cost that follows their number."""

    def __init__(self, n: int, first: Indices, second: Indices) -> None:
        pairs = np.arange(len(first))
        if n <= _MOST_DENSE:
            self.incidence: Any = np.zeros((n, len(pairs)))
            self.incidence[first, pairs], self.incidence[second, pairs] = 1, -1
        else:
            ends = np.concatenate([first, second]), np.tile(pairs, 2)
            self.incidence = scipy.sparse.csc_array((np.repeat([1.0, -1.0], len(pairs)), ends), (n, len(pairs)))

    def measure(self, points: Floats) -> tuple[Floats, PullBack]:
        count, n, m = points.shape
        gaps = np.ascontiguousarray(points.mT.reshape(-1, n) @ self.incidence).reshape(count, m, -1)
        distances = np.sqrt(np.einsum("bkp,bkp->bp", gaps, gaps) + 1e-200)

        def pull_back(slopes: Floats) -> Floats:
            pulls = gaps * np.divide(slopes, distances, out=slopes)[:, None]
            return (pulls.reshape(count * m, -1) @ self.incidence.T).reshape(count, m, n).mT

        return distances, pull_back


class TiledPairs:
    """Most or all of the pairs, in any space, picked from tiles of the square table."""

    def __init__(self, n: int, space: Space, cells: Indices) -> None:
        self.space, self.cells, self.tiles = space, cells, upper_tiles(n)
        self.distances = self.slopes = np.empty((0, n, n))

    def measure(self, points: Floats) -> tuple[Floats, PullBack]:
        count, n, _ = points.shape
        if count > len(self.slopes):
            self.distances, self.slopes = np.empty((count, n, n)), np.zeros((count, n, n))
        frame, square, slope_square = self.space._frame(points), self.distances[:count], self.slopes[:count]

        def fill(tiles: Sequence[Tile]) -> None:
            for rows, columns in tiles:
                frame.distances(rows, columns, out=square[:, rows, columns])

        def pulls(rows: slice, columns: slice, slopes: Floats) -> tuple[Floats, Floats]:
            return frame.pulls(rows, columns, square[:, rows, columns], slopes)

        def pull_back(slopes: Floats) -> Floats:
            for cells, own in zip(slope_square.reshape(count, -1), slopes, strict=True):
                cells[self.cells] = own
            pieces = [(rows, columns, slope_square[:, rows, columns]) for rows, columns in self.tiles]
            return frame.gradient(piece_totals(pieces, pulls, (count, n, frame.width)))

        share_out(fill, self.tiles)
        return square.reshape(count, -1).take(self.cells, axis=1), pull_back
