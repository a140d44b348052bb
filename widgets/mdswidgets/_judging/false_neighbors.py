from typing import Any, NamedTuple

import numpy as np
import traitlets
from scipy.spatial.distance import cdist

from mdscore import Embedding
from mdscore._internal import Floats, check_count, without_self

from .._kit.controls import menu, within
from .._kit.drawing import CROWDED, compact, map_options, nearest_known, plane
from .._kit.methods import fitted
from .._kit.outside import Labels, PerObject
from .._kit.scenes import Bar, Edge, Frame, Point
from .._kit.series import Plan, Series
from .._kit.text import short, significant, spaced


class _State(NamedTuple):
    labels: Labels
    points: list[Point]
    table: Floats  # in which an object itself and missing pairs are infinitely far
    true: list[list[int]]  # each object's nearest in the table
    drawn: list[list[int]]  # and on the map


class FalseNeighbors(Series[_State]):
    """Point at an object to see which of its neighbours on the map are not its neighbours in the table.

    The trait ``chosen`` is an object's position in the table. It starts at the worst case.

    Parameters
    ----------
    fit
        A fitted map of up to 500 objects, or dissimilarities to scale non-metrically. Its first two axes are judged.
    groups
        A group or a value per object, shown by colour and shape.
    k
        How many neighbours to compare: by default 5, or all the others if there are fewer.
    unit
        The unit to print, such as ``"km"``.
    """

    chosen = traitlets.Int(0).tag(sync=True)

    def __init__(self, fit: Any, groups: Any = None, *, k: int | None = None, unit: str = "") -> None:
        self._groups, self._k, self._unit = PerObject(groups), k, unit
        super().__init__(fit)

    @traitlets.validate("chosen")
    def _check_chosen(self, proposal: Any) -> int:
        return within(proposal, 0, len(self.data.labels) - 1)

    def _accept(self, data: Any) -> Embedding:
        return fitted(data, self._check_size)

    def _plan(self, fit: Embedding) -> Plan[_State]:
        n, points = len(fit.labels), plane(fit.coordinates)
        k = min(5, n - 1) if self._k is None else self._k
        check_count("k", k, 1, n - 1)
        table, scaled = without_self(fit.dissimilarities.values, slice(0, n)), points / np.abs(points).max()
        distances = np.where(np.isinf(table), np.inf, cdist(scaled, scaled))  # a missing pair cannot be judged
        true, drawn = nearest_known(table, k), nearest_known(distances, k)
        worst = max(range(n), key=lambda i: table[i, drawn[i]].sum())
        return Plan(
            f"True and false neighbours among {n} objects",
            _State(fit.labels, compact(points), table, true, drawn),
            {"chosen": range(n)},
            [menu("Object", "chosen", list(map(str, fit.labels)))],
            start={"chosen": worst},
            backdrop={"map": map_options(fit.labels, self._groups, unit=self._unit), "pointedTrait": "chosen"},
        )

    def _frame(self, state: _State, chosen: int) -> Frame:
        labels, row, unit = state.labels, state.table[chosen], spaced(self._unit)
        true, drawn = state.true[chosen], sorted(state.drawn[chosen], key=lambda j: row[j])
        reach = row[true[-1]]
        false = [j for j in drawn if row[j] > reach]
        edges: list[Edge] = [(chosen, j, "lit") for j in true]
        edges += [(chosen, j, "wrong") for j in false]
        rows: list[Bar | str] = [
            (str(labels[j]), significant(row[j], 4), f"{short(row[j])}{unit}{' ✗' if j in false else ''}")
            for j in drawn
        ]
        return {
            "points": state.points,
            "edges": edges,
            "emphasized": [chosen],
            "labelled": list(dict.fromkeys([*false, *true, *drawn])) if len(labels) > CROWDED else None,
            "bars": {"title": "Nearest on the map; how far in the table", "rows": rows},
            "kept": len(drawn) - len(false),
            "caption": f"Of the {len(drawn)} drawn nearest to {labels[chosen]}, {len(false)} "
            f"{'is' if len(false) == 1 else 'are'} false (dashed, ✗). Solid lines lead to its true neighbours, "
            f"which all lie within {short(reach)}{unit}.",
        }
