"""Descents on a model: the optimiser's paths, read as runs with a stress at each step."""

from dataclasses import replace

import numpy as np

from .._base.arrays import Floats
from .._base.progress import Progress
from .._base.runs import EXACT, OUT_OF_STEPS, PERFECT, SETTLED, STUCK, Run
from .._base.settings import Settings
from .._base.summary import counted
from .model import Model
from .objectives import best_size
from .optimiser import MEMORY, End, Path, Stopping, minimise
from .problem import Problem
from .terrain import Terrain, laplacian_solver

_ROUGH_STRESS, _ROUGH_TOL = 1e-2, 1e-7  # below these, a rough objective no longer tells downhill from uphill
_ROUGH_NOISE = 1e-6  # of its value
_STEEP = 1e-3  # a descent is stuck if it stops although a plain step promises this share of its squared stress
_REASONS = {End.FLOOR: PERFECT, End.LEVEL: SETTLED, End.OUT_OF_STEPS: OUT_OF_STEPS}


class Descender:
    """Carries batches of configurations downhill on one model."""

    def __init__(self, model: Model, settings: Settings, progress: Progress) -> None:
        self.model, self.settings, self.progress = model, settings, progress
        majorizing = settings.algorithm == "majorization"
        self._memory, solver = 0 if majorizing else MEMORY, laplacian_solver(model.problem, exact=majorizing)
        rough = None if majorizing else model.rough_objective
        self._real, self._rough = Terrain(model, model.objective, solver), rough and Terrain(model, rough, solver)

    def on(self, problem: Problem) -> "Descender":
        """A descender for the same model of another problem, such as a sample."""
        return Descender(
            replace(self.model, problem=problem), replace(self.settings, keep_iterates=False), self.progress
        )

    def begin(self, starts: Floats, tol: float, pace: float = 0.0, rival: float = np.inf) -> list[Run]:
        """Descend from each start by the cheapest means, until two steps lower the squared stress by less than `tol`.

        With a `pace`, a run also stops once it gains less than that share of its lag behind the best, or a rival.
        """
        steps = np.full(len(starts), self.settings.max_iter)
        stopping = Stopping(tol, EXACT**2, steps, pace, rival**2)
        if self._rough:
            stopping = replace(stopping, tol=max(tol, _ROUGH_TOL), floor=_ROUGH_STRESS**2, noise=_ROUGH_NOISE)
        runs = self._descend(self._rough or self._real, self.model.constraint.admit(starts), stopping)
        too_fine = [k for k, run in enumerate(runs) if self._rough and run.stopped == PERFECT]
        for k, run in zip(too_fine, self.resume([runs[k] for k in too_fine], tol, pace), strict=True):
            runs[k] = run
        return runs

    def resume(self, runs: list[Run], tol: float, pace: float = 0.0, on_trust: bool = False) -> list[Run]:
        """Go on with the real objective."""
        if not runs:
            return []
        steps = np.array([self.settings.max_iter - run.steps for run in runs])
        stopping = Stopping(tol, EXACT**2, steps, pace, on_trust=on_trust)
        later = self._descend(self._real, np.array([run.points for run in runs]), stopping)
        return [run.followed_by(rest) for run, rest in zip(runs, later, strict=True)]

    def finish(self, run: Run, tol: float, reached: float) -> Run:
        """Bring a run that has `reached` one tolerance to another, as the real objective measures it."""
        unfinished = tol < reached and run.stopped == SETTLED
        if not self._rough:
            return self.resume([run], tol)[0] if unfinished else run
        if unfinished and run.stress > _ROUGH_STRESS:
            steps = np.array([self.settings.max_iter - run.steps])
            stopping = Stopping(max(tol, _ROUGH_TOL), _ROUGH_STRESS**2, steps, noise=_ROUGH_NOISE)
            run = run.followed_by(self._descend(self._rough, run.points[None], stopping)[0])
        # What a rough objective gets wrong is mostly undone by one or two steps.
        return self.resume([run], tol, on_trust=run.stopped == SETTLED and run.stress > _ROUGH_STRESS)[0]

    def no_worse_than(self, start: Floats, run: Run, tol: float) -> Run:
        """The run, unless a rough objective has led it above its start: then a descent on the real one."""
        if not self._rough:
            return run
        standing = self._descend(self._real, self.model.constraint.admit(start[None]), Stopping(0, 0, np.zeros(1, int)))
        return run if run.stress <= standing[0].stress else self.resume(standing, tol)[0]

    def _descend(self, terrain: Terrain, starts: Floats, stopping: Stopping) -> list[Run]:
        vectors, keep = starts.reshape(len(starts), -1), self.settings.keep_iterates
        paths = minimise(terrain, vectors, stopping, self._memory, keep, self._report)
        return [self._as_run(path, starts.shape[1:], stopping, terrain is self._real) for path in paths]

    def _report(self, values: Floats) -> None:
        n = len(self.model.problem)
        self.progress.update(
            1, lambda: f"{counted(len(values), 'start')}, {n:,} objects, stress {values.min() ** 0.5:.6f}"
        )

    def _as_run(self, path: Path, shape: tuple[int, ...], stopping: Stopping, is_real: bool) -> Run:
        squares, sizes = path.values, np.ones(len(path.values))
        if self.model.space.scales_freely:
            sizes = best_size(squares, path.outward_slopes)
            squares = np.maximum(squares - path.outward_slopes * (1 - sizes) / 2, 0)
        stopped, may_stick = _REASONS[path.end], is_real and not (stopping.pace or self.model.finest_tol)
        if stopped == SETTLED and may_stick and self._is_steep(path, shape, stopping.tol):
            stopped = STUCK
        iterates = None if path.vectors is None else (path.vectors * sizes[:, None]).reshape(-1, *shape)
        return Run(path.vector.reshape(shape) * sizes[-1], np.sqrt(squares), stopped, iterates)

    def _is_steep(self, path: Path, shape: tuple[int, ...], tol: float) -> bool:
        # A space's points may be in other units than its distances, and the promise goes by their square.
        units = 2 * path.vector.reshape(shape).var(axis=0).sum() / self.model.problem.typical**2
        promise = path.promise * (1.0 if self._real.is_flat else units)
        return bool(promise > max(_STEEP, 10 * tol) * path.values[-1] + 1e-13)
