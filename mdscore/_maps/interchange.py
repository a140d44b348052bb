"""Maps as scikit-bio holds them."""

from typing import Any

import numpy as np

from .._base.arrays import Floats


def as_ordination(samples: Any, features: Any, shares: Floats | None, method: str) -> Any:
    """With no `shares` of a table, each axis gets its share of the map's own spread."""
    import pandas as pd
    from skbio import OrdinationResults

    squares = np.square(samples - samples.mean()).sum()
    return OrdinationResults(
        short_method_name="MDS",
        long_method_name=method,
        eigvals=squares,
        samples=samples.rename(index=str),
        features=None if features is None else features.rename(index=str),
        proportion_explained=squares / squares.sum() if shares is None else pd.Series(shares, samples.columns),
    )


def from_ordination(side: Any) -> Any:
    """The coordinates of a scikit-bio ordination, as a frame. Anything else is left as it is."""
    return side.samples if hasattr(side, "samples") and hasattr(side, "eigvals") else side
