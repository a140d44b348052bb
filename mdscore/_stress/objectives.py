"""Raw stress Σw(d̂ − δ)² and its gradient, for a batch of configurations."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .._base.arrays import Floats
from .._base.parallel import upper_tiles
from .._base.totals import Piece, piece_totals
from ..spaces._frames import Frame
from ..spaces._space import Space
from .pairs import pair_list
from .problem import Block, Problem
from .transforms import TransformMaker

Objective = Callable[[Floats], tuple[Floats, Floats]]

_MOST_KEPT = 600  # objects up to which the tiles are kept ready; a larger table is read again for each step


class ListedStress:
    """Over a list of pairs, whose disparities d̂ come from a transform."""

    def __init__(self, problem: Problem, space: Space, make_transform: TransformMaker) -> None:
        listing = problem.listing()
        self.transform, self.total = make_transform(listing.targets, listing.weights), problem.total
        self.cells = listing.cells[self.transform.order]
        self.pairs = pair_list(problem, space, self.cells)

    def __call__(self, points: Floats) -> tuple[Floats, Floats]:
        distances, pull_back = self.pairs.measure(points)
        losses, slopes = self.transform.loss(distances, self.total)
        return losses, 2 * pull_back(slopes)


class TiledStress:
    """Over all the tiles of the table, with d̂ = d. Nothing of the table's size is stored."""

    def __init__(self, problem: Problem, space: Space) -> None:
        self.problem, self.space = problem, space
        self.kept = len(problem) <= _MOST_KEPT
        self.pieces = [
            (*tile, _in_floats(problem.block(tile)) if self.kept else tile) for tile in upper_tiles(len(problem))
        ]

    def __call__(self, points: Floats) -> tuple[Floats, Floats]:
        read = (lambda block, _: block) if self.kept else (lambda tile, _: self.problem.block(tile))
        return tiled_stress(self.space._frame(points), self.pieces, read)


def _in_floats(block: Block) -> Block:
    targets, weights = block
    return targets, None if weights is None else weights.astype(float, copy=False)


def tiled_stress(frame: Frame, pieces: Sequence[Piece], read: Callable[[Any, Floats], Block]) -> tuple[Floats, Floats]:
    """Raw stress over square tiles of the upper triangle. `read` makes a block from a piece and its distances."""
    count, n, _ = frame.points.shape
    parts = {}

    def pulls(rows: slice, columns: slice, piece: Any) -> tuple[Floats, Any]:
        distances = frame.distances(rows, columns)
        targets, weights = read(piece, distances)
        misses = distances - targets
        slopes = misses if weights is None else np.multiply(misses, weights, dtype=misses.dtype)
        flat_slopes, flat_misses = slopes.reshape(count, -1), misses.reshape(count, -1)
        if rows != columns:
            parts[rows.start, columns.start] = np.vecdot(flat_slopes, flat_misses)
            return frame.pulls(rows, columns, distances, slopes, overwrite=True)
        flat_slopes[:, :: slopes.shape[1] + 1] = 0
        parts[rows.start, columns.start] = np.vecdot(flat_slopes, flat_misses) / 2  # it holds each pair twice
        return frame.pulls_within(rows, distances, slopes), 0.0

    sums = piece_totals(pieces, pulls, (count, n, frame.width))
    # Added in a fixed order, whichever thread finished first.
    return np.add.reduce([parts[key] for key in sorted(parts)], dtype=float), 2 * frame.gradient(sums)


def best_size(squares: Floats, outward_slopes: Any) -> Floats:
    """By how much to multiply a map, from its normalised raw stress and that stress's slope along the map itself.

    By Euler's identity half the slope is Σw(δ − d̂)δ. The stress at that size is squares − slope·(1 − size)/2.
    """
    return 1 - outward_slopes / 2 / (1 - squares + outward_slopes)
