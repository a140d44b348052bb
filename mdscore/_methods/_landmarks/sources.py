"""Where landmark scaling gets its objects: features in memory, features in Dask, or a function."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from ..._base.arrays import Floats, Indices, is_dask, is_frame, unmasked
from ..._base.errors import InputError, check_count
from ..._base.parallel import in_turn, spans
from ..._tables.features import Metric, all_pairs, feature_table, fit_metric, metric_name, spread_options
from ..._tables.sparse import SPARSE_METRICS, SparseMetric
from ..._tables.square import known_shape
from ..._tables.validation import check_finite, check_not_negative

_CELLS_PER_BLOCK, _MOST_ROWS_PER_BLOCK = 500_000, 4000
_ROWS_PER_DASK_CALL = 250_000

Names = Sequence[Hashable]
# From a block of objects, as its source holds them, and their names: a row of results for each.
Work = Callable[[Any, Names], Floats]


class Source:
    """Objects that can be read a block at a time."""

    labels: Names
    columns: Any = None  # the features' names, or their positions

    def metric(self, metric: Any, options: dict[str, Any]) -> Metric:
        """The metric, with any ranges, variances and levels learned from all the objects."""
        raise NotImplementedError

    def take(self, positions: Indices) -> Any:
        raise NotImplementedError

    def through(self, work: Work) -> Iterator[Floats]:
        """`work` done on all the objects in order."""
        raise NotImplementedError

    def table(self, metric: Metric, rows: Floats) -> Floats:
        return all_pairs(metric, rows)

    def encoded(self, metric: Metric, positions: Indices) -> Floats:
        return encoded(metric, self.take(positions), [self.labels[i] for i in positions.tolist()])


def source_of(features: Any, n_objects: int | None = None) -> Source:
    if callable(features):
        return Function(features, n_objects)
    if n_objects is not None:
        raise InputError("n_objects is only for a function. A table of features has one row per object.")
    return _DaskFeatures(features) if is_dask(features) else _Features(features)


def encoded(metric: Metric, block: Any, names: Names) -> Floats:
    """A block as the metric's numbers. An error names the row as the whole table knows it."""
    if isinstance(metric, SparseMetric):
        return metric.encode(block if issparse(block) else unmasked(np.ma.asarray(block)), names)
    if isinstance(metric, Function):
        return metric.encode(block)
    block = feature_table(block)
    try:
        return metric.encode(block)
    except InputError:
        import pandas as pd

        return metric.encode(block if is_frame(block) else pd.DataFrame(block, index=list(names)))


