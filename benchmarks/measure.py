"""Timing one call, in a process of its own."""

import multiprocessing
import re
import warnings
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter, sleep
from typing import Any

REPEAT_SECONDS = 0.35
MOST_REPEATS = 50
_OWN_PROCESS = Path("/proc/self")


@dataclass(frozen=True)
class Measurement:
    seconds: float
    megabytes: float  # the peak beyond what was held before the call
    answer: Any


# None stands for a peer that is not installed.
Contender = Callable[[], Measurement | None]


@dataclass(frozen=True)
class Race:
    """One job on one input. The first contender is ours."""

    job: str
    family: str
    n: int
    contenders: Callable[[], Mapping[str, Contender]]  # builds the input, so a race that is not run costs nothing
    score_name: str = ""
    score: Callable[[Any], float] | None = None


_task: Callable[[], Measurement]  # a forked process inherits this, so inputs are never copied or pickled


def timed(
    call: Callable[..., Any], prepare: Callable[[], Any] | None = None, seconds: float = REPEAT_SECONDS
) -> Callable[[], Measurement]:
    """Measures ``call()``, or ``call(prepare())`` without the preparation: the best of `seconds` of calls.

    Each contender gets a new process, so that none meets another's spinning threads or freed memory.
    """

    def contender() -> Measurement:
        global _task
        _task = lambda: _measure(call, () if prepare is None else (prepare(),), seconds)  # noqa: E731
        with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
            return pool.submit(_run_task).result()

    return contender


def _run_task() -> Measurement:
    warnings.simplefilter("ignore")
    return _task()


def _measure(call: Callable[..., Any], arguments: tuple[Any, ...], seconds: float) -> Measurement:
    sleep(0.12)  # the preparation's BLAS threads go to sleep
    (_OWN_PROCESS / "clear_refs").write_text("5")  # resets the high-water mark
    before, times = _megabytes("VmRSS"), list[float]()
    # A first call may be slow only because its memory is new, so it can run well over and still get a second.
    while not times or (sum(times) < seconds * (4 if len(times) == 1 else 1) and len(times) < MOST_REPEATS):
        answer = None
        start = perf_counter()
        answer = call(*arguments)
        times.append(perf_counter() - start)
        if len(times) == 1:
            peak = _megabytes("VmHWM") - before
    return Measurement(min(times), peak, answer)


def _megabytes(name: str) -> float:
    return int(re.findall(rf"{name}:\s*(\d+)", (_OWN_PROCESS / "status").read_text())[0]) * 1024 / 1e6
