"""From a model to its best map: which search to run, and how far to carry the winner."""

from collections.abc import Callable, Iterable

import numpy as np

from .._base.arrays import Floats, random_generator
from .._base.blas import one_blas_thread
from .._base.progress import Progress
from .._base.runs import Outcome
from .._base.settings import Settings
from ..spaces._euclidean import Euclidean
from .coarse import coarse_to_fine, has_clear_clusters
from .descent import Descender
from .model import Model
from .problem import Problem
from .search import explore, leader
from .starts import Starts
from .stitching import stitched

_LARGEST_EXPLORED, _LARGEST_CLUSTERED = 300, 120  # objects; a larger table is searched on samples
_USUAL_TOL = 1e-6
# By the number of objects. The last steps of a very large descent move a few points, and the stress by 0.1 % or less.
_DEFAULT_TOLS = {30: 1e-12, 1000: _USUAL_TOL, 2000: _USUAL_TOL, 10_000: 3e-5}
_FEW_KNOWN = 0.3  # with a smaller share of the pairs, a sample cannot be mapped and the classical start often folds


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
        note, reached = "", tol
        if count == 1:
            runs = descender.begin(first[None], tol)
        elif count is None and _needs_samples(model.problem):
            reached = max(tol, _USUAL_TOL)
            runs, note = coarse_to_fine(descender, starts, first, reached)
        else:
            runs, reached = explore(descender, starts, np.array([first, *_stitched_start(model)]), count), np.inf
        lead = leader(runs)
        runs[lead] = descender.finish(runs[lead], tol, reached)
        if not isinstance(settings.init, str):
            runs[lead] = descender.no_worse_than(first, runs[lead], tol)
    return Outcome(runs[lead], np.array([run.stress for run in runs]), note)


def final_tol(model: Model, settings: Settings) -> float:
    """The user's tolerance, or else as many digits as a table of this size can afford."""
    if settings.tol is not None:
        return settings.tol
    sizes, tols = np.log(list(_DEFAULT_TOLS.items())).T
    by_size = float(np.exp(np.interp(np.log(len(model.problem)), sizes, tols)))
    if model.problem.is_sparse:  # few pairs are cheap, however many the objects
        by_size = min(by_size, _USUAL_TOL)
    if settings.n_init == 1:  # asked for to save time
        by_size = max(by_size, _USUAL_TOL / 10)
    return max(by_size, model.finest_tol)


def _needs_samples(problem: Problem) -> bool:
    """Whether the starts that the table calls for would take too long on all of it."""
    if len(problem) > _LARGEST_EXPLORED:
        return problem.known_share >= _FEW_KNOWN
    return len(problem) > _LARGEST_CLUSTERED and has_clear_clusters(problem)


def _stitched_start(model: Model) -> list[Floats]:
    may_fold = model.problem.known_share < _FEW_KNOWN and isinstance(model.space, Euclidean)
    return stitched(model.problem, model.space.dimension) if may_fold else []
