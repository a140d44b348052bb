"""Tools for reading a map: neighbours, rotations and outside variables."""

from __future__ import annotations

from collections.abc import Callable
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from ._arrays import Floats, Indices
from ._errors import InputError, check_choice, check_count, quoted
from ._labels import Labels
from ._orientation import canonical_axes
from ._parallel import spans
from ._tables import frame_by_label

if TYPE_CHECKING:
    import pandas as pd


def without_self(block: Floats, rows: slice) -> Floats:
    """A copy of some rows of a square table, in which an object itself and missing pairs are infinitely far."""
    block = np.where(np.isnan(block), np.inf, block)
    block[np.arange(len(block)), np.arange(rows.start, rows.stop)] = np.inf
    return block


def smallest(block: Floats, k: int) -> Indices:
    """The columns of each row's k smallest values, in order."""
    columns = np.argpartition(block, k - 1, axis=1)[:, :k]
    return np.take_along_axis(columns, np.take_along_axis(block, columns, 1).argsort(axis=1, kind="stable"), 1)


def neighbors_kept(table: Floats, drawn_rows: Callable[[slice], Floats], k: int) -> Floats:
    check_count("k", k, 1, len(table) - 1)
    shares = []
    for rows in spans(len(table), 256):
        true, drawn = without_self(table[rows], rows), without_self(drawn_rows(rows), rows)
        drawn[np.isinf(true)] = np.inf
        # Anything tied with the k-th true neighbour counts as one.
        reach = np.partition(true, k - 1, axis=1)[:, k - 1 : k]
        shares.append((np.take_along_axis(true, smallest(drawn, k), 1) <= reach).mean(axis=1))
    return np.concatenate(shares)


def rotation_matrix(rotation: Any, centred: Floats) -> Floats:
    m = centred.shape[1]
    if isinstance(rotation, str):
        check_choice("rotation, given by name,", rotation, ["varimax"])
        return _varimax(centred / np.abs(centred).max())
    if isinstance(rotation, Real) and m >= 2:
        matrix, angle = np.eye(m), np.radians(float(rotation))
        matrix[:2, :2] = [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]
    else:
        matrix = np.asarray(rotation, dtype=float)
    if matrix.shape != (m, m) or not np.allclose(matrix @ matrix.T, np.eye(m), atol=1e-6):
        raise InputError(f"rotation must be 'varimax', an angle in degrees, or an orthogonal {m} × {m} matrix.")
    return matrix


def _varimax(points: Floats) -> Floats:
    """Kaiser's planar rotations, each by the best angle for its two axes, until none turns."""
    n, m = points.shape
    turn = np.eye(m)
    for _ in range(500):
        largest = 0.0
        for pair in map(list, zip(*np.triu_indices(m, 1), strict=True)):
            squares = (points @ turn[:, pair] @ [1, 1j]) ** 2
            angle = np.angle((squares**2).sum() - squares.sum() ** 2 / n) / 4
            turn[:, pair] = turn[:, pair] @ [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]
            largest = max(largest, abs(angle))
        if largest < 1e-10:
            break
    turn = turn[:, np.argsort(-np.square(points @ turn).sum(axis=0), kind="stable")]
    return turn * [
        np.sign(axis @ canonical_axes(np.ones(1), axis[:, None])[:, 0]) if axis.any() else 1
        for axis in (points @ turn).T
    ]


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
