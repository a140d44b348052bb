from typing import Any

import numpy as np
import traitlets

from mdscore import double_center, power_iteration

from .._kit.drawing import curve
from .._kit.series import Frame, Plan, Series, buttons, scrubber, within
from .._kit.text import decimals_for, fixed

_STEPS = 30


class PowerMethod(Series):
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
        return within(proposal, 1, len(self._result.eigenvalues) - 1)

    def _plan(self) -> Plan:
        count = min(4, len(self.data) - 1)
        gram = double_center(self.data)
        self._result = power_iteration(gram, count + 1, squaring=False, max_iter=100_000, keep_iterates=True)
        pairs = range(1, count + 1)
        return Plan(
            "The power method with deflation",
            {"eigenpair": pairs, "step": range(_STEPS + 1)},
            [buttons("Eigenpair", "eigenpair", {str(k): k for k in pairs}), scrubber("Step", "step", play=True)],
        )

    def _frame(self, *values: Any) -> Frame:
        assert self._result.iterates is not None
        found, eigenvalues = values[0] - 1, self._result.eigenvalues
        run, limit = self._result.iterates[found], eigenvalues[found]
        step, decimals = min(values[1], len(run.estimates) - 1), decimals_for(abs(eigenvalues[0]), 5)
        residuals = np.maximum(run.residuals[: _STEPS + 1], 1e-16)
        labels = map(str, self.data.labels)
        rows = [[name, round(entry, 3), fixed(entry, 3)] for name, entry in zip(labels, run.vectors[step], strict=True)]
        removed = ", ".join(fixed(value, decimals) for value in eigenvalues[:found])
        sentences = [
            f"Deflation has removed {removed}." if found else "",
            f"At step {step} the Rayleigh quotient is {fixed(run.estimates[step], decimals)}; "
            f"its limit is {fixed(limit, decimals)}.",
            f"It met its tolerance at step {step}, and stopped there."
            if step == len(run.estimates) - 1
            else f"In the long run each step multiplies the error by {abs(eigenvalues[found + 1] / limit):.2f}.",
            "The eigenvalue is negative, so the vector changes sign at every step." if limit < 0 else "",
        ]
        return {
            "bars": {"title": "The current unit vector", "rows": rows, "span": [-1, 1]},
            "chart": {
                "xLabel": "step",
                "yLabel": "residual ‖Gv − rv‖ / ‖G‖",
                "log": True,
                "lines": [curve(range(len(residuals)), residuals, dots=True)],
            },
            "cursor": [step, float(residuals[step])],
            "caption": " ".join(filter(None, sentences)),
        }
