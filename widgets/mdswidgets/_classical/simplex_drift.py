from itertools import combinations
from typing import Any

from mdscore import Dissimilarities
from mdscore._internal import as_complete

from .._kit.drawing import compact, map_options, spectrum_bars
from .._kit.series import Frame, Plan, scrubber
from .._kit.text import percent, short
from .constants import ConstantSeries, Sweep, constant_stops


class SimplexDrift(ConstantSeries):
    """Raise the additive constant and watch the objects drift towards a regular simplex.

    The trait is ``constant``.

    Parameters
    ----------
    d
        Dissimilarities of up to 500 objects. Four show it best, since their simplex fits the three axes drawn.
    """

    def __init__(self, d: Any) -> None:
        super().__init__(d)

    def _accept(self, data: Any) -> Dissimilarities:
        return as_complete(super()._accept(data), "SimplexDrift")

    def _plan(self) -> Plan:
        constants = constant_stops(self.data, self.data.values.max() / 2)
        self._sweep = Sweep(self.data, constants)
        return Plan(
            f"The drift of {len(self.data)} objects towards a simplex",
            {"constant": constants},
            [scrubber("a", "constant", play=True)],
            scene=map_options(self.data.labels),
        )

    def _frame(self, *values: Any) -> Frame:
        fit, points = self._sweep.at(values[0], 3)
        pairs, n = fit.dissimilarities.condensed(), len(self.data)
        return {
            "points": compact(points),
            "edges": list(combinations(range(n), 2)) if n <= 8 else [],
            "bars": spectrum_bars(fit),
            "kept": 3,
            "caption": f"At a = {short(*values)} the shortest dissimilarity is {percent(pairs.min() / pairs.max())} "
            f"of the longest, and the first axis carries {percent(fit.trace_share[0])} of the trace. "
            f"In a simplex each of {n - 1} axes carries {percent(1 / (n - 1))}.",
        }
