"""From a table of features, through any transforms, to the dissimilarities of its rows."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from .._base.arrays import Floats, is_frame
from .._base.errors import MDSWarning, quoted, warn
from .._base.labels import Labels, checked_labels
from .._base.limits import TABLE
from .abundances import transformed
from .ecological import ECOLOGICAL_METRICS
from .features import all_pairs, feature_table, fit_metric, metric_name
from .sparse import SPARSE_METRICS, SparseMetric
from .square import check_enough

_BLIND_TO_ABSENCE = ("jaccard", "canberra", "yule")  # two empty rows are 0/0 apart, which SciPy calls 0


def compared_rows(
    features: Any, metric: Any, transform: Any, labels: Iterable[Hashable] | None, options: dict[str, Any]
) -> tuple[Floats, Labels]:
    name, has_log_ratios = metric_name(metric), "clr" in np.ravel(transform).tolist()
    pseudocount = options.pop("pseudocount", 0) if has_log_ratios else 0
    can_be_sparse = name in (*SPARSE_METRICS, *ECOLOGICAL_METRICS) and name != "aitchison"
    table = _as_table(features, can_be_sparse and not (options or has_log_ratios or callable(metric)))
    check_enough(table.shape[0])
    TABLE.check(table.shape[0])
    if labels is None and hasattr(features, "index") and not callable(features.index):  # pandas, but not a list
        labels = features.index
    names = checked_labels(labels, table.shape[0])
    if transform is not None:
        table = transformed(table, transform, pseudocount)
    if issparse(table) and name in SPARSE_METRICS:
        sparse = SparseMetric(table, name)
        values = all_pairs(sparse, rows := sparse.encode(table, names))
    else:
        measure = fit_metric(table, metric, options)
        values = all_pairs(measure, rows := measure.encode(table))
    if name in _BLIND_TO_ABSENCE or (transform is not None and not has_log_ratios and name != "gower"):
        _warn_of_empty_rows(rows, names)
    return values, names


def _as_table(features: Any, keep_sparse: bool) -> Any:
    if is_frame(features) and features.size and all(getattr(t, "fill_value", None) == 0 for t in set(features.dtypes)):
        features = features.sparse.to_coo() if keep_sparse else features.sparse.to_dense()
    if keep_sparse and issparse(features) and features.ndim == 2 and features.shape[1]:
        return csr_array(features)
    return feature_table(features)


def _warn_of_empty_rows(rows: Any, labels: Labels) -> None:
    empty = np.flatnonzero(abs(rows).sum(axis=1) == 0).tolist()
    if len(empty) > 1:
        warn(
            f"The rows {quoted(labels[i] for i in empty)} are empty, so they come out identical although they share "
            "nothing. If they are samples in which nothing was found, drop them.",
            MDSWarning,
        )
