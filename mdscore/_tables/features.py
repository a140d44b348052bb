"""Dissimilarities between the rows of a table of features."""

from collections.abc import Hashable, Sequence
from typing import Any, Protocol

import numpy as np
from scipy.spatial.distance import cdist

from .._base.arrays import Floats, is_frame, is_series, largest_cell, safe_unit
from .._base.errors import InputError, quoted
from .._base.parallel import Tile, share_out, upper_tiles
from .square import as_array, cell_name, numbers

EARTH_RADIUS_KM = 6371.0088
# Scaling the features by c scales these metrics by c to this power, so extreme sizes can be divided out.
_DEGREE = {"euclidean": 1, "minkowski": 1, "cosine": 0, "correlation": 0, "seuclidean": 0, "mahalanobis": 0}


class Metric(Protocol):
    """A metric whose ranges, variances and levels were fixed on one table, so new rows compare fairly."""

    def encode(self, features: Any) -> Floats:
        """The rows checked and turned into numbers."""

    def between(self, a: Floats, b: Floats) -> Floats:
        """The dissimilarity of each encoded row of `a` to each of `b`."""


def feature_table(features: Any) -> Any:
    """A DataFrame or a 2-D array; a single column may come flat."""
    if is_series(features):
        return features.to_frame()
    table: Any = features if is_frame(features) else as_array(features)
    table = table[:, None] if table.ndim == 1 else table
    if table.ndim != 2 or not table.shape[1]:
        raise InputError(f"Features need a row per object and at least one column; got shape {table.shape}.")
    if is_frame(table) and not table.columns.is_unique:
        raise InputError(f"Duplicate columns: {quoted(table.columns[table.columns.duplicated()])}. Rename them.")
    return table


def fit_metric(features: Any, metric: Any, options: dict[str, Any]) -> Metric:
    if metric == "gower":
        from .gower import Gower

        return Gower(features, **options)
    if metric == "great_circle":
        return GreatCircle(**options)
    return SciPyMetric(features, metric, options)


def all_pairs(metric: Metric, rows: Floats) -> Floats:
    """The square table of dissimilarities between encoded rows."""
    values = np.empty((len(rows), len(rows)))

    def fill(tiles: Sequence[Tile]) -> None:
        for i, j in tiles:
            values[i, j] = tile = metric.between(rows[i], rows[j])
            values[j, i] = tile.T

    share_out(fill, upper_tiles(len(rows)))
    np.fill_diagonal(values, 0)
    return values


class SciPyMetric:
    """Any metric of `scipy.spatial.distance`, by name or as a function of two rows."""

    def __init__(self, features: Any, metric: Any, options: dict[str, Any]) -> None:
        self.metric, self.options, self.unit = metric, dict(options), 1.0
        rows = _complete_numbers(features)
        if metric in _DEGREE and not {"V", "VI"} & set(options):
            self.unit = safe_unit(max(rows.max(), -rows.min()))
        scaled = rows if self.unit == 1 else rows / self.unit
        self.options |= spread_options(scaled, metric, options, _names(features)[1])
        try:
            with np.errstate(all="ignore"):  # rows that the metric cannot take are for `encode` to refuse
                self.between(scaled[:1], scaled[1:2])
        except (TypeError, ValueError) as error:
            raise InputError(
                f"metric={metric!r} cannot be used: {str(error).splitlines()[0]} "
                "Choose 'gower', 'great_circle' or a metric of scipy.spatial.distance, with its own options."
            ) from error

    def encode(self, features: Any) -> Floats:
        rows = _complete_numbers(features)
        if self.metric in ("braycurtis", "jensenshannon") and rows.min() < 0:
            _refuse_cell(features, rows, rows < 0, f"{self.metric} needs counts or amounts of 0 or more")
        if self.metric in ("braycurtis", "jensenshannon", "cosine", "dice", "sokalsneath"):
            self._refuse_rows(features, ~rows.any(axis=1), "empty")
        if self.metric == "correlation":
            self._refuse_rows(features, np.ptp(rows, axis=1) == 0, "constant")
        if self.metric in ("dice", "rogerstanimoto", "russellrao", "sokalsneath", "yule"):
            return (rows != 0).astype(float)
        return rows if self.unit == 1 else rows / self.unit

    def between(self, a: Floats, b: Floats) -> Floats:
        distances = cdist(a, b, self.metric, **self.options)
        return distances if self.unit == 1 else distances * self.unit ** _DEGREE[self.metric]

    def _refuse_rows(self, features: Any, wrong: Any, fault: str) -> None:
        if wrong.any():
            names = quoted(_names(features)[0][i] for i in np.flatnonzero(wrong).tolist())
            raise InputError(f"These rows are {fault}, so {self.metric} is undefined for them: {names}. Drop them.")


