"""The distances of community ecology. Each is a plain distance between recoded rows, dense or sparse."""

from typing import Any

import numpy as np
from scipy.sparse import issparse
from scipy.spatial.distance import cdist

from .._base.arrays import Floats
from .._base.errors import InputError, quoted
from .abundances import amounts, centred_log_ratios, names_of, over, proportions, transformed
from .sparse import SparseMetric

# The plain distance beneath each.
ECOLOGICAL_METRICS = {
    "aitchison": "euclidean",
    "chisquare": "euclidean",
    "chord": "euclidean",
    "hellinger": "euclidean",
    "horn": "sqeuclidean",
    "kulczynski": "cityblock",
    "ruzicka": "cityblock",
}


class EcologicalMetric:
    """One of `ECOLOGICAL_METRICS`, as vegan defines it."""

    def __init__(self, features: Any, name: str, options: dict[str, Any]) -> None:
        if unknown := set(options) - {{"aitchison": "pseudocount", "chisquare": "column_totals"}.get(name)}:
            raise InputError(f"metric={name!r} has no option {quoted(sorted(unknown))}.")
        self.name, self.pseudocount = name, options.get("pseudocount", 0)
        if name == "chisquare":
            totals = options["column_totals"] if options else amounts(features, name).sum(axis=0)
            self.column_scales = np.sqrt(proportions(np.reshape(totals, (1, -1))))

    def encode(self, features: Any) -> Any:
        rows = amounts(features, self.name)
        if empty := np.flatnonzero(rows.sum(axis=1) == 0).tolist():
            names = quoted(names_of(features)[0][i] for i in empty)
            raise InputError(f"These rows are empty, so {self.name} is undefined for them: {names}. Drop them.")
        match self.name:
            case "aitchison":
                return centred_log_ratios(features, self.pseudocount)
            case "chisquare":
                return over(proportions(rows), self.column_scales)
            case "chord":
                rows = proportions(rows)  # so that the squares stay in range
                return over(rows, np.sqrt(_squared_lengths(rows))[:, None])
            case "hellinger":
                return transformed(rows, "hellinger")
            case "horn":
                return proportions(rows)
        return rows

    def between(self, a: Any, b: Any) -> Floats:
        plain = ECOLOGICAL_METRICS[self.name]
        apart = SparseMetric(a, plain).between(a, b) if issparse(a) else cdist(a, b, plain)
        if plain == "euclidean":
            return apart
        if self.name == "horn":
            return apart / np.add.outer(_squared_lengths(a), _squared_lengths(b))
        first, second = a.sum(axis=1)[:, None], b.sum(axis=1)
        if self.name == "ruzicka":
            return 2 * apart / (first + second + apart)
        # Kulczynski's is the mean of the shares of each row that the other lacks.
        return np.clip(((apart + (first - second)) / first + (apart - (first - second)) / second) / 4, 0, 1)


def _squared_lengths(rows: Any) -> Floats:
    return (rows * rows).sum(axis=1)
