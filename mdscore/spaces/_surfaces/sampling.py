"""Farthest-point sampling."""

from collections.abc import Callable

import numpy as np

from ..._base.arrays import Floats, Indices


def spread_out(distances_from: Callable[[int], Floats], first: int, count: int) -> Indices:
    """Up to `count` items spread evenly: each is the farthest from those before it."""
    chosen, gaps = [first], distances_from(first).astype(float)
    while len(chosen) < min(count, len(gaps)):
        gaps[chosen[-1]] = -1
        chosen.append(int(gaps.argmax()))
        gaps = np.minimum(gaps, distances_from(chosen[-1]))
    return np.array(chosen)
