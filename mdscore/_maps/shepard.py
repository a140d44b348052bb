"""The line of a Shepard diagram, for plots and widgets alike."""

import numpy as np

from .._base.arrays import Floats


def transform_line(dissimilarities: Floats, disparities: Floats, steps: bool) -> tuple[Floats, Floats]:
    """The corners of the fitted transform, from left to right."""
    order = np.lexsort((disparities, dissimilarities))
    x, y = dissimilarities[order], disparities[order]
    if not steps:
        kept = np.unique(np.linspace(0, len(x) - 1, 200).astype(int))
        return x[kept], y[kept]
    kept = np.flatnonzero(np.diff(y, prepend=-np.inf) > 0)
    return np.append(np.repeat(x[kept], 2)[1:], x[-1]), np.repeat(y[kept], 2)
