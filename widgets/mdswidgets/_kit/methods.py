"""The iterative methods, by the names that widgets know them by."""

from collections.abc import Callable
from typing import Any, cast

from mdscore import Dissimilarities, Embedding, IterativeEmbedding
from mdscore._internal import METHODS, as_dissimilarities, check_choice


def descend(d: Dissimilarities, method: str, **options: Any) -> IterativeEmbedding:
    """A flat map by ``"metric"`` or ``"nonmetric"`` scaling."""
    check_choice("method", method, ["metric", "nonmetric"])
    return cast(IterativeEmbedding, METHODS[method](d, min(2, len(d) - 1), progress=False, **options))


def fitted(data: Any, check_size: Callable[[int], None]) -> Embedding:
    """A fitted map as it is, or else the non-metric map of a table, once its size is accepted."""
    if isinstance(data, Embedding):
        check_size(len(data.labels))
        return data
    table = as_dissimilarities(data, signed=True)
    check_size(len(table))
    return descend(table, "nonmetric")
