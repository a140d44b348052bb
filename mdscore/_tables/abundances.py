"""Transforms of a table of counts, made before its rows are compared. All but one keep a sparse table sparse."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from .._base.arrays import Floats, first_marked, is_frame
from .._base.errors import InputError, check_choice, quoted
from .square import cell_name, numbers


def transformed(features: Any, transform: Any, pseudocount: float = 0.0) -> Any:
    """A frame, a 2-D array or a sparse array after one transform, or after each of a list in turn."""
    steps = list(transform) if isinstance(transform, list | tuple) else [transform]
    for step in steps:
        check_choice("transform", step, [*_KEEP_ZEROS, "clr"])
    table = features
    for step in steps:
        if step == "clr":
            values = centred_log_ratios(table, pseudocount)
        else:
            values = _KEEP_ZEROS[step](amounts(table, f"the transform {step!r}"))
        table = type(table)(values, table.index, table.columns) if is_frame(table) else values
    return table


def amounts(features: Any, job: str) -> Any:
    """The cells as floats, each finite and not negative. A sparse table stays sparse."""
    rows, columns = names_of(features)
    if issparse(features):
        values = csr_array(features, dtype=float, copy=True)
        values.sum_duplicates()
    else:
        values = np.asarray(numbers(features, rows, columns), dtype=float)
    if not 0 <= values.min() <= values.max() < np.inf:
        i, j = first_marked(_each_cell(values, lambda cells: ~((cells >= 0) & (cells < np.inf))))
        raise InputError(
            f"{cell_name(rows[i], columns[j])} is {values[i, j]:g}, but {job} needs counts or amounts of 0 or more."
        )
    return values


def names_of(features: Any) -> tuple[Sequence[Hashable], Sequence[Hashable]]:
    """What to call the rows and the columns in a message."""
    if is_frame(features):
        return features.index, features.columns
    return range(features.shape[0]), range(features.shape[1])


def proportions(values: Any) -> Any:
    """Each row over its total. An empty row stays empty."""
    return over(values, values.sum(axis=1)[:, None])


def centred_log_ratios(features: Any, pseudocount: float) -> Floats:
    if not 0 <= pseudocount < np.inf:
        raise InputError(f"pseudocount must be a number of 0 or more; got {pseudocount!r}.")
    values = amounts(features, "a log-ratio") + pseudocount
    if not values.all():
        rows = names_of(features)[0]
        raise InputError(
            f"The rows {quoted(rows[i] for i in np.flatnonzero(~values.all(axis=1)).tolist())} hold zeros, which have "
            "no logarithm. Give a pseudocount to add to every cell, such as pseudocount=1 for counts."
        )
    logs = np.log(values)
    return logs - logs.mean(axis=1, keepdims=True)


def _wisconsin(values: Any) -> Any:
    largest = values.max(axis=0)
    return proportions(over(values, (largest.toarray() if issparse(largest) else largest).reshape(1, -1)))


def over(values: Any, divisors: Floats) -> Any:
    """Each cell over the divisor of its row or column. A divisor of zero is left out."""
    quotients = values / np.where(divisors > 0, divisors, 1)
    return csr_array(quotients) if issparse(quotients) else quotients


def _each_cell(values: Any, function: Callable[[Floats], Any]) -> Any:
    """`function`, which must keep a zero, of every cell."""
    if issparse(values):
        return csr_array((function(values.data), values.indices, values.indptr), values.shape)
    return function(values)


_KEEP_ZEROS: dict[str, Callable[[Any], Any]] = {
    "sqrt": lambda values: _each_cell(values, np.sqrt),
    "log": lambda values: _each_cell(values, np.log1p),
    "presence": lambda values: _each_cell(values, np.sign),
    "proportions": proportions,
    "wisconsin": _wisconsin,
    "hellinger": lambda values: _each_cell(proportions(values), np.sqrt),
}
