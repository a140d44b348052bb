from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import traitlets

from mdscore import Dissimilarities, double_center, power_iteration
from mdscore._internal import Floats

from .._kit.controls import buttons, scrubber, within
from .._kit.drawing import curve
from .._kit.outside import Labels
from .._kit.scenes import (
    Bar,
    Frame,
)
from .._kit.series import Plan, Series
from .._kit.text import decimals_for, fixed

_STEPS = 30


class _State(NamedTuple):
    labels: Labels
    eigenvalues: Floats  # one more than are shown, since the next sets the rate of convergence
    runs: Sequence[Any]  # the iterates of each eigenpair


class PowerMethod(Series[_State]):
    """Step through the power method on G, and through deflation from one eigenpair to the next.

    The traits are ``eigenpair``, counted from 1 in the order found, and ``step``.

    Parameters
    ----------
    d
        Dissimilarities of up to 40 objects.
    """

    _most_objects = 40
    eigenpair = traitlets.Int(1).tag(sync=True)
    step = traitlets.Int(0, min=0, max=_STEPS).tag(sync=True)

    def __init__(self, d: Any) -> None:
        super().__init__(d)

    @traitlets.validate("eigenpair")
    def _check_eigenpair(self, proposal: Any) -> int:
        return within(proposal, 1, len(self._state.eigenvalues) - 1)

    def _plan(self, d: Dissimilarities) -> Plan[_State]:
        count = min(4, len(d) - 1)
        result = power_iteration(double_center(d), count + 1, squaring=False, max_iter=100_000, keep_iterates=True)
        assert result.iterates is not None
        pairs = range(1, count + 1)
        return Plan(
            "The power method with deflation",
            _State(d.labels, result.eigenvalues, result.iterates),
            {"eigenpair": pairs, "step": range(_STEPS + 1)},
            [buttons("Eigenpair", "eigenpair", {str(k): k for k in pairs}), scrubber("Step", "step", play=True)],
        )

    def _frame(self, state: _State, eigenpair: int, step: int) -> Frame:
        found, eigenvalues = eigenpair - 1, state.eigenvalues
        run, limit = state.runs[found], eigenvalues[found]
        last = len(run.estimates) - 1
        step, decimals = min(step, last), decimals_for(abs(eigenvalues[0]), 5)
        residuals = np.maximum(run.residuals[: _STEPS + 1], 1e-16)
        entries = zip(state.labels, run.vectors[step].tolist(), strict=True)
        rows: list[Bar | str] = [(str(label), round(entry, 3), fixed(entry, 3)) for label, entry in entries]
        removed = ", ".join(fixed(value, decimals) for value in eigenvalues[:found])
        sentences = [
            f"Deflation has removed {removed}." if found else "",
            f"At step {step} the Rayleigh quotient is {fixed(run.estimates[step], decimals)}; "
            f"its limit is {fixed(limit, decimals)}.",
            f"It met its tolerance at step {step}, and stopped there."
            if step == last
            else f"In the long run each step multiplies the error by {abs(eigenvalues[found + 1] / limit):.2f}.",
            "The eigenvalue is negative, so the vector changes sign at every step." if limit < 0 else "",
        ]
        return {
            "bars": {"title": "The current unit vector", "rows": rows, "span": (-1, 1)},
            "chart": {
                "xLabel": "step",
                "yLabel": "residual ‖Gv − rv‖ / ‖G‖",
                "log": True,
                "lines": [curve(range(len(residuals)), residuals, dots=True)],
            },
            "cursor": (step, float(residuals[step])),
            "caption": " ".join(filter(None, sentences)),
        }
