"""The iterative methods, by the names that widgets know them by."""

from typing import Any

from mdscore import Dissimilarities, IterativeEmbedding, metric_mds, nonmetric_mds
from mdscore._errors import check_choice


def descend(d: Dissimilarities, method: str, **options: Any) -> IterativeEmbedding:
    """A flat map by ``"metric"`` or ``"nonmetric"`` scaling."""
    check_choice("method", method, ["metric", "nonmetric"])
    fit = metric_mds if method == "metric" else nonmetric_mds
    return fit(d, min(2, len(d) - 1), progress=False, **options)
