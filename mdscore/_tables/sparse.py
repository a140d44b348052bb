"""Dissimilarities between the rows of a sparse table, from the cells that two rows both fill."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from .._base.arrays import Floats, safe_unit
from .._base.errors import InputError, quoted
from .._base.parallel import spans
from .square import cell_name

SPARSE_METRICS = ("euclidean", "sqeuclidean", "cosine", "cityblock", "braycurtis", "jaccard", "dice")
_ROUND_OFF = 1e-14  # a difference of two sums that is this small beside them is zero
_ROWS_AT_ONCE = 64


class SparseMetric:
    """One of `SPARSE_METRICS`, as SciPy defines it.

    For the cosine an empty row, such as a text with no known word, is 1 from every other, as in scikit-learn.
    """

    def __init__(self, features: csr_array, name: str) -> None:
        self.name, self.unit = name, 1.0
        if name in ("euclidean", "cosine") and features.nnz:
            self.unit = safe_unit(max(float(features.data.max()), -float(features.data.min())))

    def encode(self, features: Any, names: Sequence[Hashable] | None = None) -> Any:
        rows = csr_array(features, dtype=float, copy=True)
        rows.sum_duplicates()
        rows.eliminate_zeros()
        self._check(rows, range(rows.shape[0]) if names is None else names)
        rows.data = np.ones(rows.nnz) if self.name in ("jaccard", "dice") else rows.data / self.unit
        if self.name == "cosine":
            rows.data /= np.sqrt(rows.power(2).sum(axis=1)).repeat(np.diff(rows.indptr))
        return rows

    def between(self, a: Any, b: Any) -> Floats:
        if self.name in ("cityblock", "braycurtis"):
            sizes, shared = np.add.outer(abs(a).sum(axis=1), abs(b).sum(axis=1)), _overlaps(a, b)
        else:
            sizes, shared = np.add.outer(a.power(2).sum(axis=1), b.power(2).sum(axis=1)), (a @ b.T).toarray()
        apart = sizes - 2 * shared
        apart[apart < _ROUND_OFF * sizes] = 0
        match self.name:
            case "euclidean":
                return np.sqrt(apart, out=apart) * self.unit
            case "cosine":
                return np.where(sizes < 1.5, sizes, apart / 2)
            case "braycurtis" | "dice":
                return apart / sizes
            case "jaccard":
                return apart / np.maximum(sizes - shared, 1)
        return apart

    def _check(self, rows: csr_array, names: Sequence[Hashable]) -> None:
        rules = [(~np.isfinite(rows.data), "this metric needs every value")]
        if self.name == "braycurtis":
            rules.append((rows.data < 0, "braycurtis needs counts or amounts of 0 or more"))
        for wrong, rule in rules:
            if wrong.any():
                cell = wrong.argmax()
                row = names[int(np.searchsorted(rows.indptr, cell, "right")) - 1]
                raise InputError(f"{cell_name(row, rows.indices[cell])} is {rows.data[cell]:g}, but {rule}.")
        empty = np.flatnonzero(np.diff(rows.indptr) == 0).tolist()
        if empty and self.name in ("braycurtis", "dice"):
            listed = quoted(names[i] for i in empty)
            raise InputError(f"These rows are empty, so {self.name} is undefined for them: {listed}. Drop them.")


def _overlaps(a: csr_array, b: csr_array) -> Floats:
    """Σ min(|x|, |y|) over the columns in which a row of each has the same sign."""
    by_column, overlaps = a.tocsc(), np.empty((b.shape[0], a.shape[0]))
    for run in spans(b.shape[0], _ROWS_AT_ONCE):
        cells = b[run].tocoo()
        met = by_column[:, cells.col]
        counts = np.diff(met.indptr)
        values = cells.data.repeat(counts)
        terms = np.minimum(np.abs(values), np.abs(met.data)) * ((values > 0) == (met.data > 0))
        pairs = cells.row.repeat(counts) * a.shape[0] + met.indices
        overlaps[run] = np.bincount(pairs, terms, overlaps[run].size).reshape(-1, a.shape[0])
    return overlaps.T
