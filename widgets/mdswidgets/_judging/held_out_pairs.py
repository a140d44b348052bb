from functools import partial
from typing import Any

import numpy as np
import traitlets
from scipy.spatial.distance import pdist

from mdscore import Dissimilarities, InputError, metric_mds
from mdscore._internal import check_count

from .._kit.drawing import compact, curve, follow, map_options
from .._kit.series import Frame, Plan, Series, buttons, within

_FOLDS, _FEWEST = 5, 12
_fit = partial(metric_mds, n_init=2, tol=1e-5, progress=False)


class HeldOutPairs(Series):
    """Choose the number of axes by how well a metric map predicts pairs that it was not shown.

    The pairs are dealt into five parts, and each part is predicted from the other four. The trait is
    ``n_components``.

    Parameters
    ----------
    d
        Dissimilarities of 12 to 300 objects.
    groups
        A group or a value per object, shown by colour and shape.
    max_components
        The most axes to try.
    """

    _most_objects = 300
    n_components = traitlets.Int(1).tag(sync=True)

    def __init__(self, d: Any, groups: Any = None, *, max_components: int = 6) -> None:
        self._groups, self._most = groups, max_components
        super().__init__(d)

    @traitlets.validate("n_components")
    def _check_axes(self, proposal: Any) -> int:
        return within(proposal, 1, self._most)

    def _plan(self) -> Plan:
        if len(self.data) < _FEWEST:
            raise InputError(f"HeldOutPairs needs at least {_FEWEST} objects; the table has {len(self.data)}.")
        check_count("max_components", self._most, 2, len(self.data) - 1)
        axes = range(1, self._most + 1)
        self._fits = [_fit(self.data, m) for m in axes]
        self._errors = [self._held_out_error(m) for m in axes]
        lines = [
            curve(axes, [fit.stress for fit in self._fits], "fitted pairs", dots=True),
            curve(axes, self._errors, "held-out pairs", dots=True),
        ]
        self._chart = {"xLabel": "axes, m", "yLabel": "relative miss", "zero": True, "lines": lines}
        return Plan(
            f"The number of axes for {len(self.data)} objects",
            {"n_components": axes},
            [buttons("Axes", "n_components", {f"m = {m}": m for m in axes})],
            start={"n_components": 2},
            scene=map_options(self.data.labels, self._groups),
        )

    def _held_out_error(self, m: int) -> float:
        pairs = self.data.condensed() / np.nanmax(self.data.values)
        parts, predicted = np.random.default_rng(0).permutation(len(pairs)) % _FOLDS, np.empty(len(pairs))
        for part in range(_FOLDS):
            rest = Dissimilarities(np.where(parts == part, np.nan, pairs), self.data.labels)
            predicted[parts == part] = pdist(_fit(rest, m).coordinates)[parts == part]
        return float(np.sqrt(np.nansum(np.square(predicted - pairs)) / np.nansum(np.square(pairs))))

    def _frame(self, *values: Any) -> Frame:
        m, shown = values[0], min(values[0], 3)
        fit, error = self._fits[m - 1], self._errors[m - 1]
        enough = 1 + np.argmax(0.97 * np.array(self._errors) <= min(self._errors))
        verdict = f"Beyond m = {enough}, more axes improve the prediction by 3 % at most."
        if enough == self._most:
            verdict = f"The prediction is still improving at m = {enough}, the most that were tried."
        cut = " The map shows the first three." if m > 3 else ""
        return {
            "points": compact(follow(fit.coordinates[:, :shown], self._fits[-1].coordinates[:, :shown]), 4),
            "chart": self._chart,
            "cursor": [m, round(error, 4)],
            "caption": f"With m = {m} the fitted pairs are missed by {fit.stress:.3f}, and the held-out pairs by "
            f"{error:.3f}. {verdict}{cut}",
        }
