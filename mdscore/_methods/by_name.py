"""The methods that can be chosen by name."""

from collections.abc import Callable

from .._maps.embedding import Embedding
from .classical import classical_mds
from .flat import metric_mds, nonmetric_mds

METHODS: dict[str, Callable[..., Embedding]] = {
    "classical": classical_mds,
    "metric": metric_mds,
    "nonmetric": nonmetric_mds,
}
