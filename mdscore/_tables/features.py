"""Dissimilarities between the rows of a table of features."""

from collections.abc import Hashable, Sequence
from functools import partial
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse
from scipy.spatial import distance
from scipy.spatial.distance import cdist

from .._base.arrays import Floats, first_marked, is_dask, is_frame, is_series, safe_unit
from .._base.errors import InputError, TooLargeError, quoted
from .._base.parallel import Tile, share_out, upper_tiles
from .abundances import names_of
from .ecological import ECOLOGICAL_METRICS, EcologicalMetric
from .spelling import metric_suggestion
from .square import as_array, cell_name, numbers

EARTH_RADIUS_KM = 6371.0088
# Scaling the features by c scales these metrics by c to this power, so extreme sizes can be divided out.
_DEGREE = {"euclidean": 1, "minkowski": 1, "cosine": 0, "correlation": 0, "seuclidean": 0, "mahalanobis": 0}
_OTHER_NAMES = {
    "chisquare": ("chisq", "chi-square", "chi_square"),
    "cityblock": ("c", "cb", "cblock"),
    "correlation": ("co",),
    "cosine": ("cos",),
    "euclidean": ("e", "eu", "euclid"),
    "jaccard": ("j", "ja", "jacc"),
    "jensenshannon": ("js",),
    "mahalanobis": ("mah", "mahal"),
    "minkowski": ("m", "mi", "pnorm"),
    "ruzicka": ("ružička",),
    "seuclidean": ("s", "se"),
    "sqeuclidean": ("sqe", "sqeuclid"),
}
_MOST_CELLS_MADE_DENSE = 50_000_000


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
    if is_dask(features):
        features = features.compute()  # np.asarray would drop a mask
    elif issparse(features):
        features = _made_dense(features)
    elif isinstance(features, list | tuple) and any(map(np.ma.isMaskedArray, features)):
        features = np.ma.array(features)
    table: Any = features if is_frame(features) else as_array(features)
    table = table[:, None] if table.ndim == 1 else table
    if table.ndim != 2 or not table.shape[1]:
        raise InputError(f"Features need a row per object and at least one column; got shape {table.shape}.")
    if is_frame(table) and not table.columns.is_unique:
        raise InputError(f"Duplicate columns: {quoted(table.columns[table.columns.duplicated()])}. Rename them.")
    return table


def _made_dense(features: Any) -> NDArray[Any]:
    if np.prod(features.shape, dtype=float) > _MOST_CELLS_MADE_DENSE:
        raise TooLargeError(
            f"A sparse table of shape {features.shape} is too large to make dense. from_features and landmark_mds "
            "keep it sparse with the metrics euclidean, sqeuclidean, cosine, cityblock, braycurtis, jaccard and dice."
        )
    return features.toarray()


def metric_name(metric: Any) -> str | None:
    """The one name of a metric, however SciPy lets it be spelled or passed. None for a function of one's own."""
    function = metric.func if isinstance(metric, partial) else metric
    if callable(function) and function is not getattr(distance, getattr(function, "__name__", ""), None):
        return None
    return _spelled_out(metric if isinstance(metric, str) else getattr(function, "__name__", ""))


def _spelled_out(name: str) -> str:
    name = name.lower().removeprefix("test_")
    return next((usual for usual, others in _OTHER_NAMES.items() if name in others), name)


def fit_metric(features: Any, metric: Any, options: dict[str, Any]) -> Metric:
    if metric_name(metric) == "gower":
        from .gower import Gower

        return Gower(features, **options)
    if metric_name(metric) == "great_circle":
        return GreatCircle(**options)
    if (name := metric_name(metric)) in ECOLOGICAL_METRICS:
        return EcologicalMetric(features, str(name), options)
    return SciPyMetric(features, metric, options)


def all_pairs(metric: Metric, rows: Floats) -> Floats:
    """The square table of dissimilarities between encoded rows."""
    values = np.empty((rows.shape[0],) * 2)

    def fill(tiles: Sequence[Tile]) -> None:
        for i, j in tiles:
            values[i, j] = tile = metric.between(rows[i], rows[j])
            values[j, i] = tile.T

    share_out(fill, upper_tiles(len(values)))
    np.fill_diagonal(values, 0)
    return values


