"""One pass over a square table that adds up something for each object."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arrays import Floats
from .blas import one_blas_thread
from .parallel import Tile, share_out

# From a tile's rows, columns and cells: what to add for the objects of its rows, and for those of its columns.
Term = Callable[[slice, slice, Any], tuple[Floats, Any]]
Piece = tuple[slice, slice, Any]

# A tile stays in cache, and its long rows read well from memory and from disk.
_HEIGHT, _WIDTH = 120, 1000


def strips(rows: slice, columns: slice, whole: bool = False) -> list[Tile]:
    """Tiles that cover a block of the table, or only its part from the diagonal up."""
    return [
        (slice(top, min(top + _HEIGHT, rows.stop)), slice(left, min(left + _WIDTH, columns.stop)))
        for top in range(rows.start, rows.stop, _HEIGHT)
        for left in range(columns.start if whole else max(top, columns.start), columns.stop, _WIDTH)
    ]


def above_diagonal(tile: NDArray[Any], rows: slice, columns: slice) -> NDArray[Any]:
    """The tile, with its cells on and below the table's diagonal set to zero in place."""
    if rows.stop > columns.start:
        edge = tile[:, : rows.stop - columns.start]
        np.copyto(edge, 0, "unsafe", np.tri(len(edge), edge.shape[1], rows.start - columns.start, dtype=bool))
    return tile


@one_blas_thread()
def totals(table: Any, term: Term, width: int, whole: bool = False) -> Floats:
    """`width` sums for each object, over the tiles of an array that reach above its diagonal, or over all."""
    everything = slice(0, len(table))
    pieces = [(*tile, table[tile]) for tile in strips(everything, everything, whole)]
    return piece_totals(pieces, term, (len(table), width))


def piece_totals(pieces: Sequence[Piece], term: Term, shape: tuple[int, ...]) -> Floats:
    """As `totals`, over these tiles, perhaps for a batch. The caller keeps BLAS to one thread."""

    def add_up(hand: Sequence[Piece]) -> Floats:
        sums = np.zeros(shape)
        for rows, columns, tile in hand:
            for_rows, for_columns = term(rows, columns, tile)
            sums[..., rows, :] += for_rows
            sums[..., columns, :] += for_columns
        return sums

    first, *others = share_out(add_up, pieces, fewest=10)
    return sum(others, first)
