"""The additive constants that a slider stops at, and the classical maps for them."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
import traitlets

from mdscore import ClassicalEmbedding, Dissimilarities, classical_mds
from mdscore._internal import Floats

from .._kit.drawing import follow
from .._kit.series import Series, within
from .._kit.text import significant

PREPARED_AXES = 4


class ConstantSeries(Series):
    """A series along the additive constant."""

    constant = traitlets.Float(0.0).tag(sync=True)

    @traitlets.validate("constant")
    def _check_constant(self, proposal: Any) -> float:
        return within(proposal, 0, 1e300)


class Sweep:
    """Classical maps for rising constants, each aligned with the one before."""

    def __init__(self, d: Dissimilarities, constants: Iterable[float]) -> None:
        self._d = d
        self._maps: dict[float, tuple[ClassicalEmbedding, Floats]] = {}
        for constant in constants:
            self._maps[constant] = self._aligned(constant, PREPARED_AXES)

    def at(self, constant: float, m: int) -> tuple[ClassicalEmbedding, Floats]:
        """A fit with at least m axes, and the m columns to draw."""
        prepared = constant in self._maps and m <= PREPARED_AXES
        fit, columns = self._maps[constant] if prepared else self._aligned(constant, max(m, PREPARED_AXES))
        return fit, columns[:, :1] if m == 1 else columns[:, 1 : m + 1]

    def _aligned(self, constant: float, axes: int) -> tuple[ClassicalEmbedding, Floats]:
        """The fit, and its columns matched to the nearest prepared map: axis 1 alone, then all the axes."""
        fit = torgerson(self._d.shifted(constant), axes)
        columns = np.hstack([fit.coordinates[:, :1], fit.coordinates])
        if self._maps:
            previous = self._maps[min(self._maps, key=lambda stop: abs(stop - constant))][1]
            # The plane may turn as a whole; any other axis must stay itself, or m would cut it wrongly.
            for block in (slice(0, 1), slice(1, 3), slice(3, 4), slice(4, 5)):
                if columns[:, block].any() and previous[:, block].any():
                    columns[:, block] = follow(columns[:, block], previous[:, block])
        return fit, columns


def torgerson(d: Dissimilarities, n_components: int) -> ClassicalEmbedding:
    """Classical scaling by the power method, up to the size where its many frames would keep a reader waiting."""
    return classical_mds(d, min(n_components, len(d) - 1), "power" if len(d) <= 100 else "auto")


def rounded_up(value: float) -> float:
    """The next number with two significant digits."""
    if not value:
        return 0.0
    step = 10.0 ** (math.floor(math.log10(value)) - 1)
    return significant(math.ceil(value / step - 1e-9) * step, 2)


def constant_stops(d: Dissimilarities, busy_until: float) -> list[float]:
    """Even steps from zero to just past `busy_until`, then growing ones out to the near-simplex."""
    largest = float(d.values.max())
    rough = max(busy_until, largest / 5) / 20
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough)
    growing = np.geomspace(20 * step, max(25 * largest, 40 * step), 14)
    return sorted({significant(value, 2) for value in [*step * np.arange(20), *growing]})
