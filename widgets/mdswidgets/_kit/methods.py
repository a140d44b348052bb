"""The iterative methods, by the names that widgets know them by."""

from collections.abc import Callable
from typing import Any

from mdscore import Dissimilarities, Embedding, IterativeEmbedding, metric_mds, nonmetric_mds
from mdscore._internal import check_choice


def descend(d: Dissimilarities, method: str, **options: Any) -> IterativeEmbedding:
    """A flat map by ``"metric"`` or ``"nonmetric"`` scaling."""
    check_choice("method", method, ["metric", "nonmetric"])
    fit = metric_mds if method == "metric" else nonmetric_mds
    return fit(d, min(2, len(d) - 1), progress=False, **options)


def fitted(data: Any, check_size: Callable[[int], None]) -> Embedding:
    """A fitted map as it is, or else the non-metric map of a table, once its size is accepted."""
    if isinstance(data, Embedding):
        check_size(len(data.labels))
        return data
    table = Dissimilarities(data)
    check_size(len(table))
    return descend(table, "nonmetric")
