"""Keep BLAS to one thread inside our loops.

NumPy and SciPy each ship a BLAS whose idle threads spin. A loop that alternates between the two, or
that runs threads of its own, is then many times slower than it is with a single BLAS thread.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from threading import Lock
from typing import Any

_limiting = Lock()


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


@contextmanager
def one_blas_thread() -> Iterator[None]:
    # Only the thread that set the limit can lift it, so a fit that overlaps another leaves it alone.
    if not _limiting.acquire(blocking=False):
        yield
        return
    try:
        with _blas().limit(limits=1):
            yield
    finally:
        _limiting.release()
