"""Stress against the number of axes, beside that of shuffled data."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING, Any

import numpy as np

from .._base.arrays import random_generator
from .._base.errors import DegenerateWarning, check_choice, check_count
from .._base.limits import TRANSFORMED
from .._base.progress import Progress
from .._methods.by_name import METHODS
from .._tables.dissimilarities import as_dissimilarities
from .shuffles import shuffled, shuffled_maps

if TYPE_CHECKING:
    import pandas as pd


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
        How many shuffled tables to fit. The iterative methods give each one descent, from its classical map.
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
    table, generator = as_dissimilarities(d, TRANSFORMED, signed=method == "nonmetric"), random_generator(rng)
    dimensions = pd.RangeIndex(1, min(max_components, len(table) - 1) + 1, name="dimensions")
    shuffles = [shuffled(table, generator) for _ in range(n_shuffles)]
    options |= {"progress": False} if method == "classical" else {"progress": False, "rng": generator}
    real, noise = [], []
    with warnings.catch_warnings(), Progress("Stress by dimension", len(dimensions), "dimension", progress) as bar:
        warnings.simplefilter("ignore", DegenerateWarning)  # surplus axes are the point here
        for m in dimensions:
            fit = METHODS[method](table, m, **options)
            real.append(fit.stress)
            noise.append(shuffled_maps(fit, shuffles)[1])
            bar.update()
    columns = {
        "stress": real,
        "shuffled": np.mean(noise, axis=1),
        "shuffled_low": np.min(noise, axis=1),
        "shuffled_high": np.max(noise, axis=1),
    }
    return pd.DataFrame(columns, index=dimensions)
