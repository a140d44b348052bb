import warnings
from typing import Any, NamedTuple

import numpy as np
import traitlets

from mdscore import ConvergenceWarning, Dissimilarities, IterativeEmbedding
from mdscore._internal import Floats

from .._kit.controls import scrubber, within
from .._kit.drawing import compact, corners, curve, map_options, plane
from .._kit.methods import descend
from .._kit.outside import PerObject, turned_to
from .._kit.scenes import Chart, Frame
from .._kit.series import Plan, Series

_MOST_STEPS, _MOST_FRAMES = 1000, 70


class _State(NamedTuple):
    fit: IterativeEmbedding
    layouts: list[Floats]
    chart: Chart


class Descent(Series[_State]):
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
        self._method, self._groups, self._facing = method, PerObject(groups), PerObject(facing)
        self._options = {"init": "random", "tol": 1e-5, "max_iter": _MOST_STEPS, **options}
        super().__init__(d)

    @traitlets.validate("step")
    def _check_step(self, proposal: Any) -> int:
        return within(proposal, 0, self._state.fit.n_iter)

    def _plan(self, d: Dissimilarities) -> Plan[_State]:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # the last caption says so
            fit = descend(d, self._method, algorithm="majorization", keep_iterates=True, **self._options)
        fit = turned_to(fit, self._facing)
        assert fit.iterates is not None
        layouts, steps = [plane(points) for points in fit.iterates], _shown_steps(fit.n_iter)
        chart: Chart = {"xLabel": "step", "yLabel": "stress", "zero": True, "lines": [curve(steps, fit.history[steps])]}
        return Plan(
            f"{fit.method} of {len(d)} objects, step by step",
            _State(fit, layouts, chart),
            {"step": steps},
            [scrubber("Step", "step", play=True)],
            backdrop={"map": map_options(d.labels, self._groups, anchors=corners(*layouts))},
        )

    def _frame(self, state: _State, step: int) -> Frame:
        fit = state.fit
        ending = f"It ends at {fit.history[-1]:.4f}, after {fit.n_iter} steps."
        return {
            "points": compact(state.layouts[step], 4),
            "chart": state.chart,
            "cursor": (step, round(float(fit.history[step]), 5)),
            "caption": f"Step {step}: stress {fit.history[step]:.4f}. "
            + (ending if step < fit.n_iter else f"The descent ended because {fit.stopped}."),
        }


def _shown_steps(last: int) -> list[int]:
    """Every early step, where most happens, and ever longer strides after that."""
    if last < _MOST_FRAMES:
        return list(range(last + 1))
    return sorted({round(count) - 1 for count in np.geomspace(1, last + 1, _MOST_FRAMES)})
