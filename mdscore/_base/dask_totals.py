"""`totals` over a Dask array."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any
from uuid import uuid4

import numpy as np
from numpy.typing import NDArray

from .arrays import Floats, unmasked
from .blas import one_blas_thread
from .parallel import spans
from .totals import Term, strips

# The totals of runs of objects, by each run's start and stop.
_Parts = dict[tuple[int, int], Floats]


@one_blas_thread()
def dask_totals(table: Any, term: Term, width: int, whole: bool) -> Floats:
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
    return np.array([[work(unmasked(chunk), *(slice(*ends) for ends in block_info[0]["array-location"]))]])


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
