"""Classical (Torgerson) scaling."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ._arrays import Floats, frozen, largest_cell
from ._centering import scaled_gram
from ._dissimilarities import as_complete, missing_pair
from ._eigensolvers import Eigenpairs, choose_solver, leading_eigenpairs
from ._embedding import Embedding
from ._errors import DegenerateWarning, check_dimensions, warn
from ._labels import Labels
from ._limits import CLASSICAL, DENSE
from ._orientation import canonical_axes
from ._parallel import spans
from ._summary import Summary, counted

ZERO = 1e-11  # an eigenvalue this small, beside the largest, is round-off


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ClassicalEmbedding(Embedding):
    """The result of `classical_mds`: an `Embedding` with the eigenvalues behind it.

    Attributes
    ----------
    solver
        The solver that ran.
    """

    solver: str
    _axes: Floats  # the principal coordinates as first found, in units of dissimilarities._unit

    @property
    def eigenvalues(self) -> Floats:
        """The eigenvalues of the kept axes, descending; 0 for an axis that is empty."""
        return self._unscaled(self._kept)

    @property
    def spectrum(self) -> Floats:
        """All n eigenvalues of G, signed and descending. The first use costs a full decomposition."""
        return self._unscaled(self._spectrum)

    @property
    def trace_share(self) -> Floats:
        """Each kept eigenvalue over the trace of G. With negative eigenvalues the sum can pass 1."""
        return frozen(self._kept / self._gram_diagonal.sum())

    @property
    def spectrum_share(self) -> Floats:
        """Every eigenvalue in `spectrum` over the trace of G."""
        return frozen(self._spectrum / self._spectrum.sum())

    @property
    def goodness_of_fit(self) -> tuple[float, float]:
        """The kept eigenvalues' share of Σ|μ| and of Σmax(μ, 0), as R's ``cmdscale`` gives them."""
        kept, spectrum = self._kept.sum(), self._spectrum
        return float(kept / np.abs(spectrum).sum()), float(kept / np.maximum(spectrum, 0).sum())

    @cached_property
    def strain(self) -> float:
        """√(Σ(gᵢⱼ − xᵢᵀxⱼ)²/Σg²ᵢⱼ), which no other map with as many axes can lower."""
        missed, total, diagonal = 0.0, 0.0, self._gram_diagonal
        for rows in spans(len(diagonal), 128):
            gram = (diagonal[rows, None] + diagonal - self._squares(rows)) / 2
            total += np.square(gram).sum()
            missed += np.square(gram - self._axes[rows] @ self._axes.T).sum()
        return float(np.sqrt(missed / total))

    def _place(self, rows: Floats, names: Sequence[Hashable]) -> Floats:
        """Gower's formula: the least-squares solution of Xx = the new object's inner products."""
        if np.isnan(rows).any():
            i, j = largest_cell(np.isnan(rows))
            raise missing_pair("Placing an object in a classical map", names[i], self.labels[j])
        unit, centre = self.dissimilarities._unit, self.coordinates.mean(axis=0)
        products = (self._gram_diagonal - np.square(rows / unit)) / 2
        products -= products.mean(axis=1, keepdims=True)
        inverse = np.linalg.pinv((self.coordinates - centre) / (unit * self._zoom), rcond=1e-9)
        return products @ inverse.T * (unit * self._zoom) + centre

    @property
    def _kept(self) -> Floats:
        return np.square(self._axes).sum(axis=0)

    @cached_property
    def _spectrum(self) -> Floats:
        DENSE.check(len(self.labels))
        values = np.linalg.eigvalsh(scaled_gram(self.dissimilarities))[::-1]
        return np.where(np.abs(values) > ZERO * values[0], values, 0.0)

    @cached_property
    def _gram_diagonal(self) -> Floats:
        means = np.concatenate([self._squares(rows).mean(axis=1) for rows in spans(len(self.labels), 128)])
        return means - means.mean() / 2

    def _squares(self, rows: slice) -> Floats:
        return np.square(self.dissimilarities.values[rows] / self.dissimilarities._unit)

    def _unscaled(self, eigenvalues: Floats) -> Floats:
        unit = self.dissimilarities._unit
        with np.errstate(over="ignore"):  # the square of 1e160 is out of range; shares and maps are not
            return frozen(eigenvalues * unit * unit)

    def _summary(self) -> Summary:
        shares = self.trace_share
        parts = " + ".join(f"{share:.1%}" for share in shares)
        return Summary(
            self._title("Classical scaling"),
            {
                "eigenvalues": ", ".join(f"{mu:.6g}" for mu in self.eigenvalues),
                "share of the trace": f"{parts} = {shares.sum():.1%}" if len(shares) > 1 else parts,
                "strain": f"{self.strain:.4f}",
                "stress-1": f"{self.stress:.4f}",
            },
        )


def classical_mds(d: Any, n_components: int = 2, solver: str = "auto") -> ClassicalEmbedding:
    """Torgerson's scaling, also called principal coordinates analysis (PCoA).

    Axis l is √μ·y for the l-th largest eigenpair of `double_center(d)`, with its largest
    coordinate positive. An axis with no positive eigenvalue is zero, with a `DegenerateWarning`.

    Parameters
    ----------
    d
        `Dissimilarities`, or anything that it accepts, with no pair missing.
    n_components
        The number of axes, from 1 to n − 1.
    solver
        ``"dense"``, ``"lanczos"`` or ``"power"``; all give the same map. ``"auto"`` takes the
        fastest for the size.

    Examples
    --------
    >>> fit = mdscore.classical_mds(mdscore.datasets.dogs_and_wolves())
    >>> fit.eigenvalues.round(1), fit.trace_share.round(3)
    (array([3820.5, 1320.6]), array([0.723, 0.25 ]))

    References
    ----------
    Torgerson (1952); Gower (1966).
    """
    table = as_complete(d, "Classical scaling", CLASSICAL)
    check_dimensions(n_components, len(table))
    solver = choose_solver(solver, len(table), n_components)
    pairs = leading_eigenpairs(table, n_components, solver)
    _warn_if_degenerate(pairs[0], n_components)
    axes = principal_coordinates(pairs, n_components, table.labels)
    return ClassicalEmbedding(coordinates=axes * table._unit, dissimilarities=table, solver=solver, _axes=axes)


def principal_coordinates(pairs: Eigenpairs, count: int, labels: Labels) -> Floats:
    """√μ·y for the first `count` pairs, with a zero column where μ is not positive."""
    values, vectors = pairs
    filled = int((values > ZERO * values[0]).sum())
    shown = min(filled, count)
    axes = np.zeros((len(vectors), count))
    axes[:, :shown] = canonical_axes(values[:filled], vectors[:, :filled], labels)[:, :shown] * np.sqrt(values[:shown])
    return axes


def _warn_if_degenerate(values: Floats, count: int) -> None:
    positive = int((values > ZERO * values[0]).sum())
    if positive < count:
        warn(
            f"G has only {counted(positive, 'positive eigenvalue')}, so the map is zero beyond axis "
            f"{positive}. Ask for n_components={positive}, or use metric_mds.",
            DegenerateWarning,
        )
    elif len(values) > count:
        warn(
            f"Eigenvalues {count} and {count + 1} are equal, as they are when all dissimilarities are equal, "
            "so the axes are arbitrary: other maps fit just as well. Ask for more axes to see the rest.",
            DegenerateWarning,
        )
