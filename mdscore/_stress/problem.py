"""What is to be fitted: the targets and their weights."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import scipy  # its parts load on first use
from numpy.typing import NDArray

from .._base.arrays import Floats, Indices
from .._base.errors import InputError, check_choice
from .._base.labels import is_unlabelled, label_order
from .._base.parallel import spans
from .._tables.dissimilarities import Dissimilarities
from .._tables.matching import square_by_label
from .._tables.validation import check_connected, check_not_all_zero, round_off, symmetric_copy

_CELLS_PER_BAND = 100_000
_SPARSE_SHARE = 0.12  # with fewer of the pairs known, a list of them is faster than tiles
# Targets and their weights; None if they all count alike. A pair that takes no part has target 0 and weight 0.
Block = tuple[Floats, NDArray[Any] | None]


@dataclass(frozen=True)
class Listing:
    """The pairs that take part. A cell is first × n + second, with first < second."""

    cells: Indices
    targets: Floats
    weights: Floats | None


@dataclass(frozen=True)
class Problem:
    """A table, read block by block as the targets ((d + offset)/base)^power. It is never copied whole."""

    table: Floats  # NaN for a missing pair
    labels: Sequence[Hashable]
    incomplete: bool
    base: float
    offset: float = 0.0
    power: float = 1.0
    weights: Floats | None = None  # at most 1, and 0 for a missing pair
    weight_unit: float = 1.0
    sammon: bool = False

    def __len__(self) -> int:
        return len(self.table)

    @property
    def unit(self) -> float:
        """The length on the map that a target of 1 stands for."""
        return self.base**self.power

    @property
    def uniform(self) -> bool:
        """Whether every pair takes part, with the same weight."""
        return self.weights is None and not self.incomplete

    def as_targets(self, values: Floats) -> Floats:
        values = np.maximum(values + self.offset, 0) if self.offset else values
        values = values if self.base == 1 else values / self.base
        return values if self.power == 1 else values**self.power

    def block(self, index: Any) -> Block:
        """The part of the table that this NumPy index picks. The diagonal's entries mean nothing."""
        targets = self.as_targets(self.table[index])
        weights = None if self.weights is None else self.weights[index]
        if self.incomplete and np.isnan(targets.max(initial=0)):
            return np.fmax(targets, 0), ~np.isnan(targets) if weights is None else weights
        return targets, weights

    def rows(self, objects: Indices, others: Indices | None = None) -> tuple[Floats, Floats]:
        """The targets and weights from these objects to the others, or to all. No object has a pair with itself."""
        targets, weights = self.block(objects if others is None else np.ix_(objects, others))
        apart = objects[:, None] != (np.arange(len(self)) if others is None else others)
        return targets * apart, apart * (1.0 if weights is None else weights.astype(float))

    def bands(self, width: int | None = None) -> list[Indices]:
        """All the objects, in runs whose rows fit in the cache."""
        everyone = np.arange(len(self))
        return [everyone[rows] for rows in spans(len(self), max(1, _CELLS_PER_BAND // (width or len(self))))]

    def among(self, objects: Indices) -> "Problem":
        square, weights = np.ix_(objects, objects), self.weights
        labels = tuple(self.labels[i] for i in objects.tolist())
        return replace(
            self, table=self.table[square], labels=labels, weights=None if weights is None else weights[square]
        )

    def known(self) -> NDArray[np.bool_]:
        """Which pairs take part, as a square."""
        known = ~np.isnan(self.table) if self.weights is None else self.weights > 0
        np.fill_diagonal(known, False)
        return known

    def listing(self) -> Listing:
        cells = np.flatnonzero(np.triu(self.known(), 1))
        return Listing(
            cells, self.as_targets(self.table.take(cells)), None if self.weights is None else self.weights.take(cells)
        )

    @cached_property
    def degrees(self) -> Indices:
        """How many pairs each object has."""
        return np.full(len(self), len(self) - 1) if self.uniform else np.count_nonzero(self.known(), axis=1)

    @cached_property
    def known_share(self) -> float:
        return float(self.degrees.mean() / (len(self) - 1))

    @property
    def is_sparse(self) -> bool:
        return self.known_share < _SPARSE_SHARE

    @cached_property
    def graph(self) -> Any:
        """The targets of the pairs that take part, as a symmetric sparse matrix in which a zero is still an entry."""
        rows, columns = np.nonzero(self.known())
        return scipy.sparse.csr_array(
            (self.as_targets(self.table[rows, columns]) + 1e-300, (rows, columns)), self.table.shape
        )

    @cached_property
    def row_weights(self) -> Floats:
        return self.degrees.astype(float) if self.weights is None else self.weights.sum(axis=1)

    @cached_property
    def row_squares(self) -> Floats:
        """Σw·d² over each object's pairs."""
        sums = np.empty(len(self))
        for rows in spans(len(self), max(1, _CELLS_PER_BAND // len(self))):
            targets = self.block(rows)[0]
            sums[rows] = np.vecdot(targets, targets if self.weights is None else targets * self.weights[rows])
        return sums if self.weights is not None else sums - (self.offset / self.base) ** 2  # less the diagonal

    @cached_property
    def total(self) -> float:
        """Σw·d² over the pairs, by which raw stress is normalised."""
        return float(self.row_squares.sum() / 2)

    @cached_property
    def typical(self) -> float:
        """The root mean square of the targets."""
        return float(np.sqrt(2 * self.total / self.row_weights.sum()))

    @cached_property
    def in_order(self) -> Indices:
        """The objects in an order that the data fix, so that shuffled rows get the same random starts."""
        by_label = np.arange(len(self)) if is_unlabelled(self.labels) else label_order(self.labels)
        return by_label[np.argsort((self.row_squares / self.row_squares.max()).round(9)[by_label], kind="stable")]

    @cached_property
    def ranks(self) -> Indices:
        """Each object's place in that order."""
        return np.argsort(self.in_order)


def pose(d: Dissimilarities, weights: Any = None, power: float = 1) -> Problem:
    """The problem of fitting dᵖ, with missing pairs left out."""
    storage = d.storage
    if not (isinstance(power, int | float | np.number) and 0 < power < np.inf):
        raise InputError(f"power must be a positive number; got {power!r}.")
    if power != 1 and abs(power * np.log10(storage.largest)) > 300:
        raise InputError(f"{storage.largest:g} to the power {power:g} is out of range. Rescale the table first.")
    base = storage.unit if power == 1 else storage.largest
    # Only a method that keeps to the order takes negative values, so they can be lifted above zero.
    offset = 0.01 * storage.largest - float(np.nanmin(d.values)) if storage.signed else 0.0
    problem = Problem(d.values, d.labels, storage.incomplete, base, offset, power)
    if weights is None:
        return problem
    given, weight_unit = _sammons_weights(problem, weights) if isinstance(weights, str) else (_checked(weights, d), 1.0)
    given[np.isnan(d.values)] = 0
    np.fill_diagonal(given, 0)
    check_connected(given > 0, d.labels, "zero weights and missing pairs")
    check_not_all_zero(np.max(np.abs(d.values), where=given > 0, initial=0))
    heaviest = float(given.max())
    given /= heaviest
    return replace(problem, weights=given, weight_unit=weight_unit * heaviest, sammon=isinstance(weights, str))


def _sammons_weights(problem: Problem, name: str) -> tuple[Floats, float]:
    check_choice("weights, given by name,", name, ["sammon"])
    targets = problem.as_targets(problem.table)
    # A zero would get an infinite weight, so it counts as the closest other pair does.
    return 1 / np.fmax(targets, np.min(targets, where=targets > 0, initial=np.inf)), 1 / problem.unit


def _checked(weights: Any, d: Dissimilarities) -> Floats:
    try:
        raw = square_by_label(weights, d.labels, "The table of weights")
        values, smallest, _, _ = symmetric_copy(raw, d.labels, None, round_off(raw))
    except InputError as error:
        if str(error).startswith("The table of weights"):
            raise
        cause = str(error).split(". ")[0]  # the remedy that follows is for dissimilarities
        raise InputError(f"weights must be a symmetric table with one finite number per pair. {cause}.") from error
    if smallest < 0:
        raise InputError(f"weights cannot be negative; the least is {smallest:g}.")
    return np.fmax(values, 0, out=values)
