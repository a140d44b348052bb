"""Where landmark scaling gets its distances: features in memory, features in Dask, or a function."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, Protocol

import numpy as np

from .._base.arrays import Floats, Indices, is_dask, is_frame
from .._base.errors import InputError, check_count
from .._base.parallel import in_turn, spans
from .._tables.features import Metric, feature_table, fit_metric, spread_options
from .._tables.square import check_enough, known_shape
from .._tables.validation import check_finite, check_not_negative

_CELLS_PER_CHUNK = 250_000
_ROWS_PER_DASK_CALL = 250_000

# From some objects' distances to the landmarks, and those objects' labels: a row of results for each.
Placer = Callable[[Floats, Sequence[Hashable]], Floats]


class Source(Protocol):
    labels: Sequence[Hashable]

    def among(self, landmarks: Indices) -> Floats:
        """The square table of the landmarks."""

    def placed(self, landmarks: Indices, place: Placer) -> Iterator[Floats]:
        """`place` applied to all the objects in order, a run of them at a time."""


def source_of(features: Any, metric: Any, n_objects: int | None, options: dict[str, Any]) -> Source:
    if callable(features):
        if options or metric != "euclidean":
            raise InputError("A function gives the distances itself, so it takes no metric and no metric options.")
        return _Function(features, n_objects)
    if n_objects is not None:
        raise InputError("n_objects is only for a function. A table of features has one row per object.")
    return (_DaskFeatures if is_dask(features) else _Features)(features, metric, options)


def _chunks(n: int, landmarks: Indices | Floats) -> list[slice]:
    return spans(n, max(1, _CELLS_PER_CHUNK // len(landmarks)))


def _among(measure: Metric, anchors: Floats) -> Floats:
    table = measure.between(anchors, anchors)
    np.fill_diagonal(table, 0)
    return table


class _Features:
    def __init__(self, features: Any, metric: Any, options: dict[str, Any]) -> None:
        table = feature_table(features)
        check_enough(len(table))
        self.measure = fit_metric(table, metric, options)
        self.rows = self.measure.encode(table)
        self.labels: Sequence[Hashable] = table.index if is_frame(table) else range(len(table))

    def among(self, landmarks: Indices) -> Floats:
        return _among(self.measure, self.rows[landmarks])

    def placed(self, landmarks: Indices, place: Placer) -> Iterator[Floats]:
        anchors = self.rows[landmarks]
        return in_turn(
            lambda chunk: place(self.measure.between(self.rows[chunk], anchors), self.labels[chunk]),
            _chunks(len(self.rows), landmarks),
        )


class _DaskFeatures:
    """Only the landmarks' rows and the coordinates leave the workers."""

    def __init__(self, features: Any, metric: Any, options: dict[str, Any]) -> None:
        import dask

        shape = known_shape(features)
        if len(shape) not in (1, 2) or features.dtype.kind not in "biuf":
            raise InputError(f"A Dask array of features needs rows of numbers; got {features.dtype} of shape {shape}.")
        check_enough(shape[0])
        self.labels: Sequence[Hashable] = range(shape[0])
        self.table = table = features.reshape(shape[0], -1).rechunk({1: -1})
        # A metric learns its ranges and variances from the whole table. Two rows of extremes hold the ranges.
        learned = spread_options(table.astype(float), metric, options, range(table.shape[1]))
        extremes = dask.compute(np.nanmin(table, axis=0), np.nanmax(table, axis=0))
        self.measure = fit_metric(np.array(extremes), metric, options | learned)

    def among(self, landmarks: Indices) -> Floats:
        self.anchors = _encoded(self.measure, self.table[landmarks].compute(), landmarks)
        return _among(self.measure, self.anchors)

    def placed(self, landmarks: Indices, place: Placer) -> Iterator[Floats]:
        import dask

        work = partial(_place_block, self.measure, self.anchors, place)
        runs = pairwise(np.cumsum([0, *self.table.chunks[0]]).tolist())
        tasks = [
            dask.delayed(work)(block, *run)
            for block, run in zip(self.table.to_delayed().flat, runs, strict=True)
            if run[1] > run[0]
        ]
        # Several calls, so that the progress bar moves; each is large enough to keep the workers busy.
        for batch in spans(len(tasks), max(32, _ROWS_PER_DASK_CALL // self.table.chunksize[0])):
            yield from dask.compute(*tasks[batch])


def _encoded(measure: Metric, rows: Any, positions: Any) -> Floats:
    import pandas as pd

    return measure.encode(pd.DataFrame(rows, index=positions, copy=False))  # so that an error names the right row


def _place_block(measure: Metric, anchors: Floats, place: Placer, block: Any, start: int, stop: int) -> Floats:
    rows, labels = _encoded(measure, block, range(start, stop)), range(start, stop)
    return np.vstack(
        [place(measure.between(rows[chunk], anchors), labels[chunk]) for chunk in _chunks(len(rows), anchors)]
    )


class _Function:
    """The user's function is called from one thread, since it may hold a file or a connection."""

    def __init__(self, function: Callable[[Indices, Indices], Any], n_objects: Any) -> None:
        check_count("n_objects, which a function needs,", n_objects, 2)
        self.function = function
        self.labels: Sequence[Hashable] = range(n_objects)

    def among(self, landmarks: Indices) -> Floats:
        return self._between(landmarks, landmarks)

    def placed(self, landmarks: Indices, place: Placer) -> Iterator[Floats]:
        for chunk in _chunks(len(self.labels), landmarks):
            yield place(self._between(np.arange(chunk.start, chunk.stop), landmarks), self.labels[chunk])

    def _between(self, rows: Indices, columns: Indices) -> Floats:
        distances = np.asarray(self.function(rows.copy(), columns.copy()), dtype=float)
        if distances.shape != (len(rows), len(columns)):
            raise InputError(
                f"The function must return a row for each object of its first argument and a column for each of its "
                f"second: shape {(len(rows), len(columns))}, not {distances.shape}."
            )
        if not 0 <= distances.min() <= distances.max() < np.inf:
            check_finite(distances, rows.tolist(), columns.tolist())
            check_not_negative(distances, rows.tolist(), columns.tolist(), 1e-9 * np.nanmax(distances))
        return distances
