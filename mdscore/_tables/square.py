"""From whatever holds a table to a square array of numbers and its labels."""

import math
import os
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse
from scipy.spatial.distance import squareform

from .._base.arrays import is_dask, is_frame, unmasked
from .._base.errors import InputError, quoted
from .._base.labels import Labels, checked_labels, counts_from_zero, label_key, positions_of
from .._base.limits import TABLE, Limit
from .._base.storage import Storage
from .remedies import FEATURES_HINT, remedy_for_object, remedy_for_shape


def square_table(
    table: Any, labels: Iterable[Hashable] | None = None, limit: Limit = TABLE
) -> tuple[NDArray[Any], Labels]:
    """A square numeric array, which may share memory with `table`, and one label per row."""
    own_labels = None
    if isinstance(table, str | os.PathLike):
        raise InputError(f"Expected a table, got {str(table)[:80]!r}. Read a file with mdscore.read_matrix.")
    if issparse(table):
        raise InputError(
            "A sparse matrix does not say whether an absent entry is zero or missing. "
            f"Pass a dense array, with NaN for missing pairs. {FEATURES_HINT}"
        )
    if remedy := remedy_for_object(table):
        raise InputError(f"Expected one square table of dissimilarities. {remedy}")
    if hasattr(table, "ids") and hasattr(table, "condensed_form"):  # scikit-bio
        table, own_labels = table.data, table.ids
    if isinstance(getattr(table, "storage", None), Storage):  # Dissimilarities
        limit.check(len(table))
        table, own_labels = table.values, table.labels
    if not (is_frame(table) or is_dask(table)):
        table = as_array(table)
    n = object_count(table)
    limit.check(n)
    if is_dask(table):
        table = table.compute()
    if is_frame(table):
        table, own_labels = _columns_in_row_order(table)
        own_labels = None if counts_from_zero(own_labels) else own_labels
    elif table.ndim == 1:
        table = squareform(numbers(table[None], ["condensed"], range(len(table)))[0].astype(float))
    names = checked_labels(own_labels if labels is None else labels, n)
    return numbers(table, names, names), names


def numbers(table: Any, rows: Sequence[Hashable], columns: Sequence[Hashable]) -> NDArray[Any]:
    """A frame or a 2-D array as real numbers, with NaN for blanks. Text is refused by its cell."""
    if is_frame(table):
        plain = all(isinstance(kind, np.dtype) and kind.kind in "biuf" for kind in set(table.dtypes))
        table = table.to_numpy() if plain else table.astype(object).where(table.notna(), None).to_numpy()
    table = unmasked(table)
    if table.dtype.kind in "biuf":
        return table
    values = np.empty(table.shape)
    for (i, j), cell in np.ndenumerate(table.astype(object)):
        try:
            values[i, j] = np.nan if cell is None or str(cell).strip() in ("", "<NA>") else float(cell)
        except (TypeError, ValueError):
            raise InputError(
                f"{cell_name(rows[i], columns[j])} holds {cell!r}, which is not a real number. "
                "Correct it, or leave it blank if it is missing."
            ) from None
    return values


def cell_name(row: Hashable, column: Hashable) -> str:
    return f"The cell in row {quoted([row])}, column {quoted([column])}"


def as_array(table: Any) -> NDArray[Any]:
    try:
        return table if np.ma.isMaskedArray(table) else np.asarray(table)
    except ValueError:
        raise InputError("The rows of the table differ in length. Pad a triangle with None or NaN.") from None


def object_count(table: Any) -> int:
    shape = known_shape(table)
    if len(shape) == 1:
        n = (1 + math.isqrt(1 + 8 * shape[0])) // 2
        if n * (n - 1) // 2 != shape[0]:
            raise InputError(
                f"A condensed vector has n(n − 1)/2 values, one per pair; {shape[0]} fits no n. "
                "If these are one measurement per object, use Dissimilarities.from_features."
            )
    elif len(shape) == 2 and shape[0] == shape[1]:
        n = shape[0]
    elif is_frame(table) and shape[1] == shape[0] + 1 and _first_column_names_the_rest(table):
        raise InputError(
            f"The column {quoted(table.columns[:1])} holds the labels. "
            "Make it the index, or read the file with mdscore.read_matrix."
        )
    else:
        raise InputError(f"A table of dissimilarities is square; this has shape {shape}. {remedy_for_shape(table)}")
    check_enough(n)
    return n


def known_shape(table: Any) -> tuple[int, ...]:
    if math.isnan(sum(table.shape)):
        raise InputError("The Dask array's size is unknown. Call its compute_chunk_sizes() first.")
    return table.shape


def check_enough(n: int) -> None:
    if n < 2:
        raise InputError(f"Scaling needs at least 2 objects; the table has {n}.")


def _first_column_names_the_rest(frame: Any) -> bool:
    return set(map(label_key, frame.iloc[:, 0])) == set(map(label_key, frame.columns[1:]))


def _columns_in_row_order(frame: Any) -> tuple[Any, Labels]:
    rows, columns = checked_labels(frame.index, len(frame)), checked_labels(frame.columns, len(frame))
    row_keys, column_keys = list(map(label_key, rows)), list(map(label_key, columns))
    if row_keys == column_keys:
        return frame, rows
    only_rows, only_columns = set(row_keys) - set(column_keys), set(column_keys) - set(row_keys)
    if not only_rows:
        return frame.iloc[:, positions_of(rows, columns, "The header")], rows
    if counts_from_zero(rows) or counts_from_zero(columns):
        return frame, columns if counts_from_zero(rows) else rows
    raise InputError(
        f"Row and column labels differ: only the rows have {quoted(sorted(only_rows))}; only the columns "
        f"have {quoted(sorted(only_columns))}. Make them match. {FEATURES_HINT}"
    )
