import warnings
from typing import Any

import numpy as np
import traitlets

from mdscore import ConvergenceWarning

from .._kit.drawing import compact, corners, curve, map_options, plane
from .._kit.methods import descend
from .._kit.series import Frame, Plan, Series, scrubber, within

_MOST_STEPS, _MOST_FRAMES = 1000, 70


class Descent(Series):
    """Play, step and scrub a descent by majorization, beside its stress curve.

    The trait is ``step``.

    Parameters
    ----------
    d
        Dissimilarities of up to 500 objects.
    method
        ``"metric"`` or ``"nonmetric"``.
    groups
        A group or a value per object, shown by colour and shape.
    facing
        Positions, matched by label, that the last map is turned to resemble.
    **options
        Passed to the method: ``init`` (``"random"`` by default), ``rng``, ``weights`` and so on.
    """

    step = traitlets.Int(0).tag(sync=True)

    def __init__(
        self, d: Any, method: str = "metric", groups: Any = None, *, facing: Any = None, **options: Any
    ) -> None:
        self._method, self._groups, self._facing = method, groups, facing
        self._options = {"init": "random", "tol": 1e-5, "max_iter": _MOST_STEPS, **options}
        super().__init__(d)

    @traitlets.validate("step")
    def _check_step(self, proposal: Any) -> int:
        return within(proposal, 0, self._fit.n_iter)

    def _plan(self) -> Plan:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # the last caption says so
            fit = descend(self.data, self._method, algorithm="majorization", keep_iterates=True, **self._options)
        fit = fit if self._facing is None else fit.aligned_to(self._facing)
        assert fit.iterates is not None
        self._fit, self._layouts = fit, [plane(points) for points in fit.iterates]
        # Every early step, where most happens, and ever longer strides after that.
        steps = np.unique(np.geomspace(1, fit.n_iter + 1, _MOST_FRAMES).round().astype(int) - 1).tolist()
        steps = list(range(fit.n_iter + 1)) if fit.n_iter < _MOST_FRAMES else steps
        self._chart = {"xLabel": "step", "yLabel": "stress", "zero": True, "lines": [curve(steps, fit.history[steps])]}
        return Plan(
            f"{fit.method} of {len(self.data)} objects, step by step",
            {"step": steps},
            [scrubber("Step", "step", play=True)],
            scene=map_options(self.data.labels, self._groups, anchors=corners(*self._layouts)),
        )

    def _frame(self, *values: Any) -> Frame:
        step, fit = values[0], self._fit
        ending = f"It ends at {fit.history[-1]:.4f}, after {fit.n_iter} steps."
        return {
            "points": compact(self._layouts[step], 4),
            "chart": self._chart,
            "cursor": [step, round(float(fit.history[step]), 5)],
            "caption": f"Step {step}: stress {fit.history[step]:.4f}. "
            + (ending if step < fit.n_iter else f"The descent ended because {fit.stopped}."),
        }
