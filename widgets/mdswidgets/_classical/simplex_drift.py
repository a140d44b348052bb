from itertools import combinations
from typing import Any

from mdscore import Dissimilarities
from mdscore._internal import as_complete

from .._kit.controls import scrubber
from .._kit.drawing import compact, map_options, spectrum_bars
from .._kit.scenes import (
    Frame,
)
from .._kit.series import Plan
from .._kit.text import percent, short
from .constants import ConstantSeries, Sweep, constant_stops

_MOST_JOINED = 8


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

    def _plan(self, d: Dissimilarities) -> Plan[Sweep]:
        constants = constant_stops(d, d.values.max() / 2)
        return Plan(
            f"The drift of {len(d)} objects towards a simplex",
            Sweep(d, constants),
            {"constant": constants},
            [scrubber("a", "constant", play=True)],
            backdrop={"map": map_options(d.labels)},
        )

    def _frame(self, sweep: Sweep, constant: float) -> Frame:
        fit, points = sweep.at(constant, 3)
        pairs, n = fit.dissimilarities.condensed(), len(points)
        return {
            "points": compact(points),
            "edges": list(combinations(range(n), 2)) if n <= _MOST_JOINED else [],
            "bars": spectrum_bars(fit),
            "kept": 3,
            "caption": f"At a = {short(constant)} the shortest dissimilarity is {percent(pairs.min() / pairs.max())} "
            f"of the longest, and the first axis carries {percent(fit.trace_share[0])} of the trace. "
            f"In a simplex each of {n - 1} axes carries {percent(1 / (n - 1))}.",
        }
