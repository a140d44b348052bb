from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import traitlets

from mdscore import Dissimilarities, InputError
from mdscore._internal import Floats, as_dissimilarities, shuffled, shuffled_maps

from .._kit.controls import buttons, scrubber, within
from .._kit.drawing import compact, curve, follow, map_options, unit_sized
from .._kit.methods import descend
from .._kit.scenes import (
    Chart,
    Frame,
)
from .._kit.series import Plan, Series

_FEWEST, _SIZES, _SHUFFLES = 6, 10, 5
_TABLES = ("real", "shuffled")


class _Map(NamedTuple):
    points: Floats
    stress: float


class _Trial(NamedTuple):
    real: _Map
    shuffles: list[_Map]  # best first


class _State(NamedTuple):
    d: Dissimilarities
    trials: dict[int, _Trial]  # by the number of objects
    chart: Chart


class NoiseFloor(Series[_State]):
    """Map the first few objects, or the same values dealt to their pairs at random, and compare the stresses.

    The traits are ``table``, which is ``"real"`` or ``"shuffled"``, and ``n_objects``.

    Parameters
    ----------
    d
        Dissimilarities of 7 to 200 objects.
    method
        ``"metric"`` or ``"nonmetric"``.
    """

    _most_objects = 200
    table = traitlets.Enum(_TABLES, "shuffled").tag(sync=True)
    n_objects = traitlets.Int(_FEWEST).tag(sync=True)

    def __init__(self, d: Any, method: str = "nonmetric", *, n_objects: int | None = None) -> None:
        self._method = method
        super().__init__(d, n_objects=n_objects)

    @traitlets.validate("n_objects")
    def _check_count(self, proposal: Any) -> int:
        return within(proposal, min(self._state.trials), len(self.data))

    def _plan(self, d: Dissimilarities) -> Plan[_State]:
        if len(d) <= _FEWEST:
            raise InputError(f"NoiseFloor needs at least {_FEWEST + 1} objects; the table has {len(d)}.")
        *fewer, everything = np.unique(np.geomspace(_FEWEST, len(d), _SIZES).round().astype(int)).tolist()
        trials = {}
        for n in fewer:
            with suppress(InputError):  # the first few may all be duplicates, or be parted by missing pairs
                trials[n] = self._trial(d, n)
        trials[everything] = self._trial(d, everything)
        sizes = list(trials)
        noise = [np.mean([each.stress for each in trial.shuffles]) for trial in trials.values()]
        lines = [
            curve(sizes, [trial.real.stress for trial in trials.values()], "real", dots=True),
            curve(sizes, noise, "shuffled, mean", dots=True),
            curve([sizes[0], sizes[-1]], [0.2, 0.2], "rule of thumb"),
        ]
        return Plan(
            f"The stress of noise, for up to {len(d)} objects",
            _State(d, trials, {"xLabel": "objects", "yLabel": "stress", "zero": True, "lines": lines}),
            {"table": _TABLES, "n_objects": sizes},
            [buttons("Table", "table", {name: name for name in _TABLES}), scrubber("Objects", "n_objects")],
            start={"table": "shuffled"},
            backdrop={"map": map_options(d.labels, scaleBar=False)},
        )

    def _trial(self, d: Dissimilarities, n: int) -> _Trial:
        """The maps of the first n objects and of their shuffles."""
        table, rng = as_dissimilarities(d.to_frame().iloc[:n, :n], signed=True), np.random.default_rng(n)
        fit = descend(table, self._method, n_init=4 if n < 50 else 1, tol=1e-5)
        real = _Map(unit_sized(fit.coordinates), fit.stress)
        layouts, stresses = shuffled_maps(fit, [shuffled(table, rng) for _ in range(_SHUFFLES)])
        noise = [_Map(follow(unit_sized(layouts[k]), real.points), float(stresses[k])) for k in np.argsort(stresses)]
        return _Trial(real, noise)

    def _frame(self, state: _State, table: str, n_objects: int) -> Frame:
        real, shuffles = state.trials.get(n_objects) or self._trial(state.d, n_objects)
        points, stress = real if table == "real" else shuffles[len(shuffles) // 2]
        what = "the real table" if table == "real" else "pure noise"
        return {
            "points": compact(points, 4),
            "chart": state.chart,
            "cursor": (n_objects, round(stress, 4)),
            "caption": f"A map of {what}, with {n_objects} objects and stress {stress:.3f}. The real table scores "
            f"{real.stress:.3f}; {len(shuffles)} shuffles score from {shuffles[0].stress:.3f} "
            f"to {shuffles[-1].stress:.3f}.",
        }
