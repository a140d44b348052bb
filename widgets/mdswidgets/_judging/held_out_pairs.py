from typing import Any, NamedTuple

import traitlets

from mdscore import Dissimilarities, InputError
from mdscore._internal import HeldOut, check_count, held_out_maps

from .._kit.controls import buttons, within
from .._kit.drawing import compact, curve, follow, map_options
from .._kit.outside import PerObject
from .._kit.scenes import Chart, Frame
from .._kit.series import Plan, Series

_FEWEST = 12
_SLIGHT_GAIN = 0.03


class _State(NamedTuple):
    fits: list[HeldOut]  # on one axis, on two, and so on
    chart: Chart


class HeldOutPairs(Series[_State]):
    """Choose the number of axes by how well a metric map predicts pairs that it was not shown.

    The pairs are dealt into five parts, and each part is predicted from the other four, as in
    `mdscore.cross_validate`. The trait is ``n_components``.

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
        self._groups, self._most = PerObject(groups), max_components
        super().__init__(d)

    @traitlets.validate("n_components")
    def _check_axes(self, proposal: Any) -> int:
        return within(proposal, 1, self._most)

    def _plan(self, d: Dissimilarities) -> Plan[_State]:
        if len(d) < _FEWEST:
            raise InputError(f"HeldOutPairs needs at least {_FEWEST} objects; the table has {len(d)}.")
        check_count("max_components", self._most, 2, len(d) - 1)
        axes = range(1, self._most + 1)
        fits = held_out_maps(d, self._most)
        lines = [
            curve(axes, [fit.stress for fit in fits], "fitted pairs", dots=True),
            curve(axes, [fit.error for fit in fits], "held-out pairs", dots=True),
        ]
        return Plan(
            f"The number of axes for {len(d)} objects",
            _State(fits, {"xLabel": "axes, m", "yLabel": "relative miss", "zero": True, "lines": lines}),
            {"n_components": axes},
            [buttons("Axes", "n_components", {f"m = {m}": m for m in axes})],
            start={"n_components": 2},
            backdrop={"map": map_options(d.labels, self._groups)},
        )

    def _frame(self, state: _State, n_components: int) -> Frame:
        fit, shown = state.fits[n_components - 1], min(n_components, 3)
        cut = " The map shows the first three." if n_components > 3 else ""
        return {
            "points": compact(follow(fit.coordinates[:, :shown], state.fits[-1].coordinates[:, :shown]), 4),
            "chart": state.chart,
            "cursor": (n_components, round(fit.error, 4)),
            "caption": f"With m = {n_components} the fitted pairs are missed by {fit.stress:.3f}, and the held-out "
            f"pairs by {fit.error:.3f}. {_verdict([each.error for each in state.fits])}{cut}",
        }


def _verdict(errors: list[float]) -> str:
    enough = next(m for m, error in enumerate(errors, 1) if (1 - _SLIGHT_GAIN) * error <= min(errors))
    if enough == len(errors):
        return f"The prediction is still improving at m = {enough}, the most that were tried."
    return f"Beyond m = {enough}, more axes improve the prediction by {100 * _SLIGHT_GAIN:g} % at most."