class SciPyMetric:
    """Any metric of `scipy.spatial.distance`, by name or as a function of two rows."""

    def __init__(self, features: Any, metric: Any, options: dict[str, Any]) -> None:
        if isinstance(metric, partial) and metric_name(metric) and not metric.args:
            metric, options = metric.func, metric.keywords | options
        self.name, self.unit = metric_name(metric), 1.0
        self.options = {key: value for key, value in options.items() if not (self.name and value is None)}
        # By name SciPy runs compiled code, but only its functions take every option.
        self.metric = self.name if self.name and not (self.options and callable(metric)) else metric
        rows = _complete_numbers(features)
        if self.name in _DEGREE and not {"V", "VI"} & set(self.options):
            self.unit = safe_unit(max(float(rows.max()), -float(rows.min())))
        scaled = rows if self.unit == 1 else np.divide(rows, self.unit, dtype=float)
        self.options |= spread_options(scaled, metric, self.options, names_of(features)[1])
        try:
            with np.errstate(all="ignore"):  # rows that the metric cannot take are for `encode` to refuse
                self.between(scaled[:1].astype(float), scaled[1:2].astype(float))
        except (TypeError, ValueError) as error:
            raise InputError(
                f"metric={metric!r} cannot be used: {str(error).splitlines()[0].rstrip('.')}. "
                f"{metric_suggestion(self.name)}"
            ) from error

    def encode(self, features: Any) -> Floats:
        rows = _complete_numbers(features).astype(float, copy=False)
        if self.name in ("braycurtis", "jensenshannon") and rows.min() < 0:
            _refuse_cell(features, rows, rows < 0, f"{self.name} needs counts or amounts of 0 or more")
        if self.name in ("braycurtis", "jensenshannon", "cosine", "dice", "sokalsneath"):
            self._refuse_rows(features, ~rows.any(axis=1), "empty")
        if self.name == "correlation" and self.options.get("centered", True):
            self._refuse_rows(features, np.ptp(rows, axis=1) == 0, "constant")
        if self.name in ("dice", "rogerstanimoto", "russellrao", "sokalsneath", "yule"):
            return (rows != 0).astype(float)
        return rows if self.unit == 1 else rows / self.unit

    def between(self, a: Floats, b: Floats) -> Floats:
        distances = cdist(a, b, self.metric, **self.options)
        return distances if self.unit == 1 else distances * self.unit ** _DEGREE[str(self.name)]

    def _refuse_rows(self, features: Any, wrong: Any, fault: str) -> None:
        if wrong.any():
            names = quoted(names_of(features)[0][i] for i in np.flatnonzero(wrong).tolist())
            raise InputError(f"These rows are {fault}, so {self.name} is undefined for them: {names}. Drop them.")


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
        degrees = _complete_numbers(features).astype(float)
        outside = np.abs(degrees) > [90, 360]
        _refuse_cell(features, degrees, outside, "great_circle needs latitude, then longitude, in degrees")
        latitude, longitude = np.radians(degrees.T)
        ring = np.cos(latitude)
        return np.column_stack([ring * np.cos(longitude), ring * np.sin(longitude), np.sin(latitude)])

    def between(self, a: Floats, b: Floats) -> Floats:
        # Unlike the arccosine, this keeps its digits for neighbours and for antipodes.
        return 2 * self.radius * np.arctan2(cdist(a, b), cdist(a, -b))


def _complete_numbers(features: Any) -> NDArray[Any]:
    """The numbers in their own type, so that a large table is not copied."""
    try:
        rows = np.asarray(numbers(features, *names_of(features)))
    except InputError as error:
        raise InputError(f"{error} Labels belong in the index; for mixed columns use metric='gower'.") from None
    if not np.isfinite([rows.min(), rows.max()]).all():
        _refuse_cell(features, rows, ~np.isfinite(rows), "this metric needs every value. Only 'gower' allows gaps")
    return rows


def _refuse_cell(features: Any, rows: Floats, wrong: Any, rule: str) -> None:
    if wrong.any():
        i, j = first_marked(wrong)
        row_names, column_names = names_of(features)
        raise InputError(f"{cell_name(row_names[i], column_names[j])} is {rows[i, j]:g}, but {rule}.")


def spread_options(rows: Any, metric: Any, options: dict[str, Any], columns: Sequence[Hashable]) -> dict[str, Floats]:
    """The variances or inverse covariance of a whole NumPy or Dask array; SciPy would take them tile by tile."""
    metric = metric_name(metric) or _spelled_out(getattr(metric, "__name__", ""))  # SciPy goes by a function's name
    if metric == "chisquare":
        return {"column_totals": np.asarray(rows.sum(axis=0))}
    if metric not in ("seuclidean", "mahalanobis") or any(options.get(key) is not None for key in ("V", "VI")):
        return {}
    rows = rows.astype(float, copy=False)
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
