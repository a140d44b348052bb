from collections import Counter
from typing import Any, NamedTuple

import numpy as np
import traitlets

from mdscore import Dissimilarities
from mdscore._internal import Floats, check_count, random_descents

from .._kit.controls import buttons, within
from .._kit.drawing import compact, corners, follow, map_options, plane
from .._kit.methods import descend
from .._kit.outside import Labels, PerObject
from .._kit.scenes import Frame
from .._kit.series import Plan, Series

_MOST_SHOWN = 6


class _State(NamedTuple):
    labels: Labels
    layouts: dict[str, Floats]  # of the minima on show, by their printed stress, best first
    counts: Counter[str]  # how many starts ended at each printed stress


class LocalMinima(Series[_State]):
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
        self._method, self._groups, self._n_starts = method, PerObject(groups), n_starts
        super().__init__(d)

    @traitlets.validate("minimum")
    def _check_minimum(self, proposal: Any) -> int:
        return within(proposal, 0, len(self._state.layouts) - 1)

    def _plan(self, d: Dissimilarities) -> Plan[_State]:
        best = descend(d, self._method)
        ends, stresses = random_descents(best, self._n_starts)
        printed = [f"{stress:.4f}" for stress in stresses]
        counts = Counter(printed)
        found = dict(zip(printed, map(plane, ends), strict=True)) | {f"{best.stress:.4f}": plane(best.coordinates)}
        best_first = sorted(found)
        commonest = sorted(best_first[1:-1], key=lambda name: -counts[name])[: _MOST_SHOWN - 2]
        names = sorted({best_first[0], *commonest, best_first[-1]})
        layouts = {name: follow(found[name], found[names[0]]) for name in names}
        return Plan(
            f"Local minima for {len(d)} objects",
            _State(d.labels, layouts, counts),
            {"minimum": range(len(names))},
            [buttons("Stress", "minimum", {name: k for k, name in enumerate(names)})],
            backdrop={"map": map_options(d.labels, self._groups, anchors=corners(*layouts.values()))},
        )

    def _frame(self, state: _State, minimum: int) -> Frame:
        names, counts = list(state.layouts), state.counts
        name = names[minimum]
        points, best = state.layouts[name], state.layouts[names[0]]
        tally = {each: counts[each] for each in names}
        tally["others"] = counts.total() - sum(tally.values())
        remark = f"This is the best map found. Different end values among the starts: {len(counts)}."
        if minimum:
            farthest = state.labels[np.hypot(*(points - best).T).argmax()]
            remark = f"Hollow marks show the best map; {farthest} is farthest from its place there."
        return {
            "points": compact(points, 4),
            "ghosts": compact(best, 4),
            "bars": {
                "title": "Starts that ended at each stress",
                "rows": [(each, count, str(count)) for each, count in tally.items()],
            },
            "caption": f"{counts[name]} of {counts.total()} random starts ended at stress {name}. {remark}",
        }
