from typing import Any

import numpy as np
import traitlets
from scipy.spatial.distance import cdist

from mdscore import Embedding
from mdscore._internal import check_count, smallest, without_self

from .._kit.drawing import compact, map_options, plane
from .._kit.methods import fitted
from .._kit.series import Frame, Plan, Series, menu, within
from .._kit.text import short, significant, spaced


class FalseNeighbors(Series):
    """Point at an object to see which of its neighbours on the map are not its neighbours in the table.

    The trait ``chosen`` is an object's position in the table. It starts at the worst case.

    Parameters
    ----------
    fit
        A fitted map of up to 500 objects, or dissimilarities to scale non-metrically. Its first two axes are judged.
    groups
        A group or a value per object, shown by colour and shape.
    k
        How many neighbours to compare.
    unit
        The unit to print, such as ``"km"``.
    """

    chosen = traitlets.Int(0).tag(sync=True)

    def __init__(self, fit: Any, groups: Any = None, *, k: int = 5, unit: str = "") -> None:
        self._groups, self._k, self._unit = groups, k, unit
        super().__init__(fit)

    @traitlets.validate("chosen")
    def _check_chosen(self, proposal: Any) -> int:
        return within(proposal, 0, len(self.data.labels) - 1)

    def _accept(self, data: Any) -> Embedding:
        return fitted(data, self._check_size)

    def _plan(self) -> Plan:
        fit, n = self.data, len(self.data.labels)
        check_count("k", self._k, 1, n - 1)
        points, everything = plane(fit.coordinates), slice(0, n)
        self._table = without_self(fit.dissimilarities.values, everything)
        scaled = points / np.abs(points).max()
        drawn = np.where(np.isinf(self._table), np.inf, cdist(scaled, scaled))  # a missing pair cannot be judged
        self._true, self._drawn, self._points = (
            smallest(self._table, self._k),
            smallest(drawn, self._k),
            compact(points),
        )
        lengths = np.take_along_axis(self._table, self._drawn, 1)
        return Plan(
            f"True and false neighbours among {n} objects",
            {"chosen": range(n)},
            [menu("Object", "chosen", list(map(str, fit.labels)))],
            start={"chosen": int(np.where(np.isinf(lengths), 0, lengths).sum(axis=1).argmax())},
            scene=map_options(fit.labels, self._groups, unit=self._unit) | {"pointedTrait": "chosen"},
        )

    def _frame(self, *values: Any) -> Frame:
        i, labels, row = values[0], self.data.labels, self._table[values[0]]
        true, drawn = ([j for j in near[i].tolist() if row[j] < np.inf] for near in (self._true, self._drawn))
        drawn.sort(key=row.__getitem__)
        false = [j for j in drawn if row[j] > row[true[-1]]]
        unit = spaced(self._unit)
        rows = [[str(labels[j]), significant(row[j], 4), short(row[j]) + unit + " ✗" * (j in false)] for j in drawn]
        return {
            "points": self._points,
            "edges": [[i, j, "lit"] for j in true] + [[i, j, "wrong"] for j in false],
            "emphasized": [i],
            "labelled": list(dict.fromkeys([*false, *true, *drawn])) if len(labels) > 40 else None,
            "bars": {"title": "Nearest on the map; how far in the table", "rows": rows},
            "kept": len(drawn) - len(false),
            "caption": f"Of the {len(drawn)} drawn nearest to {labels[i]}, {len(false)} "
            f"{'is' if len(false) == 1 else 'are'} false (dashed, ✗). Solid lines lead to its true neighbours, "
            f"which all lie within {short(row[true[-1]])}{unit}.",
        }
