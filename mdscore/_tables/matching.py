"""The one rule by which outside data are matched to objects.

1. An array or a list has no names, and is taken in order.
2. A frame is matched by its index or else by a column that holds the objects' names.
3. Objects with no names take a frame's rows in order, unless its index is a shuffle of their numbers.
4. Anything else could be paired in more than one way, and is refused.
"""

import re
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._base.arrays import Floats, Indices, is_frame, is_series
from .._base.errors import InputError, quoted
from .._base.labels import is_unlabelled, label_key, positions_of
from .square import as_array, numbers, object_count, square_table

_IN_ORDER = "If the rows are in the objects' order, pass an array (.to_numpy()), or use .set_axis(fit.labels)."


def frame_by_label(table: Any, labels: Sequence[Hashable], source: str) -> Any:
    """A DataFrame with a row for each object in turn, less any column of names. A Series stays a Series."""
    import pandas as pd

    if not (is_frame(table) or is_series(table)):
        columns = table.values() if isinstance(table, Mapping) else []
        if not any(is_series(column) or isinstance(column, Mapping) for column in columns):
            frame = pd.DataFrame(table)
            _check_length(len(frame), labels, source)
            return frame
        table = pd.DataFrame(table)
    positions, name_columns = match_rows(table, labels, source)
    return (table.drop(columns=name_columns) if name_columns else table).iloc[positions]


def column_by_label(values: Any, labels: Sequence[Hashable], source: str) -> Any:
    """A Series with one value of any kind per object, from a Series, a dict, a sequence or a frame of one column."""
    import pandas as pd

    if isinstance(values, Mapping):
        return pd.Series(list(values.values())).iloc[positions_of(labels, list(values), source)]
    if is_series(values):
        return frame_by_label(values, labels, source)
    if is_frame(values) and (frame := frame_by_label(values, labels, source)).shape[1] == 1:
        return frame.iloc[:, 0]
    if np.ndim(values) != 1 or len(values) != len(labels):
        raise InputError(f"{source} needs one value for each of {len(labels)} objects.")
    return pd.Series(values)


def rows_by_label(table: Any, labels: Sequence[Hashable], source: str) -> Floats:
    """A row of finite numbers for each object in turn, from a map, a frame or an array."""
    if hasattr(table, "coordinates"):
        table = table.coordinates[match_labels(table.labels, labels, source)]
    elif is_frame(table) or is_series(table):
        table = frame_by_label(table if is_frame(table) else table.to_frame(), labels, source)
    else:
        table = as_array(table)
        table = table[:, None] if table.ndim == 1 else table
    if table.ndim != 2 or len(table) != len(labels):
        raise InputError(f"{source} has shape {table.shape}; it needs one row for each of {len(labels)} objects.")
    values = numbers(table, labels, getattr(table, "columns", range(table.shape[1]))).astype(float)
    gaps = ~np.isfinite(values).all(axis=1)
    if gaps.any():
        names = quoted(labels[i] for i in np.flatnonzero(gaps).tolist())
        raise InputError(f"{source} has missing or infinite values for {names}. Fill them in.")
    return values


def square_by_label(table: Any, labels: Sequence[Hashable], source: str) -> NDArray[Any]:
    """A square table of numbers with a row and a column for each object in turn. It may share `table`'s memory."""
    if not (is_frame(table) or hasattr(table, "labels") or hasattr(table, "ids")):
        table = as_array(table)
        _check_length(object_count(table), labels, source)  # before a condensed vector is unfolded
        return square_table(table)[0]
    values, names = square_table(table)
    order = match_labels(names, labels, source)
    return values if np.array_equal(order, np.arange(len(values))) else values[np.ix_(order, order)]


def chosen_positions(choice: Any, labels: Sequence[Hashable]) -> Indices:
    """Where some of the objects stand, given their labels, or True or False for each object."""
    if isinstance(choice, str) or is_frame(choice) or not np.iterable(choice):
        raise InputError("Choose objects by a list of their labels, such as frame.index, or by True or False for each.")
    items = list(choice)
    if items and all(isinstance(item, bool | np.bool_) for item in items):
        return np.flatnonzero(column_by_label(choice if is_series(choice) else items, labels, "The choice"))
    positions = positions_of(items, labels, "The table")
    return np.sort(positions) if isinstance(choice, set | frozenset) else positions


def shared_positions(names: Sequence[Hashable], labels: Sequence[Hashable]) -> tuple[Indices, Indices]:
    """Where the objects that two labelled maps have in common stand in each, in the order of the first."""
    others = set(map(label_key, labels))
    common = [name for name in names if label_key(name) in others]
    return positions_of(common, names, ""), positions_of(common, labels, "")


