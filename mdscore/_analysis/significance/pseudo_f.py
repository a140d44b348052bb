"""The sums of squares of a linear model for a table, from Torgerson's G, and their F under permutation."""

from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from ..._base.arrays import Floats, Indices, scaled_squares
from ..._base.storage import Storage
from ..._tables.design import Groups
from .sums import Strip, shuffled_forms, squares_times, upper_strips, within_sums

_SINGLE_PRECISION_FROM = 200  # objects
_SINGLE_ERROR = 1e-4  # a generous bound on its round-off, beside the size of the sums


class PseudoF:
    """A model with the orthonormal, centred `basis` B. Each of `tested` spans one term, within the span of B.

    The sum of squares along columns Q is tr(QᵀGQ). All are in multiples of the table's squared unit.
    """

    def __init__(self, d: Storage, basis: Floats, tested: Sequence[Floats]) -> None:
        self.d, self.basis = d, basis
        self.total = d.row_squares.sum() / (2 * len(d))
        self._mean_square = 2 * self.total / (len(d) - 1)
        images = squares_times(d, basis) / -2
        self._images = images - images.mean(axis=0)  # GB
        self._fitted = basis.T @ self._images  # BᵀGB
        self._terms = [(basis.T @ own) @ (own.T @ basis) for own in tested]  # projections, in the coordinates of B
        self.df, self.residual_df = np.array([own.shape[1] for own in tested]), len(d) - 1 - basis.shape[1]
        self.explained = np.array([np.vdot(term, self._fitted) for term in self._terms])
        self.residual = self.total - np.trace(self._fitted)
        self.observed = self._ratio(self.explained, self.residual)

    def shuffled(self, orders: Indices) -> Floats:
        """Each term's F for each order. Single precision decides all but the close calls."""
        if len(self.d) < _SINGLE_PRECISION_FROM:
            return self._ratio(*self._sums(orders, self._strips(np.float64), self.basis))
        explained, residual = self._sums(orders, self._single_strips, self.basis.astype(np.float32))
        lead = explained * self.residual - self.explained * residual
        error = _SINGLE_ERROR * (self._mean_square * self.basis.shape[1] + np.abs(explained))
        close = (np.abs(lead) <= error * (abs(self.residual) + np.abs(self.explained))).any(axis=1)
        if close.any():
            explained[close], residual[close] = self._sums(orders[close], self._strips(np.float64), self.basis)
        return self._ratio(explained, residual)

    def shuffled_groups(self, groups: Groups, orders: Indices) -> Floats:
        """`shuffled` for a model of these groups alone, from the pairs within them."""
        within = within_sums(self.d.values, groups, orders, partial(scaled_squares, unit=self.d.unit))
        residual = (within / groups.sizes).sum(axis=1, keepdims=True)
        return self._ratio(self.total - residual, residual)

    def _sums(self, orders: Indices, strips: Iterable[Strip], basis: Any) -> tuple[Floats, Floats]:
        """For each order and term: the term's sum of squares, and the residual one."""
        identity = np.eye(basis.shape[1])
        forms = (identity - shuffled_forms(strips, basis, orders)) * (self._mean_square / 2)  # VᵀGV, V = B shuffled
        if len(self._terms) == 1:
            explained = np.einsum("kii->k", forms)[:, None]
            return explained, self.total - explained
        # Freedman and Lane: for each term, shuffle only what the rest of the model leaves. With H the projection on
        # that rest, this puts (I − H)G(I − H) in the place of G, which takes only small corrections to VᵀGV.
        moved = self.basis[orders]
        overlaps, images = self.basis.T @ moved, self._images.T @ moved
        explained, residual = np.empty((2, len(orders), len(self._terms)))
        for k, term in enumerate(self._terms):
            removed = ((identity - term) @ overlaps).transpose(0, 2, 1)
            left = forms + removed @ (self._fitted @ removed.transpose(0, 2, 1) - 2 * images)
            explained[:, k] = np.einsum("kij,ij->k", left, term)
            residual[:, k] = self.residual + self.explained[k] - np.einsum("kii->k", left)
        return explained, residual

    def _ratio(self, explained: Floats, residual: Any) -> Floats:
        # With a residual of round-off or less, the model explains everything: F is infinite, not negative.
        residual = np.where(residual > 1e-12 * self.total, residual, 0)
        with np.errstate(divide="ignore", invalid="ignore"):
            return (explained / self.df) / (residual / self.residual_df)

    def _strips(self, precision: type) -> Iterable[Strip]:
        """The squares over their mean, less 1: numbers that single precision holds well."""

        def relative(cells: Floats) -> Any:
            squares = np.square(cells / (self.d.unit * np.sqrt(self._mean_square)))
            return np.subtract(squares, 1, out=squares).astype(precision, copy=False)

        return upper_strips(self.d.values, relative)

    @cached_property
    def _single_strips(self) -> list[Strip]:
        return list(self._strips(np.float32))
