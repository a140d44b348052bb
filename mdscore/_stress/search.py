"""The search for the best of many local minima."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._base.arrays import Floats
from .._base.blas import one_blas_thread
from .._base.errors import ConvergenceWarning, warn
from .._base.progress import Progress
from .descent import OUT_OF_STEPS, Descender, Run
from .escapes import free_trapped_points, shake
from .loss import Loss
from .settings import Settings
from .transforms import Transform

_SCREENING_TOL = 1e-4


@dataclass(frozen=True)
class Outcome:
    best: Run
    stresses: Floats  # where each start ended


def agrees(stress: Any, best: float, share: float = 1e-4) -> Any:
    return stress <= best * (1 + share) + 1e-6


def default_starts(n: int, cost: float) -> int:
    """About half a second's worth at this relative cost per start, down to one from 600 objects on."""
    return max(1 if n >= 600 else 2, min(60, round(4e5 / (6000 + n * n) / cost)))


def search(
    loss: Loss,
    first_start: Floats,
    fresh_start: Callable[[], Floats],
    settings: Settings,
    rng: np.random.Generator,
    title: str,
) -> Outcome:
    """The best run from all the starts, carried to full accuracy."""
    n, transform = len(loss.problem), loss.transform or Transform
    # A start of the user's own, or a request to watch the descent, means that one descent is wanted.
    single = not isinstance(settings.init, str) or settings.algorithm == "majorization"
    count = settings.n_init or (1 if single else default_starts(n, transform.cost * loss.space.cost))
    tol = settings.tol
    if tol is None:  # small tables can afford more digits, unless a single start was asked for to save time
        by_size = min(1e-6, max(1e-6 * (n / 1000) ** 4, 1e-7 if settings.n_init == 1 else 0))
        tol = max(transform.finest_tol, loss.space.finest_tol, by_size)
    show = False if settings.progress is None and n <= 200 and count <= 100 else settings.progress
    with one_blas_thread(), Progress(title, count, "start", show) as progress:
        descender = Descender(loss, settings, lambda stress: progress.update(0, stress))
        runs = [descender.begin(first_start)]
        if count > 1:
            starts = (fresh_start() if k else first_start for k in range(count))
            runs = _screen(descender, starts, max(tol, _SCREENING_TOL), rng, progress)
            runs = _refine(descender, runs, max(tol, 1e-7), rng)
        best = descender.advance(runs[_leader(runs)], tol)
    warn_if_unfinished(best, title, settings)
    return Outcome(best, np.array([run.stress for run in runs]))


def warn_if_unfinished(best: Run, title: str, settings: Settings) -> None:
    if best.stopped == OUT_OF_STEPS:
        warn(
            f"{title} did not converge in max_iter={settings.max_iter} steps; the map and its stress, "
            f"{best.stress:.4f}, are those of the last step. Raise max_iter.",
            ConvergenceWarning,
        )


def _leader(runs: list[Run]) -> int:
    """The best run. Among equals the earliest wins, so that round-off cannot change which map comes back."""
    if len(runs) == 1:
        return 0
    lowest = min(run.stress for run in runs)
    return next(k for k, run in enumerate(runs) if run.stress <= lowest * (1 + 1e-6) + 1e-7)


def _screen(
    descender: Descender, starts: Iterable[Floats], tol: float, rng: np.random.Generator, progress: Progress
) -> list[Run]:
    """A loose descent from each start."""
    runs = []
    for start in starts:
        run = descender.advance(descender.begin(start), tol)
        runs.append(free_trapped_points(descender, run, tol, rng))
        progress.update()
        if descender.settings.n_init is None and runs[-1].stress < 1e-6:
            break
    return runs


def _refine(descender: Descender, runs: list[Run], tol: float, rng: np.random.Generator) -> list[Run]:
    """Settle the runs near the lead. If few starts agree, better minima are likely, so look around the best."""
    lowest = min(run.stress for run in runs)
    for run in runs:
        if run.stress <= lowest * 1.002:
            descender.advance(run, tol)
    leader = _leader(runs)
    if sum(agrees(run.stress, runs[leader].stress) for run in runs) < max(2, len(runs) / 3):
        runs[leader] = shake(descender, runs[leader], 3 * len(runs) // 2, max(tol, _SCREENING_TOL), tol, rng)
    return runs
