"""Keep BLAS to one thread inside our loops.

NumPy and SciPy each ship a BLAS whose idle threads spin. A loop that alternates between the two, or
that runs threads of its own, is then many times slower than it is with a single BLAS thread.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from threading import Lock
from typing import Any

_lock = Lock()
_holders = 0
_users_counts: list[int] = []


@cache
def _libraries() -> list[Any]:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas").lib_controllers


@contextmanager
def one_blas_thread() -> Iterator[None]:
    # Counted under a lock, so that overlapping fits still restore the user's own setting.
    global _holders
    with _lock:
        if not _holders:
            _users_counts[:] = [library.num_threads for library in _libraries()]
            for library in _libraries():
                library.set_num_threads(1)
        _holders += 1
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            if not _holders:
                for library, count in zip(_libraries(), _users_counts, strict=True):
                    library.set_num_threads(count)
