"""What is to be fitted: the targets and their weights."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .._base.arrays import Floats, Indices
from .._base.errors import InputError, check_choice
from .._base.labels import Labels, label_order
from .._base.parallel import spans
from .._tables.dissimilarities import Dissimilarities
from .._tables.matching import square_by_label
from .._tables.validation import check_connected, check_not_all_zero, round_off, symmetric_copy


@dataclass(frozen=True)
class Problem:
    """Square targets in multiples of `unit`. A pair that takes no part has target 0 and weight 0."""

    targets: Floats
    weights: Floats | None  # at most 1; None when every pair counts alike
    weight_unit: float
    unit: float
    labels: Labels
    power: float
    sammon: bool

    def __len__(self) -> int:
        return len(self.targets)

    def square_weights(self) -> Floats:
        return 1 - np.eye(len(self)) if self.weights is None else self.weights

    @cached_property
    def row_weights(self) -> Floats:
        return np.full(len(self), len(self) - 1.0) if self.weights is None else self.weights.sum(axis=1)

    @cached_property
    def row_squares(self) -> Floats:
        if self.weights is None:
            return np.einsum("ij,ij->i", self.targets, self.targets)
        return np.einsum("ij,ij,ij->i", self.targets, self.targets, self.weights)

    @cached_property
    def total(self) -> float:
        """Σw·d² over the pairs, by which raw stress is normalised."""
        return float(self.row_squares.sum() / 2)

    @cached_property
    def typical(self) -> float:
        """The root mean square of the targets."""
        return float(np.sqrt(2 * self.total / self.row_weights.sum()))

    @cached_property
    def ranks(self) -> Indices:
        """Each object's place in an order that the data fix, so that shuffled rows get the same random starts."""
        by_label = label_order(self.labels)
        order = by_label[np.argsort((self.row_squares / self.row_squares.max()).round(9)[by_label], kind="stable")]
        return np.argsort(order)

    @cached_property
    def twins(self) -> Indices | None:
        """For each object the first one with the very same row; None if there are no duplicates."""
        first = np.arange(len(self))
        squares = np.sort(self.row_squares)
        if not (np.diff(squares) <= 1e-12 * squares[1:]).any():
            return None
        for rows in spans(len(self), 256):
            zero = self.targets[rows] == 0
            first[rows] = np.argmax(zero if self.weights is None else zero & (self.weights[rows] > 0), axis=1)
        for i in np.flatnonzero(first != np.arange(len(self))):
            if first[i] > i or not np.allclose(self.targets[i], self.targets[first[i]], 1e-12, 0):
                first[i] = i
        return first if (first != np.arange(len(self))).any() else None


def pose(d: Dissimilarities, weights: Any, power: float = 1) -> Problem:
    """The problem of fitting dᵖ, with missing pairs left out."""
    targets, unit = d.values if d.storage.unit == 1 else d.values / d.storage.unit, d.storage.unit
    if not (isinstance(power, int | float | np.number) and 0 < power < np.inf):
        raise InputError(f"power must be a positive number; got {power!r}.")
    if power != 1:
        if abs(power * np.log10(d.storage.largest)) > 300:
            raise InputError(f"{d.storage.largest:g} to the power {power:g} is out of range. Rescale the table first.")
        targets, unit = d.values / d.storage.largest, d.storage.largest**power
        targets **= power
    if weights is None and not d.storage.incomplete:
        return Problem(targets, None, 1.0, unit, d.labels, power, sammon=False)
    given, weight_unit = _pair_weights(weights, targets, unit, d.labels)
    given[np.isnan(targets)] = 0
    np.fill_diagonal(given, 0)
    check_connected(given > 0, d.labels, "zero weights and missing pairs")
    targets, heaviest = np.where(given > 0, targets, 0), float(given.max())
    check_not_all_zero(targets.max())
    return Problem(
        targets, given / heaviest, weight_unit * heaviest, unit, d.labels, power, sammon=isinstance(weights, str)
    )


def _pair_weights(weights: Any, targets: Floats, unit: float, labels: Labels) -> tuple[Floats, float]:
    if weights is None:
        return np.ones(targets.shape), 1.0
    if isinstance(weights, str):
        check_choice("weights, given by name,", weights, ["sammon"])
        # A zero would get an infinite weight, so it counts as the closest other pair does.
        return 1 / np.fmax(targets, targets[targets > 0].min()), 1 / unit
    try:
        raw = square_by_label(weights, labels, "weights")
        values = symmetric_copy(raw, labels, None, round_off(raw))[0]
    except InputError as error:
        if str(error).startswith("weights"):
            raise
        cause = str(error).split(". ")[0]
        raise InputError(f"weights must be a symmetric table with one finite number per pair. {cause}.") from error
    if (values < 0).any():
        raise InputError(f"weights cannot be negative; the least is {np.nanmin(values):g}.")
    return np.nan_to_num(values), 1.0
