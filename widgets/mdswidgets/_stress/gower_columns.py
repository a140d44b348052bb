from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
import traitlets

from mdscore import Dissimilarities, InputError, classical_mds

from .._kit.drawing import compact, follow, map_options, plane
from .._kit.methods import descend
from .._kit.series import Frame, Plan, Series, switches

_MOST_POINTS_CARRIED = 10_000


class GowerColumns(Series):
    """Switch the columns of a mixed table on and off, and watch its map under Gower's distance.

    A page with no kernel carries every choice of columns for a small table, such as 8 columns by 39 rows.
    For a larger one it carries each column alone, and all but each one.

    The trait ``columns`` lists the names that are switched on.

    Parameters
    ----------
    features
        A DataFrame of up to 500 rows.
    groups
        A group or a value per object, shown by colour and shape.
    types, weights
        By column name, as in `mdscore.Dissimilarities.from_features`.
    """

    columns: traitlets.List[str] = traitlets.List(traitlets.Unicode()).tag(sync=True)

    def __init__(self, features: Any, groups: Any = None, *, types: Any = None, weights: Any = None) -> None:
        self._groups, self._types, self._weights = groups, types, dict({} if weights is None else weights)
        super().__init__(features)

    @traitlets.validate("columns")
    def _check_columns(self, proposal: Any) -> list[str]:
        names = list(map(str, self.data.columns))
        if not proposal.value or set(proposal.value) - set(names):
            raise traitlets.TraitError(f"columns must be one or more of {names}; got {proposal.value}.")
        return [name for name in names if name in proposal.value]

    def _accept(self, data: Any) -> pd.DataFrame:
        self._check_size(len(data))
        return pd.DataFrame(data).copy()

    def _plan(self) -> Plan:
        names, n = list(map(str, self.data.columns)), len(self.data)
        self._whole = self._map(names)[0]
        count = len(names)
        sizes = range(count, 0, -1) if 2**count * n <= _MOST_POINTS_CARRIED else dict.fromkeys([count, count - 1, 1])
        return Plan(
            f"Gower's distance on {count} columns",
            {"columns": [list(chosen) for size in sizes if size for chosen in combinations(names, size)]},
            [switches("Columns", "columns", names)],
            scene=map_options(self.data.index, self._groups),
        )

    def _map(self, columns: list[str]) -> tuple[np.ndarray, float]:
        weights = {name: self._weights.get(name, 1) * (str(name) in columns) for name in self.data.columns}
        d = Dissimilarities.from_features(self.data, types=self._types, weights=weights)
        fit = descend(d, "metric", n_init=1) if np.isnan(d.values).any() else classical_mds(d, min(2, len(d) - 1))
        return plane(fit.coordinates), fit.stress

    def _frame(self, *values: Any) -> Frame:
        try:
            points, stress = self._map(values[0])
        except InputError as error:
            return {"points": compact(0 * self._whole), "caption": f"These columns give no map. {error}"}
        places = len(np.unique(compact(points, 4), axis=0))
        return {
            "points": compact(follow(points, self._whole), 4),
            "caption": f"With {len(values[0])} of {self.data.shape[1]} columns, the {len(points)} objects take "
            f"{places} different places, and the stress is {stress:.2f}.",
        }
