"""A progress bar that stays out of sight on short runs."""

from collections.abc import Callable
from time import monotonic
from typing import Any, Self

_PATIENCE_SECONDS = 2.0


class Progress:
    """`show` is True for always, False for never, and None for once the run has proved long."""

    def __init__(self, title: str, total: int | None, unit: str, show: bool | None) -> None:
        self._options = {"desc": title, "total": total, "unit": unit, "leave": False, "miniters": 0}
        self._due = monotonic() + (_PATIENCE_SECONDS if show is None else 0.0 if show else float("inf"))
        self._bar: Any = None
        self._done = 0

    def update(self, steps: int = 1, note: Callable[[], str] | None = None) -> None:
        """Count some steps. The note is asked for only if the bar is on show."""
        self._done += steps
        if monotonic() < self._due:
            return
        if self._bar is None:
            from tqdm import tqdm

            class Bar(tqdm):
                monitor_interval = 0  # the monitor is a thread

            self._bar = Bar(initial=self._done, **self._options)
        if note is not None:
            self._bar.set_postfix_str(note(), refresh=False)
        self._bar.update(self._done - self._bar.n)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        if self._bar is not None:
            self._bar.close()
