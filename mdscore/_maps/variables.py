"""Outside variables regressed on a map."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from .._base.arrays import Floats
from .._base.errors import InputError, check_count, quoted
from .._base.labels import Labels
from .._tables.matching import frame_by_label

if TYPE_CHECKING:
    import pandas as pd


def fit_variables(coordinates: Floats, labels: Labels, variables: Any, permutations: int, rng: Any) -> pd.DataFrame:
    import pandas as pd

    check_count("permutations", permutations)
    frame = frame_by_label(pd.DataFrame(variables), labels, "The table of variables").infer_objects()
    points, generator, rows = coordinates / np.abs(coordinates).max(), np.random.default_rng(rng), []
    for name, column in frame.items():
        known = column.notna().to_numpy()
        if column.nunique() < 2 or known.sum() < points.shape[1] + 2 or column.isin([np.inf, -np.inf]).any():
            raise InputError(
                f"The variable {quoted([name])} is constant, infinite or nearly all missing. Leave it out."
            )
        rows.append(_fit_variable(points[known] - points[known].mean(axis=0), column[known], permutations, generator))
    axes = [f"MDS{axis + 1}" for axis in range(points.shape[1])]
    return pd.DataFrame(rows, index=frame.columns, columns=[*axes, "r2", "p"])


def _fit_variable(points: Floats, column: pd.Series, permutations: int, rng: np.random.Generator) -> list[float]:
    """An arrow, r² and p. r² is the squared overlap of two bases: the map's axes and the variable."""
    import pandas as pd
    from scipy.linalg import orth

    if column.dtype.kind in "biuf":
        values = column.to_numpy(dtype=float)
        values = values - values.mean()
        values /= np.abs(values).max()
        arrow = np.linalg.lstsq(points, values)[0]
        arrow /= np.linalg.norm(arrow) or 1
        fixed, shuffled = orth(points), values[:, None] / np.linalg.norm(values)
    else:
        members = pd.get_dummies(column.astype(object)).to_numpy(dtype=float)
        arrow = np.full(points.shape[1], np.nan)
        fixed, shuffled = members / np.sqrt(members.sum(axis=0)), points / np.linalg.norm(points)
    r2 = np.square(fixed.T @ shuffled).sum()
    as_good = sum(np.square(fixed.T @ rng.permutation(shuffled)).sum() >= r2 - 1e-12 for _ in range(permutations))
    return [*arrow, r2, (1 + as_good) / (1 + permutations)]