def match_labels(names: Sequence[Hashable], labels: Sequence[Hashable], source: str) -> Indices:
    """Where each object stands among those of another map or table, which are called `names`."""
    if not (is_unlabelled(names) or is_unlabelled(labels)):
        return positions_of(labels, names, source)
    _check_length(len(names), labels, source)
    named = labels if is_unlabelled(names) else names
    if not is_unlabelled(named) and _is_shuffled_numbering(named):
        raise InputError(
            f"{source} cannot be matched: one side has no labels, and the other is numbered from 0 in another order, "
            "as a frame is after sorting. To go by those numbers, give the table labels=range(n). "
            "If both are in the same order, pass an array (.to_numpy()), or use .reset_index(drop=True)."
        )
    return np.arange(len(labels))


def match_rows(frame: Any, labels: Sequence[Hashable], source: str) -> tuple[Indices, list[Hashable]]:
    """Where each object stands among the rows of a frame or Series, and the columns that hold their names."""
    index = frame.index
    holders = _columns_of_names(frame, labels) if is_frame(frame) else {}
    by_column = list(holders.values())
    if is_unlabelled(labels):
        readings = [match_labels(range(len(index)) if _is_default(index) else index, labels, source), *by_column]
    elif not _index_holds(index, labels):
        readings = by_column or [_by_nearest_names(frame, labels, source)]
    elif _may_be_row_numbers(index):
        readings = [positions_of(labels, index, source), *by_column]
    else:
        return positions_of(labels, index, source), list(holders)
    if any(not np.array_equal(reading, readings[0]) for reading in readings):
        places = f"its index and in {quoted(holders)}" if len(readings) > len(holders) else quoted(holders)
        raise InputError(
            f"{source} has the objects' labels in {places}, in different orders. "
            "Keep the one that names the objects, with .set_index(column), and drop the others."
        )
    return readings[0], list(holders)


def _columns_of_names(frame: Any, labels: Sequence[Hashable]) -> dict[Hashable, Indices]:
    """Each column that holds every label once. Numbers may be ranks or counts, so they name rows only if they lead."""
    found = {}
    for position, (name, column) in enumerate(frame.items()):
        is_text = column.dtype.kind not in "biufcmM"
        if (is_text or position == 0) and column.nunique() >= len(labels):
            with suppress(InputError):
                found[name] = positions_of(labels, column.convert_dtypes().tolist(), "")
    return found


def _index_holds(index: Any, labels: Sequence[Hashable]) -> bool:
    keys, wanted = set(map(label_key, index)), set(map(label_key, labels))
    if not _is_default(index) or keys == wanted:
        return wanted <= keys
    # A longer default index holds the labels 1 to n, or labels read as text, only by accident.
    are_row_numbers = all(isinstance(label, int | np.integer) for label in labels)
    return wanted <= keys and are_row_numbers and wanted != set(map(str, range(1, len(labels) + 1)))


def _by_nearest_names(frame: Any, labels: Sequence[Hashable], source: str) -> Indices:
    """Nothing holds all the labels, so name the cause: those that are absent, or that there are no names at all."""
    wanted = set(map(_loosely, labels))
    for name, column in frame.items() if is_frame(frame) else []:
        if column.dtype.kind not in "biufcmM" and 2 * len(wanted & set(map(_loosely, column))) >= len(wanted):
            return positions_of(labels, column.tolist(), f"{source}, in its column {quoted([name])},")
    if _is_default(frame.index):
        raise InputError(
            f"{source} has only row numbers, so it cannot be matched to the objects {quoted(labels, 3)}. "
            f"Make their names its index, with index_col= or .set_index(column). {_IN_ORDER}"
        )
    return positions_of(labels, frame.index, source)


def _loosely(label: Hashable) -> str:
    return re.sub(r"\W|_", "", str(label)).casefold()


def _is_default(index: Any) -> bool:
    return index.name is None and index.dtype.kind in "iu" and np.array_equal(index, np.arange(len(index)))


def _may_be_row_numbers(index: Any) -> bool:
    return index.name is None and index.dtype.kind in "iu" and 0 in index


def _is_shuffled_numbering(names: Sequence[Hashable]) -> bool:
    keys, in_order = list(map(label_key, names)), list(map(str, range(len(names))))
    return keys != in_order and set(keys) == set(in_order)


def _check_length(count: int, labels: Sequence[Hashable], source: str) -> None:
    if count != len(labels):
        raise InputError(f"{source} is for {count:,} objects, but there are {len(labels):,}, and no labels to go by.")
