"""Whether groups are equally spread out."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import scipy  # its parts load on first use

from ..._base.arrays import Floats, Indices, frozen
from ..._base.errors import InputError, check_choice
from ..._base.limits import DENSE, TABLE
from ..._base.permutations import PermutationTest, null_distribution
from ..._base.storage import Storage
from ..._base.summary import Summary
from ..._spectral.centering import scaled_gram
from ..._spectral.orientation import ZERO
from ..._tables.design import Groups, read_groups, read_strata, refuse_constant_within
from ..._tables.dissimilarities import as_complete
from .sums import squares_times

if TYPE_CHECKING:
    import pandas as pd

_MOST_STEPS, _SETTLED = 2000, 1e-10
_MOST_SHOWN = 8


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class DispersionTest(PermutationTest):
    """The result of `dispersion_test`: a `PermutationTest` of F, with the distances behind it."""

    _distances: Floats
    _labels: Sequence[Hashable]
    _groups: Groups

    @property
    def distances(self) -> pd.Series:
        """Each object's distance from the centre of its group."""
        import pandas as pd

        return pd.Series(self._distances, list(self._labels), name="distance", copy=True)

    @property
    def spread(self) -> pd.Series:
        """Each group's mean distance from its centre."""
        import pandas as pd

        return pd.Series(_means(self._distances, self._groups), self._groups.names, name="spread")

    def _summary(self) -> Summary:
        summary, spread = super()._summary(), self.spread.sort_values(ascending=False, kind="stable")
        parts = [f"{name} {value:.3g}" for name, value in spread.items()]
        shown = parts if len(parts) <= _MOST_SHOWN else [*parts[:3], "…", *parts[-3:]]
        return Summary(summary.title, summary.facts | {"spread": ", ".join(shown)})


def dispersion_test(
    d: Any,
    groups: Any,
    center: str = "median",
    *,
    adjust_bias: bool = False,
    strata: Any = None,
    permutations: int = 999,
    rng: Any = 0,
) -> DispersionTest:
    """Test whether some groups are more spread out than others: PERMDISP, as in vegan's ``betadisper``.

    The statistic is the F of an analysis of variance of the objects' distances from their groups' centres,
    in the space of all the principal coordinates. Its residuals are permuted.

    Parameters
    ----------
    groups, strata
        As in `pairwise_permanova`.
    center
        ``"median"``, the spatial median, resists outliers. ``"centroid"`` needs no decomposition, and is far
        faster on a large table.
    adjust_bias
        A small group lies close to a centre that was fitted to it. This multiplies the distances in a group of
        m by √(m/(m − 1)), which finds a small, wide group more readily. Without it the permutations are given the
        same bias, so that unequal sizes are not taken for unequal spread, as they can be in vegan.

    References
    ----------
    Anderson (2006).
    """
    check_choice("center", center, ["median", "centroid"])
    table = as_complete(d, "The test of dispersion", DENSE if center == "median" else TABLE)
    grouping, blocks = read_groups(groups, table.labels), read_strata(strata, table.labels)
    refuse_constant_within(grouping, blocks)
    distances = (_from_medians if center == "median" else _from_centroids)(table.storage, grouping)
    shrinkage = _shrinkage(grouping)
    unbiased = distances / shrinkage
    residuals = unbiased - _means(unbiased, grouping)[grouping.codes]
    if _is_round_off(residuals, distances):
        raise InputError(
            "Within each group all objects are equally far from the centre, as in groups of two, "
            "so there is no variation to test the spreads against."
        )
    distances, bias = (unbiased, 1.0) if adjust_bias else (distances, shrinkage)
    pooled = residuals + unbiased.mean()

    def statistic(orders: Indices) -> Floats:
        return _anova(pooled[orders] * bias, grouping)

    return DispersionTest(
        statistic=float(_anova(distances[None], grouping)[0]),
        null=null_distribution(statistic, len(table), permutations, rng, blocks, cells=4 * len(table)),
        _title=f"Dispersion of {len(table):,} objects about the {center}s of {len(grouping):,} groups",
        _symbol="F",
        _distances=frozen(distances * table.storage.unit),
        _labels=table.labels,
        _groups=grouping,
    )


def unequal_spread(d: Storage, groups: Groups) -> tuple[float, Floats]:
    """A quick p-value, from centroids and the F distribution, and each group's spread."""
    distances = _from_centroids(d, groups) / _shrinkage(groups)
    spread = _means(distances, groups)
    if groups.sizes.max() == 2 or _is_round_off(distances - distances.mean(), distances):
        return 1.0, spread * d.unit
    f = _anova(distances[None], groups)[0]
    return float(scipy.special.fdtrc(len(groups) - 1, len(d) - len(groups), f)), spread * d.unit


def _from_centroids(d: Storage, groups: Groups) -> Floats:
    """Huygens: an object's mean square to its group, less half the mean of that over the group."""
    mean_squares = squares_times(d, groups.indicators() / groups.sizes)[np.arange(len(d)), groups.codes]
    return np.sqrt(np.maximum(mean_squares - _means(mean_squares, groups)[groups.codes] / 2, 0))


def _from_medians(d: Storage, groups: Groups) -> Floats:
    """The real and the imaginary axes each have a median, and the squares along the imaginary ones are subtracted."""
    values, vectors = np.linalg.eigh(scaled_gram(d))
    squares = np.zeros(len(d))
    for sign in (1, -1):
        axes = np.flatnonzero(sign * values > ZERO * values[-1])
        for group in range(len(groups)) if len(axes) else ():
            members = np.flatnonzero(groups.codes == group)
            points = vectors[np.ix_(members, axes)] * np.sqrt(sign * values[axes])
            squares[members] += sign * np.square(points - _spatial_median(points)).sum(axis=1)
    return np.sqrt(np.maximum(squares, 0))


def _spatial_median(points: Floats) -> Floats:
    """Weiszfeld's iteration, with Vardi and Zhang's rule for a centre that lands on some of the points."""
    centre, size = np.median(points, axis=0), np.ptp(points, axis=0).max()
    for _ in range(_MOST_STEPS):
        offsets = points - centre
        lengths = np.sqrt(np.einsum("ij,ij->i", offsets, offsets))
        apart = lengths > _SETTLED * size
        weights = np.divide(1, lengths, out=np.zeros(len(points)), where=apart)
        pull = weights @ offsets
        strength, held = np.linalg.norm(pull), np.count_nonzero(~apart)
        if strength <= held + _SETTLED * len(points):
            break
        centre = centre + (1 - held / strength) * pull / weights.sum()
    return centre


def _shrinkage(groups: Groups) -> Floats:
    """How much closer each object lies to a centre fitted to its group than to the true one."""
    return np.sqrt(1 - 1 / groups.sizes)[groups.codes]


def _means(values: Floats, groups: Groups) -> Floats:
    return np.bincount(groups.codes, values) / groups.sizes


def _is_round_off(deviations: Floats, distances: Floats) -> bool:
    return np.abs(deviations).max() <= 1e-7 * distances.max()


def _anova(rows: Floats, groups: Groups) -> Floats:
    """The one-way F of each row."""
    rows = rows - rows.mean(axis=1, keepdims=True)
    between = np.square(rows @ groups.indicators()) @ (1 / groups.sizes)
    within = np.maximum(np.einsum("ij,ij->i", rows, rows) - between, 0)
    with np.errstate(divide="ignore"):
        return (between / (len(groups) - 1)) / (within / (rows.shape[1] - len(groups)))
