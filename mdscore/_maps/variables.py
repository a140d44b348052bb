"""Outside variables regressed on a map."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import scipy  # its parts load on first use

from .._base.arrays import Floats, Indices, random_generator
from .._base.errors import InputError, MDSWarning, check_count, quoted, warn
from .._base.permutations import null_distribution, p_value, unshuffled
from .._tables.columns import as_floats, as_measurements, group_codes
from .._tables.matching import frame_by_label

if TYPE_CHECKING:
    import pandas as pd


def fit_variables(
    coordinates: Floats, labels: Sequence[Hashable], variables: Any, permutations: int, rng: Any
) -> pd.DataFrame:
    import pandas as pd

    check_count("permutations", permutations)
    frame = pd.DataFrame(frame_by_label(variables, labels, "The table of variables"))
    points, generator = coordinates / np.abs(coordinates).max(), random_generator(rng)
    rows = [_fit_variable(points, column, permutations, generator) for _, column in frame.items()]
    axes = [f"MDS{axis + 1}" for axis in range(points.shape[1])]
    return pd.DataFrame(rows, index=frame.columns, columns=[*axes, "r2", "p", "n"])


def arrow_tips(arrows: pd.DataFrame, points: Floats, axes: Iterable[int]) -> Floats:
    """Where the arrows of `fit_variables` end among `points`, which are on these axes. Length follows √r²."""
    centre = points.mean(axis=0)
    directions = arrows.reindex(columns=[f"MDS{axis}" for axis in axes], fill_value=0).to_numpy()
    return centre + directions * np.sqrt(arrows[["r2"]].to_numpy()) * np.linalg.norm(points - centre, axis=1).max()


def _fit_variable(points: Floats, column: pd.Series, permutations: int, rng: np.random.Generator) -> list[float]:
    """An arrow, r², p and n. r² is the squared overlap of two bases: the map's axes and the variable."""
    from scipy.linalg import orth

    measurements = as_measurements(column)
    if measurements is None:
        codes = group_codes(column)[0]
        values = np.where(codes < 0, np.nan, codes)
    else:
        values = as_floats(measurements)
    known = ~np.isnan(values)
    points, values, arrow = points[known], values[known], np.full(points.shape[1], np.nan)
    levels, level_of = np.unique(values, return_inverse=True)
    if len(levels) < 2 or len(values) < points.shape[1] + 2 or np.isinf(values).any():
        raise InputError(
            f"The variable {quoted([column.name])} is constant, infinite or nearly all missing. Leave it out."
        )
    points = points - points.mean(axis=0)
    if measurements is not None:
        values = values - values.mean()
        values /= np.abs(values).max()
        arrow = np.linalg.lstsq(points, values)[0]
        arrow /= np.linalg.norm(arrow) or 1
        fixed, shuffled = orth(points), values[:, None] / np.linalg.norm(values)
    elif len(levels) < len(values):
        members = scipy.sparse.csr_array((np.bincount(level_of)[level_of] ** -0.5, (np.arange(len(values)), level_of)))
        fixed, shuffled = members, points / np.linalg.norm(points)
    else:
        warn(
            f"Every object has its own value of {quoted([column.name])}, which is text, so it forms no groups to test. "
            "If it holds numbers or dates, convert it with pandas.to_numeric or pandas.to_datetime.",
            MDSWarning,
        )
        return [*arrow, np.nan, np.nan, len(values)]
    across = fixed.T

    def overlap(orders: Indices) -> Floats:
        products = across @ shuffled[orders.T].reshape(len(values), -1)
        return np.square(products).sum(axis=0).reshape(len(orders), -1).sum(axis=1)

    r2 = overlap(unshuffled(len(values)))[0]
    null = null_distribution(overlap, len(values), permutations, rng, cells=2 * shuffled.size)
    return [*arrow, r2, p_value(r2, null), len(values)]
