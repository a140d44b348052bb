from collections.abc import Hashable
from typing import Any

import numpy as np
import traitlets

from mdscore import ClassicalEmbedding, Dissimilarities, InputError
from mdscore._internal import positions_of

from .._kit.drawing import compact, corners, follow, map_options, spectrum_bars
from .._kit.series import Frame, Plan, Series, scrubber, within
from .._kit.text import percent, short, significant, spaced
from .constants import torgerson


class StretchDistance(Series):
    """Stretch or shrink one entry of the table and watch the whole classical map answer.

    The trait ``stretch`` is the entry's length as a percentage of its own.

    Parameters
    ----------
    d
        Dissimilarities of up to 500 objects.
    pair
        The labels of two objects. By default the pair with the median dissimilarity.
    facing
        Positions, matched by label, that the map is turned to resemble.
    unit
        The unit to print, such as ``"km"``.
    spectrum
        Whether the eigenvalues stand beside the map. If not, the entry and others of its row do.
    """

    stretch = traitlets.Float(100.0).tag(sync=True)

    def __init__(
        self,
        d: Any,
        pair: tuple[Hashable, Hashable] | None = None,
        *,
        facing: Any = None,
        unit: str = "",
        spectrum: bool = True,
    ) -> None:
        self._pair, self._facing, self._unit = pair, facing, unit
        self._with_spectrum = spectrum
        super().__init__(d)

    @traitlets.validate("stretch")
    def _check_stretch(self, proposal: Any) -> float:
        return within(proposal, 1, 1000)

    def _plan(self) -> Plan:
        d = self.data
        original = torgerson(d, 2)
        self._original = (original if self._facing is None else original.aligned_to(self._facing)).coordinates
        if self._pair is None:
            median = np.median(d.values[d.values > 0])
            self._ends = divmod(int(np.argmin(np.abs(d.values - median))), len(d))
        else:
            first, second = positions_of(self._pair, d.labels, "The table").tolist()
            if first == second:
                raise InputError("pair needs two different objects.")
            self._ends = first, second
        extremes = [follow(self._fit(stretch).coordinates, self._original) for stretch in (20, 100, 200)]
        return Plan(
            f"One distance stretched among {len(d)} objects",
            {"stretch": range(20, 201, 5)},
            [scrubber(" to ".join(str(d.labels[end]) for end in self._ends), "stretch", suffix=" %")],
            start={"stretch": 100},
            scene=map_options(d.labels, unit=self._unit, anchors=corners(*extremes)),
        )

    def _fit(self, stretch: float) -> ClassicalEmbedding:
        values = self.data.values.copy()
        values[self._ends] = values[self._ends[::-1]] = values[self._ends] * stretch / 100
        return torgerson(Dissimilarities(values, self.data.labels), 2)

    def _frame(self, *values: Any) -> Frame:
        fit = self._fit(*values)
        asked, drawn = fit.dissimilarities.values[self._ends], fit.distances[self._ends]
        unit = spaced(self._unit)
        return {
            "points": compact(follow(fit.coordinates, self._original)),
            "ghosts": compact(self._original),
            "edges": [[*self._ends, "lit"]],
            **({"bars": spectrum_bars(fit), "kept": 2} if self._with_spectrum else self._row_bars(fit)),
            "caption": f"The table says {short(asked)}{unit}; the map draws {short(drawn)}{unit}. Over all pairs "
            f"the map misses by {percent(fit.stress)} (its stress). Hollow marks show the map at 100 %.",
        }

    def _row_bars(self, fit: ClassicalEmbedding) -> Frame:
        (first, second), labels = self._ends, self.data.labels
        row, before = fit.dissimilarities.values[first], self.data.values[first]
        others = [j for j in np.argsort(before).tolist() if j not in self._ends][:9]
        rows = [[str(labels[j]), significant(row[j], 4), short(row[j])] for j in (second, *others)]
        span = [0, float(max(row.max(), 2 * before[second]))]
        title = f"In the table: {self._unit or 'distance'} from {labels[first]}"
        return {"bars": {"title": title, "rows": rows, "span": span}, "kept": 1}
