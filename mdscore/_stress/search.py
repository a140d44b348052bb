"""The search for the best of many local minima, on a table small enough to descend again and again."""

from collections.abc import Sequence

import numpy as np

from .._base.arrays import Floats
from .._base.runs import SETTLED, Run, agrees
from .descent import Descender
from .escapes import ways_out
from .model import Model
from .starts import Starts

RESOLUTION = 1e-4  # two starts have reached the same minimum if their stresses differ by less than this share
PACE = 0.03  # a start is given up once two steps close less than this share of its gap to the best

# Work is counted in pairs per step; see `Model.cost`.
_WORK_PER_ROUND, _WORK_IN_ALL = 40_000, 250_000
_STARTS_PER_ROUND, _STARTS_IN_ALL = (6, 16), (12, 80)  # the fewest and the most
_WITNESSES = 0.55  # the search ends when this share of a round's worth of starts have reached the best map
_PATIENCE, _FEW_WITNESSES = 2, 3  # or after so many rounds with no gain, or twice as many if few have reached it
_MOST_ESCAPES = 12
_MOST_GAMBLES, _WORK_OF_GAMBLES = 9, 130_000  # in one escape
_FREE_WORK = 800  # so little costs no more than a step's overhead
_GOOD_ENOUGH = 1e-6  # a stress that no other start could usefully lower


def explore(
    descender: Descender, starts: Starts, firsts: Floats, count: int | None, resolution: float = RESOLUTION
) -> list[Run]:
    """Loose descents from `count` starts, `firsts` among them. By default, from as many as the table calls for."""
    cost = descender.model.cost
    per_round = int(np.clip(_WORK_PER_ROUND / cost, *_STARTS_PER_ROUND))
    most = count or int(np.clip(_WORK_IN_ALL / cost, *_STARTS_IN_ALL))
    tol = screening_tol(descender, resolution)
    enough_witnesses = _WITNESSES * per_round * (2 if descender.model.is_rugged else 1)
    runs: list[Run] = []
    parent, best, idle_rounds = firsts[0], np.inf, 0
    while len(runs) < most:
        # 1. Descend from a batch of random starts around the best map so far.
        ready = firsts[: 0 if runs else most]
        fresh = starts.around(parent, max(0, min(per_round, most - len(runs)) - len(ready)))
        batch = descender.begin(np.concatenate([ready, fresh]), tol, _pace(descender.model), rival=best)

        # 2. Free the trapped points of a new leader; on a rugged landscape, those of each round's best.
        lead = leader(batch)
        if descender.model.is_rugged or not agrees(best, batch[lead].stress, resolution):
            batch[lead] = escape(descender, batch[lead], starts.rng, resolution)
        idle_rounds = idle_rounds + 1 if agrees(best, batch[lead].stress, resolution) else 0
        runs += batch
        lead = leader(runs)
        parent, best = runs[lead].points, runs[lead].stress

        # 3. Stop early on an easy table.
        witnesses = sum(agrees(run.stress, best, max(resolution, 100 * descender.model.finest_tol)) for run in runs)
        patience = _PATIENCE if witnesses > _FEW_WITNESSES else 2 * _PATIENCE
        if not count and (best < _GOOD_ENOUGH or witnesses >= enough_witnesses or idle_rounds >= patience):
            break
    return runs


def screening_tol(descender: Descender, resolution: float) -> float:
    """The tolerance at which a descent's stress is known to about this resolution."""
    return max(resolution / 10, descender.model.finest_tol, descender.settings.tol or 0)


def leader(runs: Sequence[Run]) -> int:
    """The best run. Among equals the earliest wins, so that round-off cannot change which map comes back."""
    lowest = min(run.stress for run in runs)
    return next(k for k, run in enumerate(runs) if run.stress <= lowest * (1 + RESOLUTION / 5) + 1e-7)


def escape(descender: Descender, run: Run, rng: np.random.Generator, resolution: float) -> Run:
    """Move a few points elsewhere and descend again, for as long as that pays."""
    model = descender.model
    gambles = _gamble_count(model)
    for _ in range(_MOST_ESCAPES):
        if descender.settings.algorithm != "lbfgs" or run.stopped != SETTLED or run.stress < _GOOD_ENOUGH:
            break
        if not len(starts := ways_out(model, run.points, rng, gambles, resolution)):
            break
        runs = [run, *descender.begin(starts, screening_tol(descender, resolution), _pace(model), rival=run.stress)]
        before, run = run, runs[leader(runs)]
        if agrees(before.stress, run.stress, resolution):
            break
    return run


def _gamble_count(model: Model) -> int:
    if not model.is_rugged:
        return 0
    affordable = min(_MOST_GAMBLES, int(_WORK_OF_GAMBLES / model.cost))
    return max(affordable, min(4 * _MOST_GAMBLES, int(_FREE_WORK / model.cost)))


def _pace(model: Model) -> float:
    return PACE / 10 if model.finest_tol else PACE  # a descent along kinks is slow long before its end
