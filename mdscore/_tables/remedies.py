"""What was passed in place of a table of dissimilarities, and what to do with it instead."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._base.arrays import is_frame, is_series

FEATURES_HINT = "If its rows are objects and its columns are features, use Dissimilarities.from_features."
RANKINGS = (
    "Each row ranks the columns, as preferences do. To map the items by how differently they are ranked, use "
    'Dissimilarities.from_features(table.T, "cityblock"); to map those who rank them, leave out the .T.'
)
IDENTITIES = 'Dissimilarities.from_similarities(table, "subtract", maximum=100)'
_PAIRS = "It looks like a list of pairs. Use Dissimilarities.from_pairs."
_SUBJECTS_PAIRS = (
    "It looks like a list of pairs for several subjects. Read the file with mdscore.read_matrices, "
    "or give each subject's rows to Dissimilarities.from_pairs."
)
_STACK = "It looks like a stack of tables. Scale their mean, or scale each and compare the maps with procrustes."
_MAP = (
    "It is a fitted map. Pass the table that it was fitted to, or, for the distances on the map, "
    'use Dissimilarities.from_features(fit.coordinates, "euclidean").'
)
_SAMPLE = 2000  # rows


def remedy_for_object(table: Any) -> str | None:
    """For what is no array at all."""
    if is_frame(table):
        return _remedy_for_pairs(table) if table.shape == (3, 3) and table.dtypes.iloc[0].kind == "O" else None
    if hasattr(table, "coordinates"):
        return _MAP
    if isinstance(table, Mapping) and table:
        key, entry = next(iter(table.items()))
        return _PAIRS if isinstance(key, tuple) else _STACK if _is_table(entry) else None
    if is_series(table):
        return _PAIRS if table.index.nlevels == 2 else None
    return _STACK if isinstance(table, list | tuple) and table and _is_table(table[0]) else None


def _is_table(entry: Any) -> bool:
    return getattr(entry, "ndim", 0) == 2 or hasattr(entry, "condensed")


def remedy_for_shape(table: Any) -> str:
    """For an array or a frame that is not square."""
    if len(table.shape) == 3:
        return _STACK
    if len(table.shape) != 2 or not (is_frame(table) or isinstance(table, np.ndarray)):
        return FEATURES_HINT
    sample = np.asarray(table[:_SAMPLE] if table.shape[1] <= _SAMPLE else table[:0])
    return RANKINGS if are_rankings(sample) else _remedy_for_pairs(table) or FEATURES_HINT


def _remedy_for_pairs(table: Any) -> str | None:
    if not 3 <= table.shape[1] <= 12:
        return None
    columns = [list(map(str, column)) for column in np.asarray(table[:_SAMPLE], dtype=object).T]
    for first, remedy in enumerate((_PAIRS, _SUBJECTS_PAIRS)[: len(columns) - 2]):
        one, other = set(columns[first]), set(columns[first + 1])
        occur_once = len(set(zip(*columns[: first + 2], strict=True))) == len(columns[0])
        labels_recur = len(one | other) <= len(columns[0]) + 1 and len(one & other) * 2 >= min(len(one), len(other))
        if occur_once and labels_recur and len(one) < len(columns[0]):
            return remedy
    return None


def are_rankings(values: NDArray[Any]) -> bool:
    """Whether every row holds the numbers from 1, or from 0, each once."""
    if values.dtype.kind not in "iuf" or min(values.shape) < 3:
        return False
    return any((np.sort(values, axis=1) == start + np.arange(values.shape[1])).all() for start in (0, 1))


def look_like_identities(table: NDArray[Any]) -> bool:
    """Whether the pairs all lie high on a scale that ends at 100. Tools write 0 for a pair too far apart to tell."""
    corner = np.asarray(table[:200, :200], dtype=float)
    known = corner[corner > 0]
    return len(known) > 2 and 60 <= known.min() < known.max() and 75 <= known.max() <= 100 and np.nanmax(table) <= 100
