from collections import Counter
from typing import Any

import numpy as np
import traitlets

from mdscore._internal import check_count

from .._kit.drawing import compact, corners, follow, map_options, plane
from .._kit.methods import descend
from .._kit.series import Frame, Plan, Series, buttons, within

_MOST_SHOWN = 6


class LocalMinima(Series):
    """Switch between random starts that end in different minima, each set against the best map found.

    The trait ``minimum`` counts from 0, the best.

    Parameters
    ----------
    d
        Dissimilarities of up to 500 objects.
    method
        ``"metric"`` or ``"nonmetric"``.
    groups
        A group or a value per object, shown by colour and shape.
    n_starts
        How many plain descents to run. Up to six of their minima are shown: the best, the worst and the commonest.
    """

    minimum = traitlets.Int(0).tag(sync=True)

    def __init__(self, d: Any, method: str = "metric", groups: Any = None, *, n_starts: int = 40) -> None:
        check_count("n_starts", n_starts)
        self._method, self._groups, self._n_starts = method, groups, n_starts
        super().__init__(d)

    @traitlets.validate("minimum")
    def _check_minimum(self, proposal: Any) -> int:
        return within(proposal, 0, len(self._names) - 1)

    def _plan(self) -> Plan:
        best = descend(self.data, self._method)
        ends = [descend(self.data, self._method, init="random", n_init=1, rng=seed) for seed in range(self._n_starts)]
        self._counts = Counter(f"{fit.stress:.4f}" for fit in ends)
        found = {f"{fit.stress:.4f}": plane(fit.coordinates) for fit in [*ends, best]}
        best_first = sorted(found)
        commonest = sorted(best_first[1:-1], key=lambda name: -self._counts[name])[: _MOST_SHOWN - 2]
        self._names = names = sorted({best_first[0], *commonest, best_first[-1]})
        self._layouts = [follow(found[name], found[names[0]]) for name in self._names]
        self._distinct = len(self._counts)
        return Plan(
            f"Local minima for {len(self.data)} objects",
            {"minimum": range(len(self._names))},
            [buttons("Stress", "minimum", {name: k for k, name in enumerate(self._names)})],
            scene=map_options(self.data.labels, self._groups, anchors=corners(*self._layouts)),
        )

    def _frame(self, *values: Any) -> Frame:
        k, best = values[0], self._layouts[0]
        name, moves = self._names[k], np.hypot(*(self._layouts[k] - best).T)
        rows = [[each, self._counts[each], str(self._counts[each])] for each in self._names]
        others = self._n_starts - sum(self._counts[each] for each in self._names)
        place = f"Hollow marks show the best map; {self.data.labels[moves.argmax()]} is farthest from its place there."
        return {
            "points": compact(self._layouts[k], 4),
            "ghosts": compact(best, 4),
            "bars": {"title": "Starts that ended at each stress", "rows": [*rows, ["others", others, str(others)]]},
            "caption": f"{self._counts[name]} of {self._n_starts} random starts ended at stress {name}. "
            + (place if k else f"This is the best map found. Different end values among the starts: {self._distinct}."),
        }
