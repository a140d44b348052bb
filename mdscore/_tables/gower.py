"""Gower's distance for tables that mix numbers, ranks, categories and yes-or-no columns."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types as dtypes

from .._base.arrays import Floats
from .._base.errors import InputError, MDSWarning, check_choice, quoted, warn
from .square import cell_name, numbers
from .validation import check_finite

TYPES = ("numeric", "ordinal", "nominal", "symmetric", "asymmetric")


class Gower:
    """The weighted mean, over the columns that a pair shares, of differences scaled to [0, 1]."""

    def __init__(self, features: Any, types: Mapping[Hashable, str] | None = None, weights: Any = None) -> None:
        frame = _as_frame(features)
        types = dict(types or {})
        _check_columns(types, frame, "types")
        self.columns = [_Column(frame[name], types.get(name)) for name in frame.columns]
        self.weights = _column_weights(weights, frame)
        self.asymmetric = np.array([column.type == "asymmetric" for column in self.columns])

    def encode(self, features: Any) -> Floats:
        frame = _as_frame(features)
        return np.column_stack([column.encode(frame.iloc[:, k]) for k, column in enumerate(self.columns)])

    def between(self, a: Floats, b: Floats) -> Floats:
        total, term = np.zeros((len(a), len(b))), np.empty((len(a), len(b)))
        gaps = np.isnan(a.sum(axis=0) + b.sum(axis=0))
        weighted = (np.ascontiguousarray((side * self.weights).T) for side in (a, b))
        for column, weight, gappy, left, right in zip(self.columns, self.weights, gaps, *weighted, strict=True):
            np.abs(np.subtract.outer(left, right, out=term), out=term)
            if column.type == "nominal":
                np.minimum(term, weight, out=term)
            if gappy:
                np.fmax(term, 0, out=term)
            total += term
        if not (gaps.any() or self.asymmetric.any()):
            return total / self.weights.sum()
        shared = (~np.isnan(a) * self.weights) @ ~np.isnan(b).T
        shared -= ((a == 0) * (self.weights * self.asymmetric)) @ (b == 0).T
        return total / np.where(shared > 1e-12 * self.weights.sum(), shared, np.nan)


class _Column:
    """How one column turns into numbers, as learned from the first table."""

    def __init__(self, series: pd.Series, declared: str | None) -> None:
        self.type = declared or _inferred_type(series)
        check_choice(f"The type of column {quoted([series.name])}", self.type, TYPES)
        self.levels = None if self.type in ("numeric", "asymmetric") else _levels(series, self.type)
        self.low, self.range = 0.0, 1.0
        if self.type in ("numeric", "ordinal") and series.notna().any():
            values = self.encode(series)
            self.low, self.range = np.nanmin(values), (np.nanmax(values) - np.nanmin(values)) or 1.0

    def encode(self, series: pd.Series) -> Floats:
        values = _measured(series) if self.levels is None else self._codes(series, self.levels)
        if self.type == "asymmetric":
            _refuse_any(series, (values != 0) & (values != 1), "an asymmetric column holds 0 and 1, or booleans")
        return (values - self.low) / self.range

    def _codes(self, series: pd.Series, levels: pd.Index) -> Floats:
        codes = levels.get_indexer(pd.Index(series.astype(object))).astype(float)
        if self.type != "nominal":
            _refuse_any(series, codes < 0, f"the column's levels are {quoted(levels)}")
        unseen = codes < 0
        codes[unseen] = len(levels) + pd.factorize(series[unseen])[0]
        codes[series.isna().to_numpy()] = np.nan
        return codes


def _as_frame(features: Any) -> pd.DataFrame:
    return pd.DataFrame(features).infer_objects()


def _inferred_type(series: pd.Series) -> str:
    if isinstance(series.dtype, pd.CategoricalDtype):
        return "ordinal" if series.dtype.ordered else "nominal"
    known = series.dropna()
    kind = dtypes.infer_dtype(known)
    if kind == "boolean":
        return "symmetric"
    if series.dtype.kind in "iufmM" or kind in ("integer", "floating", "mixed-integer-float", "decimal"):
        return "numeric"
    text = pd.to_numeric(series, errors="coerce").isna().to_numpy()
    if (~text).sum() > len(known) / 2:
        advice = f"most of the column is numbers. Correct it, or give types={{{series.name!r}: 'nominal'}}"
        _refuse_any(series, text, advice)
    if len(known) >= 10 and known.is_unique:
        warn(
            f"Every row of column {quoted([series.name])} differs, so it only adds a constant. "
            "If it holds the labels, make it the index.",
            MDSWarning,
        )
    return "nominal"


def _levels(series: pd.Series, kind: str) -> pd.Index:
    if kind == "ordinal" and isinstance(series.dtype, pd.CategoricalDtype) and series.dtype.ordered:
        return series.dtype.categories.astype(object)
    levels = pd.Index(series.dropna().astype(object).unique())
    if kind == "symmetric" and len(levels) > 2:
        raise InputError(f"Column {quoted([series.name])} is not binary: it holds {quoted(levels)}. Use 'nominal'.")
    if kind == "symmetric" and dtypes.infer_dtype(levels) == "boolean":
        return pd.Index([False, True], dtype=object)
    if kind != "ordinal":
        return levels
    ranks = pd.to_numeric(levels.to_series(), errors="coerce")
    if ranks.isna().any():
        raise InputError(
            f"The order of {quoted(levels)} in column {quoted([series.name])} is unknown. "
            "Make it a pandas.Categorical with ordered=True."
        )
    return levels[np.argsort(ranks.to_numpy())]


def _measured(series: pd.Series) -> Floats:
    if series.dtype.kind in "mM":
        origin = pd.Timestamp(0, tz=series.dt.tz) if series.dtype.kind == "M" else pd.Timedelta(0)
        series = (series - origin).dt.total_seconds()
    values = numbers(series.to_frame(), list(series.index), [series.name]).astype(float)
    check_finite(values, list(series.index), [series.name])
    return values[:, 0]


def _refuse_any(series: pd.Series, wrong: Any, rule: str) -> None:
    rows = np.flatnonzero(wrong & series.notna().to_numpy())
    if len(rows):
        raise InputError(
            f"{cell_name(series.index[rows[0]], series.name)} is {quoted(series.iloc[rows[:1]])}, but {rule}."
        )


def _check_columns(named: Mapping[Hashable, Any], frame: pd.DataFrame, argument: str) -> None:
    unknown = [name for name in named if name not in frame.columns]
    if unknown:
        raise InputError(f"{argument} names {quoted(unknown)}, but the columns are {quoted(frame.columns, 20)}.")


def _column_weights(weights: Any, frame: pd.DataFrame) -> Floats:
    if weights is None or isinstance(weights, Mapping | pd.Series):
        named = {} if weights is None else dict(weights)
        _check_columns(named, frame, "weights")
        weights = [named.get(name, 1) for name in frame.columns]
    values = np.asarray(weights, dtype=float)
    if values.shape != (frame.shape[1],) or not (np.isfinite(values).all() and values.min() >= 0 and values.any()):
        raise InputError(f"weights needs {frame.shape[1]} numbers, one per column, none negative and not all zero.")
    return values
