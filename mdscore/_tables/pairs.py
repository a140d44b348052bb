"""From a list of pairs, each with two labels and a value, to a square table."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

import numpy as np

from .._base.arrays import Floats, Indices, is_series
from .._base.errors import InputError, TooLargeError, quoted
from .._base.labels import Labels, label_key
from .._base.limits import TABLE
from .square import check_enough, numbers

MOST_PAIRS = 100_000_000  # every pair of 10,000 objects, both ways


class RepeatedPairError(InputError):
    """A pair that is listed twice in one direction, with two values."""


def table_from_pairs(pairs: Any, value: Hashable | None) -> tuple[Floats, Labels]:
    """The table as listed, with NaN where a pair is not."""
    frame = _as_frame(pairs)
    check_pair_count(len(frame))
    others = list(frame.columns[2:])
    if value is None and len(others) != 1:
        raise InputError(
            f"A list of pairs has three columns: first, second and value. This has {quoted(frame.columns) or 'none'}. "
            "Select those three, or, if the labels come first, name the third with value=."
        )
    if value is not None and value not in others:
        raise InputError(f"There is no column {value!r} after the labels. Choose among {quoted(others)} with value=.")
    first, second, labels = numbered_objects(frame.iloc[:, 0], frame.iloc[:, 1], _whole_as_int)
    column = frame.iloc[:, [2 + (0 if value is None else others.index(value))]]
    values = numbers(column, frame.index, column.columns)[:, 0]
    return pair_table(first, second, values, labels), labels


def _as_frame(pairs: Any) -> Any:
    import pandas as pd

    if isinstance(pairs, Mapping) and all(isinstance(key, tuple) for key in pairs):
        pairs = [(*key, value) for key, value in pairs.items()]
    if is_series(pairs):
        return pairs.rename_axis([None] * pairs.index.nlevels).rename("value").reset_index()
    try:
        return pd.DataFrame(pairs)
    except (TypeError, ValueError):
        raise InputError(
            "Expected a DataFrame or rows of (first, second, value). Read a file with mdscore.read_matrix."
        ) from None


def _whole_as_int(label: Hashable) -> Hashable:
    """An array of triples makes floats of numbered labels."""
    return int(label) if isinstance(label, float) and label.is_integer() else label


def check_pair_count(count: int) -> None:
    if count > MOST_PAIRS:
        raise TooLargeError(
            f"A list of pairs may have at most {MOST_PAIRS:,} rows; this has {count:,}. "
            "Save the values as a table, or use mdscore.landmark_mds."
        )


def numbered_objects(first: Any, second: Any, tidy: Callable[[Hashable], Hashable]) -> tuple[Indices, Indices, Labels]:
    """The two Series of labels as numbers, and the labels in the order in which they first occur."""
    import pandas as pd

    sides, arrivals = [], list[tuple[int, int, Hashable]]()
    for place, side in enumerate((first, second)):
        codes, labels = pd.factorize(side)
        TABLE.check(len(labels))
        if (codes < 0).any():
            raise InputError(
                f"Row {quoted(side.index[codes < 0][:1])} lacks a label. Each pair needs two. "
                "pandas reads the label NA as missing; mdscore.read_matrix keeps it."
            )
        labels = list(map(tidy, labels.tolist()))
        rows = np.searchsorted(np.maximum.accumulate(codes), np.arange(len(labels)))  # codes rise by first row
        arrivals += zip(rows.tolist(), [place] * len(labels), labels, strict=True)
        sides.append((codes, labels))
    objects = dict[str, Hashable]()
    for _, _, label in sorted(arrivals, key=lambda arrival: arrival[:2]):
        objects.setdefault(label_key(label), label)
    check_enough(len(objects))
    TABLE.check(len(objects))
    number = {key: k for k, key in enumerate(objects)}
    one, other = (np.array([number[label_key(label)] for label in labels])[codes] for codes, labels in sides)
    return one, other, tuple(objects.values())


def pair_table(first: Indices, second: Indices, values: Any, labels: Sequence[Hashable]) -> Floats:
    """Each value in the row of its first object and the column of its second."""
    n = len(labels)
    cells, table = first * n + second, np.full(n * n, np.nan)
    if (gaps := np.isnan(values)).any():
        cells, values = cells[~gaps], values[~gaps]
    table[cells] = values
    overwritten = np.flatnonzero(table[cells] != values)
    if len(overwritten):
        cell = cells[overwritten[0]]
        raise RepeatedPairError(
            f"The pair {quoted([labels[cell // n]])} to {quoted([labels[cell % n]])} is listed more than once, as "
            f"{values[overwritten[0]]:.8g} and as {table[cell]:.8g}. Keep one value, or average them. "
            "If the rows come from several subjects, make a table for each."
        )
    return table.reshape(n, n)
