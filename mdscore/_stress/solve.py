"""From a model to its best map: which search to run, and how far to carry the winner."""

from collections.abc import Callable, Iterable

import numpy as np

from .._base.arrays import Floats, random_generator
from .._base.blas import one_blas_thread
from .._base.progress import Progress
from .._base.runs import Outcome, Run
from .._base.settings import Settings
from ..spaces._euclidean import Euclidean
from .coarse import coarse_to_fine
from .descent import Descender
from .model import Model
from .search import explore, leader
from .starts import Starts
from .stitching import stitched

_LARGEST_EXPLORED = 200  # objects; a larger table is searched on samples
_STITCHED_SHARE = 0.4  # with fewer of the pairs known, the classical start often folds
_COARSE_SHARE = 0.2  # with fewer, a sample has too few pairs to be mapped


def solve(
    model: Model,
    settings: Settings,
    title: str,
    shrink: float = 1.0,
    guesses: Callable[[], Iterable[Floats]] | None = None,
) -> Outcome:
    """The best run from all the starts, at full accuracy. `Starts` explains `shrink` and `guesses`."""
    starts, tol = Starts(model, random_generator(settings.rng), shrink, guesses), final_tol(model, settings)
    # A start of the user's own, or a request to watch the descent, means that one descent is wanted.
    one_wanted = not isinstance(settings.init, str) or settings.algorithm == "majorization"
    count = settings.n_init or (1 if one_wanted else None)
    is_brief = len(model.problem) <= _LARGEST_EXPLORED and (count or 0) <= 100
    show = False if settings.progress is None and is_brief else settings.progress
    with one_blas_thread(), Progress(title, None, "step", show) as progress:
        first, descender = starts.first(settings.init), Descender(model, settings, progress)
        if count == 1:
            runs, note, reached = descender.begin(first[None], tol), "", tol
        else:
            (runs, note), reached = _search(descender, starts, first, count), np.inf
        lead = leader(runs)
        runs[lead] = descender.finish(runs[lead], tol, reached)
    return Outcome(runs[lead], np.array([run.stress for run in runs]), note)


def final_tol(model: Model, settings: Settings) -> float:
    """The user's tolerance, or else as many digits as a table of this size can afford."""
    if settings.tol is not None:
        return settings.tol
    loosest, tightest = 1e-6, 1e-7 if settings.n_init == 1 else 1e-12  # a single start is asked for to save time
    by_size = np.clip(loosest * (len(model.problem) / 1000) ** 4, tightest, loosest)
    return max(float(by_size), model.finest_tol)


def _search(descender: Descender, starts: Starts, first: Floats, count: int | None) -> tuple[list[Run], str]:
    problem, firsts = descender.model.problem, [first]
    if problem.known_share < _STITCHED_SHARE and isinstance(descender.model.space, Euclidean):
        firsts += stitched(problem, first.shape[1])
    if count or len(problem) <= _LARGEST_EXPLORED or problem.known_share < _COARSE_SHARE or len(firsts) > 1:
        return explore(descender, starts, np.array(firsts), count), ""
    return coarse_to_fine(descender, starts, first)
