"""From the outcome of a search to a result, with the warnings that it calls for."""

from typing import Any, TypeVar

import numpy as np

from .._base.arrays import Floats, frozen
from .._base.errors import ConvergenceWarning, DegenerateWarning, warn
from .._base.runs import OUT_OF_STEPS, PERFECT, STUCK, Outcome, Run
from .._base.settings import Settings
from .._maps.procrustes import align
from .._spectral.orientation import principal_axes
from .._stress.model import Model
from .._stress.rigidity import undetermined
from .._stress.solve import solve
from .._tables.dissimilarities import Dissimilarities
from .collapse import clear_surplus_axes, degeneracy
from .iterative import IterativeEmbedding

Result = TypeVar("Result", bound=IterativeEmbedding)


def flat_map(
    result: type[Result], table: Dissimilarities, model: Model, settings: Settings, *, title: str, words: str
) -> Result:
    """Search, check the best map for degeneracy, and turn it onto its principal axes."""
    outcome = solve(model, settings, title)
    run = outcome.best
    warn_if_unfinished(run, title, settings)
    doubt = undetermined(model.problem, model.space.dimension) or degeneracy(model, run)
    coordinates = principal_axes(run.points, table.labels) * model.problem.unit
    if run.stopped != OUT_OF_STEPS:
        clear_surplus_axes(coordinates)
    return result(
        coordinates=coordinates,
        iterates=_carried_along(run.iterates, run.points, coordinates),
        _ordinal=bool(model.transform and model.transform.ordinal),
        **search_record(table, model, outcome, title, words, doubt),
    )


def search_record(
    table: Dissimilarities, model: Model, outcome: Outcome, title: str, words: str, doubt: str
) -> dict[str, Any]:
    """The fields that every result of a search has. A doubt about the map is also given as a warning."""
    problem, run = model.problem, outcome.best
    if problem.weights is not None:
        words += ", Sammon's weights" if problem.sammon else ", pair weights"
    if problem.incomplete:
        words += f", missing pairs left out ({np.count_nonzero(np.isnan(table.values)) // 2:,})"
    if doubt:
        warn(doubt, DegenerateWarning)
    return {
        "labels": table.labels,
        "dissimilarities": table,
        "method": title,
        "model": words,
        "history": frozen(run.history),
        "stopped": "the stress reached zero" if doubt and run.stopped == PERFECT else run.stopped,
        "start_stresses": frozen(outcome.stresses),
        "_problem": problem,
        "_make_transform": model.make_transform,
        "_search_note": outcome.note,
        "_doubt": doubt.split(". ")[0],
    }


def warn_if_unfinished(run: Run, title: str, settings: Settings) -> None:
    if run.stopped == OUT_OF_STEPS:
        warn(
            f"{title} did not converge in max_iter={settings.max_iter} steps; the map and its stress, "
            f"{run.stress:.4f}, are those of the last step. Raise max_iter.",
            ConvergenceWarning,
        )
    elif run.stopped == STUCK:
        warn(
            f"{title} did not converge: at stress {run.stress:.4f} {STUCK}, although the gradient is not zero. "
            "In a space of your own, check its gradients, or set its finest_tol if its distances have kinks.",
            ConvergenceWarning,
        )


def _carried_along(iterates: Floats | None, before: Floats, after: Floats) -> Floats | None:
    """The iterates, moved in the way that took the final map from `before` to `after`."""
    if iterates is None:
        return None
    move = align(before, after, True, ())
    return frozen(move.scale * iterates @ move.rotation[: before.shape[1]] + move.translation)