class GreatCircle:
    """Distance over a sphere between latitudes and longitudes in degrees."""

    def __init__(self, radius: float = EARTH_RADIUS_KM) -> None:
        if not 0 < radius < np.inf:
            raise InputError(f"radius must be a positive number; got {radius!r}.")
        self.radius = radius

    def encode(self, features: Any) -> Floats:
        if is_frame(features):
            words = {str(name).strip().lower(): name for name in features.columns}
            latitudes = [name for word, name in words.items() if word in ("lat", "y") or "latitude" in word]
            longitudes = [
                name for word, name in words.items() if word in ("lon", "lng", "long", "x") or "longitude" in word
            ]
            if len(latitudes) == len(longitudes) == 1:
                features = features[latitudes + longitudes]
        if features.shape[1] != 2:
            raise InputError("great_circle needs columns named lat and lon, or just two columns in that order.")
        degrees = _complete_numbers(features)
        outside = np.abs(degrees) > [90, 360]
        _refuse_cell(features, degrees, outside, "great_circle needs latitude, then longitude, in degrees")
        latitude, longitude = np.radians(degrees.T)
        ring = np.cos(latitude)
        return np.column_stack([ring * np.cos(longitude), ring * np.sin(longitude), np.sin(latitude)])

    def between(self, a: Floats, b: Floats) -> Floats:
        # Unlike the arccosine, this keeps its digits for neighbours and for antipodes.
        return 2 * self.radius * np.arctan2(cdist(a, b), cdist(a, -b))


def _names(features: Any) -> tuple[Sequence[Hashable], Sequence[Hashable]]:
    if is_frame(features):
        return features.index, features.columns
    return range(features.shape[0]), range(features.shape[1])


def _complete_numbers(features: Any) -> Floats:
    try:
        rows = np.asarray(numbers(features, *_names(features)), dtype=float)
    except InputError as error:
        raise InputError(f"{error} Labels belong in the index; for mixed columns use metric='gower'.") from None
    if not np.isfinite([rows.min(), rows.max()]).all():
        _refuse_cell(features, rows, ~np.isfinite(rows), "this metric needs every value. Only 'gower' allows gaps")
    return rows


def _refuse_cell(features: Any, rows: Floats, wrong: Any, rule: str) -> None:
    if wrong.any():
        i, j = largest_cell(wrong)
        row_names, column_names = _names(features)
        raise InputError(f"{cell_name(row_names[i], column_names[j])} is {rows[i, j]:g}, but {rule}.")


def spread_options(rows: Any, metric: Any, options: dict[str, Any], columns: Sequence[Hashable]) -> dict[str, Floats]:
    """The variances or inverse covariance of a whole NumPy or Dask array; SciPy would take them tile by tile."""
    if metric not in ("seuclidean", "mahalanobis") or {"V", "VI"} & set(options):
        return {}
    ranges = np.asarray(np.ptp(rows, axis=0))
    for fault, wrong in (("constant", ranges == 0), ("incomplete", ~np.isfinite(ranges))):
        if wrong.any():
            names = quoted(columns[j] for j in np.flatnonzero(wrong).tolist())
            raise InputError(f"{metric} cannot scale the {fault} columns {names}. Drop them.")
    if metric == "seuclidean":
        return {"V": np.asarray(rows.var(axis=0, ddof=1))}
    covariance = np.atleast_2d(np.asarray(np.cov(rows.T)))
    deviations = np.sqrt(covariance.diagonal())
    if np.linalg.matrix_rank(covariance / np.outer(deviations, deviations)) < rows.shape[1]:
        raise InputError("mahalanobis needs more rows than columns, and no column that the others determine.")
    return {"VI": np.linalg.inv(covariance)}