class _Features(Source):
    def __init__(self, features: Any) -> None:
        self.rows = csr_array(features) if issparse(features) and features.ndim == 2 else feature_table(features)
        n, width = self.rows.shape
        self.labels, self.columns = self.rows.axes if is_frame(self.rows) else (range(n), range(width))

    def metric(self, metric: Any, options: dict[str, Any]) -> Metric:
        if issparse(self.rows) and metric_name(metric) in SPARSE_METRICS and not (options or hasattr(metric, "func")):
            return SparseMetric(self.rows, str(metric_name(metric)))
        return fit_metric(feature_table(self.rows), metric, options)

    def take(self, positions: Indices | slice) -> Any:
        return self.rows.iloc[positions] if is_frame(self.rows) else self.rows[positions]

    def through(self, work: Work) -> Iterator[Floats]:
        per_row = self.rows.size // max(1, len(self.labels))  # a sparse table's size counts its filled cells
        runs = spans(len(self.labels), np.clip(_CELLS_PER_BLOCK // max(1, per_row), 1, _MOST_ROWS_PER_BLOCK))
        return in_turn(lambda block: work(*block), ((self.take(run), self.labels[run]) for run in runs))


class _DaskFeatures(Source):
    """Only a few rows and the results leave the workers.

    The graphs are not optimised, since a cluster warns when it is given two recipes for the same chunk.
    """

    def __init__(self, features: Any) -> None:
        shape = known_shape(features)
        if len(shape) not in (1, 2) or features.dtype.kind not in "biuf":
            raise InputError(f"A Dask array of features needs rows of numbers; got {features.dtype} of shape {shape}.")
        plain = features.map_blocks(_as_floats, meta=np.empty((0,) * len(shape)))
        self.rows = (plain if len(shape) == 2 else plain[:, None]).rechunk({1: -1})
        self.labels, self.columns = map(range, self.rows.shape)

    def metric(self, metric: Any, options: dict[str, Any]) -> Metric:
        learned = spread_options(self.rows, metric, options, self.columns)
        types = dict(options.get("types") or {}) if metric_name(metric) == "gower" else {}
        with_levels = [column for column in self.columns if types.get(column, "numeric") != "numeric"]
        return fit_metric(self._summary(with_levels), metric, options | learned)

    def _summary(self, with_levels: list[int]) -> Floats:
        """A few rows that hold each column's extremes, and every value of the columns that have levels."""
        import dask

        found = [np.unique(column[~np.isnan(column)]) for column in (self.rows[:, j] for j in with_levels)]
        low, high, *levels = dask.compute(
            np.nanmin(self.rows, axis=0), np.nanmax(self.rows, axis=0), *found, optimize_graph=False
        )
        summary = np.resize([low, high], (max([2, *map(len, levels)]), len(low)))
        for column, values in zip(with_levels, levels, strict=True):
            summary[: len(values), column] = values
        return summary

    def take(self, positions: Indices) -> Any:
        order = np.argsort(positions)  # Dask takes rows fastest in order
        return self.rows[positions[order]].compute(optimize_graph=False)[np.argsort(order)]

    def through(self, work: Work) -> Iterator[Floats]:
        import dask

        shared = dask.delayed(work, traverse=False)
        blocks = self.rows.to_delayed(optimize_graph=False)
        runs = pairwise(np.cumsum([0, *self.rows.chunks[0]]).tolist())
        tasks = [
            dask.delayed(_on_chunk)(shared, block, *run)
            for block, run in zip(blocks.flat, runs, strict=True)
            if run[1] > run[0]
        ]
        # Several calls, so that the progress bar moves; each is large enough to keep the workers busy.
        for batch in spans(len(tasks), max(32, _ROWS_PER_DASK_CALL // max(1, self.rows.chunksize[0]))):
            yield from dask.compute(*tasks[batch], optimize_graph=False)


def _as_floats(chunk: Any) -> Floats:
    return unmasked(chunk).astype(float, copy=False)


def _on_chunk(work: Work, chunk: Any, start: int, stop: int) -> Floats:
    return work(chunk, range(start, stop))


class Function(Source):
    """A source that is its own metric, with positions for rows.

    The user's function is called from one thread, since it may hold a file or a connection.
    """

    def __init__(self, function: Callable[[Indices, Indices], Any], n_objects: Any) -> None:
        check_count("n_objects, which a function needs,", n_objects, 2)
        self.function, self.labels = function, range(n_objects)

    def metric(self, metric: Any, options: dict[str, Any]) -> Metric:
        if options or metric != "euclidean":
            raise InputError("A function gives the distances itself, so it takes no metric and no metric options.")
        return self

    def take(self, positions: Indices) -> Indices:
        return positions

    def through(self, work: Work) -> Iterator[Floats]:
        for run in spans(len(self.labels), _MOST_ROWS_PER_BLOCK):
            yield work(np.arange(run.start, run.stop), self.labels[run])

    def table(self, metric: Metric, rows: Floats) -> Floats:
        return self.between(rows, rows)

    def encode(self, features: Any) -> Floats:
        return features

    def between(self, a: Any, b: Any) -> Floats:
        distances = unmasked(self.function(a.copy(), b.copy())).astype(float)
        if distances.shape != (len(a), len(b)):
            raise InputError(
                f"The function must return a row for each object of its first argument and a column for each of its "
                f"second: shape {(len(a), len(b))}, not {distances.shape}."
            )
        if not 0 <= distances.min() <= distances.max() < np.inf:
            check_finite(distances, a.tolist(), b.tolist())
            check_not_negative(distances, a.tolist(), b.tolist(), 1e-9 * np.nanmax(distances))
        return distances
