from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np
import traitlets

from mdscore import ClassicalEmbedding, Dissimilarities, InputError
from mdscore._internal import Floats, positions_of

from .._kit.controls import scrubber, within
from .._kit.drawing import compact, corners, follow, map_options, spectrum_bars
from .._kit.outside import PerObject, turned_to
from .._kit.scenes import Bars, Frame
from .._kit.series import Plan, Series
from .._kit.text import percent, short, significant, spaced
from .constants import torgerson


class _State(NamedTuple):
    d: Dissimilarities
    ends: tuple[int, int]
    original: Floats


class StretchDistance(Series[_State]):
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
        self._pair, self._facing, self._unit = pair, PerObject(facing), unit
        self._with_spectrum = spectrum
        super().__init__(d)

    @traitlets.validate("stretch")
    def _check_stretch(self, proposal: Any) -> float:
        return within(proposal, 1, 1000)

    def _plan(self, d: Dissimilarities) -> Plan[_State]:
        original, ends = turned_to(torgerson(d, 2), self._facing).coordinates, self._ends(d)
        extremes = [follow(_stretched(d, ends, stretch).coordinates, original) for stretch in (20, 100, 200)]
        return Plan(
            f"One distance stretched among {len(d)} objects",
            _State(d, ends, original),
            {"stretch": range(20, 201, 5)},
            [scrubber(" to ".join(str(d.labels[end]) for end in ends), "stretch", suffix=" %")],
            start={"stretch": 100},
            backdrop={"map": map_options(d.labels, unit=self._unit, anchors=corners(*extremes))},
        )

    def _ends(self, d: Dissimilarities) -> tuple[int, int]:
        if self._pair is None:
            positive = np.where(d.values > 0, d.values, np.nan)
            return divmod(int(np.nanargmin(np.abs(positive - np.nanmedian(positive)))), len(d))
        ends = positions_of(self._pair, d.labels, "The table").tolist()
        if len(ends) != 2 or ends[0] == ends[1]:
            raise InputError("pair needs two different objects.")
        return ends[0], ends[1]

    def _frame(self, state: _State, stretch: float) -> Frame:
        fit, unit = _stretched(state.d, state.ends, stretch), spaced(self._unit)
        asked, drawn = fit.dissimilarities.values[state.ends], fit.distances[state.ends]
        return {
            "points": compact(follow(fit.coordinates, state.original)),
            "ghosts": compact(state.original),
            "edges": [(*state.ends, "lit")],
            "bars": spectrum_bars(fit) if self._with_spectrum else self._row_bars(state, fit),
            "kept": 2 if self._with_spectrum else 1,
            "caption": f"The table says {short(asked)}{unit}; the map draws {short(drawn)}{unit}. Over all pairs "
            f"the map misses by {percent(fit.stress)} (its stress). Hollow marks show the map at 100 %.",
        }

    def _row_bars(self, state: _State, fit: ClassicalEmbedding) -> Bars:
        (first, second), labels = state.ends, fit.labels
        row, before = fit.dissimilarities.values[first], state.d.values[first]
        others = [j for j in np.argsort(before).tolist() if j not in state.ends][:9]
        return {
            "title": f"In the table: {self._unit or 'distance'} from {labels[first]}",
            "rows": [(str(labels[j]), significant(row[j], 4), short(row[j])) for j in (second, *others)],
            "span": (0, float(max(row.max(), 2 * before[second]))),
        }


def _stretched(d: Dissimilarities, ends: tuple[int, int], stretch: float) -> ClassicalEmbedding:
    values = d.values.copy()
    values[ends] = values[ends[::-1]] = values[ends] * stretch / 100
    return torgerson(Dissimilarities(values, d.labels), 2)
