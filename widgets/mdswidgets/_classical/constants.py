"""The additive constants that a slider stops at, and the classical maps for them."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import traitlets

from mdscore import ClassicalEmbedding, Dissimilarities, classical_mds
from mdscore._internal import Floats

from .._kit.controls import within
from .._kit.drawing import follow
from .._kit.series import Series
from .._kit.text import significant

PREPARED_AXES = 4


class _Map(NamedTuple):
    fit: ClassicalEmbedding
    line: Floats  # the first axis alone, which cannot turn with the plane
    axes: Floats


class Sweep:
    """Classical maps for rising constants, each aligned with the one before."""

    def __init__(self, d: Dissimilarities, constants: Iterable[float]) -> None:
        self._d = d
        self._maps: dict[float, _Map] = {}
        for constant in constants:
            self._maps[constant] = self._aligned(constant, PREPARED_AXES)

    def at(self, constant: float, m: int) -> tuple[ClassicalEmbedding, Floats]:
        """A fit with at least m axes, and the m columns to draw."""
        prepared = constant in self._maps and m <= PREPARED_AXES
        fit, line, axes = self._maps[constant] if prepared else self._aligned(constant, max(m, PREPARED_AXES))
        return fit, line if m == 1 else axes[:, :m]

    def _aligned(self, constant: float, n_axes: int) -> _Map:
        """The map for this constant, matched to the nearest prepared one."""
        fit = torgerson(self._d.shifted(constant), n_axes)
        line, axes = fit.coordinates[:, :1], fit.coordinates.copy()
        if not self._maps:
            return _Map(fit, line, axes)
        previous = self._maps[min(self._maps, key=lambda stop: abs(stop - constant))]
        # The plane may turn as a whole; any other axis must stay itself, or m would cut it wrongly.
        for block in (slice(0, 2), slice(2, 3), slice(3, 4)):
            if axes[:, block].any() and previous.axes[:, block].any():
                axes[:, block] = follow(axes[:, block], previous.axes[:, block])
        return _Map(fit, follow(line, previous.line), axes)


class ConstantSeries(Series[Sweep]):
    """A series along the additive constant."""

    constant = traitlets.Float(0.0).tag(sync=True)

    @traitlets.validate("constant")
    def _check_constant(self, proposal: Any) -> float:
        return within(proposal, 0, 1e300)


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
