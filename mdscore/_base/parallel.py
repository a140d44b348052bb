"""Work on a table in cache-sized pieces, on several cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from threading import Barrier
from typing import TypeVar

Piece = TypeVar("Piece")
Result = TypeVar("Result")
Tile = tuple[slice, slice]

TILE_SIDE = 256
# Below this many pieces, handing work to a thread costs more than it saves.
_FEWEST_SHARED = 6


def spans(n: int, step: int) -> list[slice]:
    """Consecutive slices of at most `step` that cover range(n)."""
    return [slice(start, min(start + step, n)) for start in range(0, n, step)]


def upper_tiles(n: int, side: int = TILE_SIDE) -> list[Tile]:
    """Square tiles that cover the diagonal and everything above it."""
    edges = spans(n, side)
    return [(rows, columns) for i, rows in enumerate(edges) for columns in edges[i:]]


def core_count() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, 8)


@cache
def _pool(process_id: int) -> ThreadPoolExecutor | None:
    """A pool for this process, since threads do not survive a fork. None where no thread can be started."""
    pool, all_started = ThreadPoolExecutor(core_count(), thread_name_prefix="mdscore"), Barrier(core_count())
    try:
        for _ in range(core_count()):
            pool.submit(all_started.wait)  # keeps each thread busy, so that the next is started now too
    except RuntimeError:
        all_started.abort()
        pool.shutdown(cancel_futures=True)
        return None
    return pool


def share_out(
    work: Callable[[Sequence[Piece]], Result], pieces: Sequence[Piece], fewest: int = _FEWEST_SHARED
) -> list[Result]:
    """Deal the pieces to the cores and call `work` once on each hand. `work` must not share out again."""
    if len(pieces) < fewest or not (pool := _pool(os.getpid())):
        return [work(pieces)]
    cores = core_count()
    others = [pool.submit(work, pieces[hand::cores]) for hand in range(1, cores)]
    return [work(pieces[::cores]), *(other.result() for other in others)]


def in_turn(work: Callable[[Piece], Result], pieces: Iterable[Piece]) -> Iterator[Result]:
    """`map` on all the cores, which draws only a few pieces ahead. `work` must not share out."""
    if not (pool := _pool(os.getpid())):
        yield from map(work, pieces)
        return
    pending = deque[Future[Result]]()
    for piece in pieces:
        pending.append(pool.submit(work, piece))
        if len(pending) > 2 * core_count():
            yield pending.popleft().result()
    yield from (future.result() for future in pending)
