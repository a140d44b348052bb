"""Stress against the number of axes, beside that of shuffled data."""

from __future__ import annotations

import warnings
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from .._base.arrays import random_generator
from .._base.errors import DegenerateWarning, check_choice, check_count
from .._base.limits import TRANSFORMED
from .._base.progress import Progress
from .._methods.classical import classical_mds
from .._methods.flat import metric_mds, nonmetric_mds
from .._tables.dissimilarities import Dissimilarities, as_dissimilarities

if TYPE_CHECKING:
    import pandas as pd

METHODS: dict[str, Any] = {"classical": classical_mds, "metric": metric_mds, "nonmetric": nonmetric_mds}


def shuffled(d: Dissimilarities, rng: np.random.Generator) -> Dissimilarities:
    """The same values dealt to the pairs at random. Missing pairs stay missing."""
    pairs = d.condensed()
    known = ~np.isnan(pairs)
    pairs[known] = rng.permutation(pairs[known])
    return Dissimilarities(pairs, d.labels)


def stress_by_dimension(
    d: Any,
    method: str = "nonmetric",
    max_components: int = 5,
    *,
    n_shuffles: int = 5,
    rng: Any = 0,
    progress: bool | None = None,
    **options: Any,
) -> pd.DataFrame:
    """The stress in 1 to `max_components` dimensions, and that of the same values dealt to the pairs at random.

    Parameters
    ----------
    method
        ``"classical"``, ``"metric"`` or ``"nonmetric"``.
    n_shuffles
        How many shuffled tables to fit. The iterative methods give each two starts.
    **options
        Passed to the method, such as ``ties``.

    Returns
    -------
    DataFrame
        Indexed by dimension: ``stress``, then the mean, least and greatest stress of the shuffles as
        ``shuffled``, ``shuffled_low`` and ``shuffled_high``.

    Examples
    --------
    >>> table = mdscore.stress_by_dimension(mdscore.datasets.eurodist(), "classical", 2)
    >>> bool((table["stress"] < table["shuffled_low"]).all())
    True
    """
    import pandas as pd

    check_choice("method", method, METHODS)
    check_count("max_components", max_components)
    check_count("n_shuffles", n_shuffles)
    table, generator = as_dissimilarities(d, TRANSFORMED), random_generator(rng)
    dimensions = pd.RangeIndex(1, min(max_components, len(table) - 1) + 1, name="dimensions")
    iterative = method != "classical"
    fit = partial(METHODS[method], **options, **({"rng": generator, "progress": False} if iterative else {}))
    rows: list[list[float]] = []
    progress = False if progress is None and len(table) <= 50 else progress
    with warnings.catch_warnings(), Progress("Stress by dimension", n_shuffles + 1, "table", progress) as bar:
        warnings.simplefilter("ignore", DegenerateWarning)  # surplus axes are the point here
        for _ in range(n_shuffles + 1):
            quick = {"n_init": 2, "tol": 1e-5} if rows and iterative else {}
            rows.append([fit(table, m, **quick).stress for m in dimensions])
            table = shuffled(table, generator)
            bar.update()
    real, noise = rows[0], np.array(rows[1:])
    columns = {
        "stress": real,
        "shuffled": noise.mean(axis=0),
        "shuffled_low": noise.min(axis=0),
        "shuffled_high": noise.max(axis=0),
    }
    return pd.DataFrame(columns, index=dimensions)
