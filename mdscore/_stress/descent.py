"""One descent from one start, by L-BFGS or by majorization."""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import sqrt

import numpy as np
import scipy  # its parts load on first use
from scipy.linalg import cho_factor, cho_solve

from .._base.arrays import Floats
from .loss import Loss, LossFunction
from .rough import rough_version
from .settings import Settings

EXACT = 2e-8  # stress below this is round-off
_ROUGH_STRESS, _ROUGH_TOL = 1e-2, 1e-7  # below these, a rough loss no longer tells downhill from uphill

SETTLED = "the stress stopped falling"
PERFECT = "the fit is exact"
OUT_OF_STEPS = "it reached max_iter"


@dataclass
class Run:
    """A descent so far: where it stands, and the stress after each step."""

    points: Floats
    history: list[float] = field(default_factory=list)
    iterates: list[Floats] = field(default_factory=list)
    stopped: str = ""

    @property
    def stress(self) -> float:
        return self.history[-1]

    def should_stop(self, tol: float, patience: int, max_iter: int) -> bool:
        """Whether the last `patience` steps gained too little, or the steps ran out. Notes the reason."""
        history = self.history
        if self.stress < EXACT:
            self.stopped = PERFECT
        elif len(history) > patience and abs(history[-1 - patience] ** 2 - self.stress**2) <= tol * self.stress**2:
            self.stopped = SETTLED
        elif len(history) > max_iter:
            self.stopped = OUT_OF_STEPS
        return bool(self.stopped)


@dataclass
class Descender:
    """Carries runs downhill on one loss."""

    loss: Loss
    settings: Settings
    on_step: Callable[[float], None]

    def __post_init__(self) -> None:
        problem = self.loss.problem
        self._stiffness = problem.row_weights if problem.twins is None else problem.row_weights[problem.twins]
        self._rough = rough_version(self.loss) if self.settings.algorithm == "lbfgs" else None
        self._solve_laplacian: Callable[[Floats], Floats] = lambda gradient: gradient / len(problem)
        if self.settings.algorithm == "majorization" and problem.weights is not None:
            factor = cho_factor(
                np.diag(problem.row_weights) - problem.weights + problem.row_weights.mean() / len(problem)
            )
            self._solve_laplacian = lambda gradient: cho_solve(factor, gradient)

    def begin(self, start: Floats) -> Run:
        """A run standing at `start`, with any duplicates brought together."""
        twins = self.loss.problem.twins
        return Run(start if twins is None else start[twins])

    def advance(self, run: Run, tol: float) -> Run:
        """Go on until a step lowers the squared stress by less than the share `tol`."""
        run.stopped = OUT_OF_STEPS if len(run.history) > self.settings.max_iter else ""
        if self._rough and not run.history:
            self._lbfgs(self._rough, run, max(tol, _ROUGH_TOL), _ROUGH_STRESS)
            self._confirm(run, tol)
        if not run.stopped and self.settings.algorithm == "majorization":
            self._majorize(run, tol)
        elif not run.stopped:
            self._lbfgs(self.loss, run, tol, EXACT)
        return run

    def _confirm(self, run: Run, tol: float) -> None:
        """Measure the end of a rough descent again with the real loss, and reopen it unless that is level too.

        What a rough loss gets wrong is mostly undone by one or two steps like majorization's.
        """
        del run.history[-1], run.iterates[-1:]
        points = run.points
        for _ in range(3):
            loss, gradient = self._evaluate(self.loss, points)
            self._record(run, points, loss, gradient)
            step = gradient / (2 * self._stiffness[:, None])
            if run.stress < _ROUGH_STRESS or len(run.history) > self.settings.max_iter:
                break
            if np.vdot(step, gradient) <= tol * loss:
                run.stopped = SETTLED
                return
            points = points - step
        run.stopped = ""
        run.should_stop(0, len(run.history), self.settings.max_iter)

    def _evaluate(self, function: LossFunction, points: Floats) -> tuple[float, Floats]:
        loss, gradient = function(points)
        twins = self.loss.problem.twins
        if twins is not None:  # duplicates move as one
            shared = np.zeros(gradient.shape)
            np.add.at(shared, twins, gradient)
            gradient = shared[twins] / np.bincount(twins)[twins, None]
        return loss, gradient

    def _record(self, run: Run, points: Floats, loss: float, gradient: Floats) -> None:
        total, size = self.loss.problem.total, 1.0
        if self.loss.space.scales_freely:
            # Euler's identity gives Σw(δ − d̂)δ, and from it the best size and the stress at that size.
            excess = float(np.vdot(points, gradient)) / 2
            squares = total - loss + 2 * excess
            loss, size = loss - excess * excess / squares, 1 - excess / squares
        run.points = points * size
        run.history.append(sqrt(max(loss, 0) / total))
        if self.settings.keep_iterates:
            run.iterates.append(run.points)
        self.on_step(run.stress)

    def _majorize(self, run: Run, tol: float) -> None:
        points, resumed = run.points, bool(run.history)
        while True:
            loss, gradient = self._evaluate(self.loss, points)
            if not resumed:
                self._record(run, points, loss, gradient)
                if run.should_stop(tol, 1, self.settings.max_iter):
                    return
            # The Guttman transform, V⁺B(X)X, written as a step along the gradient.
            points, resumed = points - self._solve_laplacian(gradient) / 2, False

    def _lbfgs(self, function: LossFunction, run: Run, tol: float, floor: float) -> None:
        problem, shape = self.loss.problem, run.points.shape
        # In these units every object's curvature is alike, and L-BFGS's first step, of length 1, is modest.
        weights = self._stiffness
        units = np.sqrt(np.square(run.points - run.points.mean(axis=0)).sum() * weights.mean() / weights)[:, None] / 20
        latest: list[tuple[Floats, float, Floats]] = []

        def objective(flat: Floats) -> float:
            points = flat.reshape(shape) * units
            loss, gradient = self._evaluate(function, points)
            latest[:] = [(points, loss, gradient)]
            if not run.history:
                self._record(run, *latest[0])
            return loss / problem.total

        def slope(flat: Floats) -> Floats:  # SciPy asks for this right after the objective at the same place
            return (latest[0][2] * (units / problem.total)).ravel() if run.stress >= floor else np.zeros(flat.shape)

        def after_step(intermediate_result: object) -> None:
            self._record(run, *latest[0])
            if run.should_stop(tol, 2, self.settings.max_iter) or run.stress < floor:
                raise StopIteration

        options = {"maxiter": self.settings.max_iter + 1, "maxfun": 50 * self.settings.max_iter, "ftol": 0, "gtol": 0}
        scipy.optimize.minimize(
            objective, (run.points / units).ravel(), jac=slope, method="L-BFGS-B", callback=after_step, options=options
        )
        run.stopped = run.stopped or (PERFECT if run.stress < EXACT else SETTLED)
