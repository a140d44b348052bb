from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import traitlets

from mdscore import Dissimilarities, Embedding, InputError, classical_mds
from mdscore._internal import Floats

from .._kit.controls import switches
from .._kit.drawing import compact, follow, map_options, plane
from .._kit.methods import descend
from .._kit.outside import PerObject
from .._kit.scenes import Frame
from .._kit.series import Plan, Series

_MOST_POINTS_CARRIED = 10_000


class _State(NamedTuple):
    features: pd.DataFrame
    whole: Floats  # the map of all the columns


class GowerColumns(Series[_State]):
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
        self._groups, self._types, self._weights = PerObject(groups), types, dict({} if weights is None else weights)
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

    def _plan(self, features: pd.DataFrame) -> Plan[_State]:
        names = list(map(str, features.columns))
        d = self._table(features, names)
        return Plan(
            f"Gower's distance on {len(names)} columns",
            _State(features, plane(_map(d).coordinates)),
            {"columns": _carried_choices(names, len(d))},
            [switches("Columns", "columns", names)],
            backdrop={"map": map_options(d.labels, self._groups)},
        )

    def _table(self, features: pd.DataFrame, columns: list[str]) -> Dissimilarities:
        weights = {name: self._weights.get(name, 1) if str(name) in columns else 0 for name in features.columns}
        return Dissimilarities.from_features(features, types=self._types, weights=weights)

    def _frame(self, state: _State, columns: list[str]) -> Frame:
        try:
            fit = _map(self._table(state.features, columns))
        except InputError as error:
            return {"points": compact(np.zeros_like(state.whole)), "caption": f"These columns give no map. {error}"}
        points = plane(fit.coordinates)
        places = len(np.unique(compact(points, 4), axis=0))
        return {
            "points": compact(follow(points, state.whole), 4),
            "caption": f"With {len(columns)} of {state.features.shape[1]} columns, the {len(points)} objects take "
            f"{places} different places, and the stress is {fit.stress:.2f}.",
        }


def _map(d: Dissimilarities) -> Embedding:
    return descend(d, "metric", n_init=1) if np.isnan(d.values).any() else classical_mds(d, min(2, len(d) - 1))


def _carried_choices(names: list[str], n_objects: int) -> list[list[str]]:
    """The choices of columns that a page holds, starting with all of them."""
    count = len(names)
    sizes = range(count, 0, -1) if 2**count * n_objects <= _MOST_POINTS_CARRIED else [count, count - 1, 1]
    return [list(chosen) for size in sizes for chosen in combinations(names, size)]
