from typing import Any

import numpy as np
import traitlets

from mdscore import Dissimilarities, InputError
from mdscore._internal import shuffled

from .._kit.drawing import compact, curve, follow, map_options, plane, unit_sized
from .._kit.methods import descend
from .._kit.series import Frame, Plan, Series, buttons, scrubber, within

_FEWEST, _SIZES, _SHUFFLES = 6, 10, 5
_TABLES = ("real", "shuffled")


class NoiseFloor(Series):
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
        return within(proposal, _FEWEST, len(self.data))

    def _plan(self) -> Plan:
        if len(self.data) <= _FEWEST:
            raise InputError(f"NoiseFloor needs at least {_FEWEST + 1} objects; the table has {len(self.data)}.")
        sizes = np.unique(np.geomspace(_FEWEST, len(self.data), _SIZES).round().astype(int)).tolist()
        self._fits: dict[int, list[tuple[Any, float]]] = {}
        real, *noise = np.array([[stress for _, stress in self._at(n)] for n in sizes]).T
        lines = [curve(sizes, real, "real", dots=True), curve(sizes, np.mean(noise, 0), "shuffled, mean", dots=True)]
        lines.append(curve([sizes[0], sizes[-1]], [0.2, 0.2], "rule of thumb"))
        self._chart = {"xLabel": "objects", "yLabel": "stress", "zero": True, "lines": lines}
        return Plan(
            f"The stress of noise, for up to {len(self.data)} objects",
            {"table": _TABLES, "n_objects": sizes},
            [buttons("Table", "table", {name: name for name in _TABLES}), scrubber("Objects", "n_objects")],
            start={"table": "shuffled"},
            scene=map_options(self.data.labels, scaleBar=False),
        )

    def _at(self, n: int) -> list[tuple[Any, float]]:
        """The layout and stress of the first n objects, then those of each shuffle."""
        if n not in self._fits:
            real, rng = Dissimilarities(self.data.values[:n, :n], self.data.labels[:n]), np.random.default_rng(n)
            tables = [real, *(shuffled(real, rng) for _ in range(_SHUFFLES))]
            fits = [descend(table, self._method, n_init=4 if n < 50 else 1, tol=1e-5) for table in tables]
            first = unit_sized(plane(fits[0].coordinates))
            self._fits[n] = [(follow(unit_sized(plane(fit.coordinates)), first), fit.stress) for fit in fits]
        return self._fits[n]

    def _frame(self, *values: Any) -> Frame:
        table, n = values
        real, *noise = self._at(n)
        noise = sorted(noise, key=lambda fit: fit[1])
        points, stress = real if table == "real" else noise[len(noise) // 2]
        what = "the real table" if table == "real" else "pure noise"
        return {
            "points": compact(points, 4),
            "chart": self._chart,
            "cursor": [n, round(stress, 4)],
            "caption": f"A map of {what}, with {n} objects and stress {stress:.3f}. The real table scores "
            f"{real[1]:.3f}; {len(noise)} shuffles score from {noise[0][1]:.3f} to {noise[-1][1]:.3f}.",
        }
