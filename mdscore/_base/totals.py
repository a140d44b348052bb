"""One pass over a square table that adds up something for each object, wherever the table is kept."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any
from uuid import uuid4

import numpy as np
from numpy.typing import NDArray

from .arrays import Floats, is_dask
from .blas import one_blas_thread
from .parallel import Tile, share_out, spans

# From a tile's rows, columns and cells: what to add for the objects of its rows, and for those of its columns.
Term = Callable[[slice, slice, NDArray[Any]], tuple[Floats, Floats]]
Piece = tuple[slice, slice, NDArray[Any]]
# The totals of runs of objects, by each run's start and stop.
_Parts = dict[tuple[int, int], Floats]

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
    """`width` sums for each object, over the tiles of a NumPy or Dask array that reach above its diagonal, or all."""
    if is_dask(table):
        return _dask_totals(table, term, width, whole)
    everything = slice(0, len(table))
    pieces = [(*tile, table[tile]) for tile in strips(everything, everything, whole)]
    return piece_totals(pieces, term, (len(table), width))


def piece_totals(pieces: Sequence[Piece], term: Term, shape: tuple[int, int]) -> Floats:
    """As `totals`, over these tiles. The caller keeps BLAS to one thread."""

    def add_up(hand: Sequence[Piece]) -> Floats:
        sums = np.zeros(shape)
        for rows, columns, tile in hand:
            for_rows, for_columns = term(rows, columns, tile)
            sums[rows] += for_rows
            sums[columns] += for_columns
        return sums

    first, *others = share_out(add_up, pieces, fewest=10)
    return sum(others, first)


def _dask_totals(table: Any, term: Term, width: int, whole: bool) -> Floats:
    """A task for each chunk as it stands. No task needs two chunks, so any chunking streams."""
    import dask

    # `map_blocks` lets Dask fuse reading a chunk with using it, so that chunks never pile up on a worker.
    # The term is sent once, since it holds vectors as long as the table.
    sent = dask.delayed(partial(_chunk_totals, term, width, whole), name=f"mdscore-term-{uuid4().hex}")
    results = table.map_blocks(
        _boxed, sent, chunks=(1, 1), meta=np.empty((0, 0), object), name=f"mdscore-{uuid4().hex}"
    )
    tops, rights = np.cumsum([0, *table.chunks[0][:-1]]), np.cumsum(table.chunks[1])
    parts = [boxed[0, 0] for boxed in results.to_delayed()[whole | (rights > tops[:, None])]]
    while len(parts) > 1:
        parts = [dask.delayed(_merged)(parts[group]) for group in spans(len(parts), 8)]
    sums = np.zeros((len(table), width))
    for (start, stop), part in parts[0].compute().items():
        sums[start:stop] += part
    return sums


def _boxed(chunk: NDArray[Any], work: Callable[..., _Parts], block_info: Any = None) -> NDArray[Any]:
    return np.array([[work(chunk, *(slice(*ends) for ends in block_info[0]["array-location"]))]])


def _chunk_totals(term: Term, width: int, whole: bool, chunk: NDArray[Any], rows: slice, columns: slice) -> _Parts:
    by_rows, by_columns = np.zeros((chunk.shape[0], width)), np.zeros((chunk.shape[1], width))
    for i, j in strips(rows, columns, whole):
        down = slice(i.start - rows.start, i.stop - rows.start)
        across = slice(j.start - columns.start, j.stop - columns.start)
        for_rows, for_columns = term(i, j, chunk[down, across])
        by_rows[down] += for_rows
        by_columns[across] += for_columns
    return _merged([{(rows.start, rows.stop): by_rows}, {(columns.start, columns.stop): by_columns}])


def _merged(parts: Iterable[_Parts]) -> _Parts:
    merged: _Parts = {}
    for part in parts:
        merged |= {run: sums + merged.get(run, 0) for run, sums in part.items()}
    return merged
