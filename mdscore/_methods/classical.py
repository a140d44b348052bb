"""Classical (Torgerson) scaling."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .._base.arrays import Floats, frozen, largest_cell, scaled_squares
from .._base.errors import DegenerateWarning, check_dimensions, warn
from .._base.labels import Labels
from .._base.limits import CLASSICAL, DENSE
from .._base.summary import Summary, counted
from .._maps.embedding import Embedding
from .._spectral.centering import scaled_gram
from .._spectral.eigensolvers import Eigenpairs, choose_solver, leading_eigenpairs
from .._spectral.orientation import ZERO, canonical_axes
from .._tables.dissimilarities import Dissimilarities, as_complete, missing_pair
from .._tables.stored import StoredDissimilarities, is_stored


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
        axes, diagonal = self._axes, self._gram_diagonal

        def terms(rows: slice, columns: slice, tile: Floats) -> list[Floats]:
            gram = (diagonal[rows, None] + diagonal[columns] - np.square(tile)) / 2
            return [np.square(gram - axes[rows] @ axes[columns].T), np.square(gram)]

        missed, total = self.dissimilarities._pair_totals(terms, 2).sum(axis=0)
        missed += np.square(diagonal - np.square(axes).sum(axis=1)).sum()
        return float(np.sqrt(missed / (total + diagonal @ diagonal)))

    def _place(self, rows: Floats, names: Sequence[Hashable]) -> Floats:
        """Gower's formula: the least-squares solution of Xx = the new object's inner products."""
        if np.isnan(rows.sum()):
            i, j = largest_cell(np.isnan(rows))
            raise missing_pair("Placing an object in a classical map", names[i], self.labels[j])
        unit, inverse = self.dissimilarities._unit, self._inverse
        products = self._gram_diagonal @ inverse - scaled_squares(rows, unit) @ inverse
        return products * (unit * self._zoom / 2) + self.coordinates.mean(axis=0)

    @cached_property
    def _inverse(self) -> Floats:
        """The transposed pseudo-inverse of the centred map."""
        centred = (self.coordinates - self.coordinates.mean(axis=0)) / (self.dissimilarities._unit * self._zoom)
        inverse = np.linalg.pinv(centred, rcond=1e-9).T
        return inverse - inverse.mean(axis=0)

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
        means = self.dissimilarities._row_squares / len(self.labels)
        return means - means.mean() / 2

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


def classical_mds(
    d: Any, n_components: int = 2, solver: str = "auto", *, progress: bool | None = None
) -> ClassicalEmbedding:
    """Torgerson's scaling, also called principal coordinates analysis (PCoA).

    Axis l is √μ·y for the l-th largest eigenpair of `double_center(d)`, with its largest
    coordinate positive. An axis with no positive eigenvalue is zero, with a `DegenerateWarning`.

    Parameters
    ----------
    d
        `Dissimilarities`, or anything that it accepts, with no pair missing. A memory-mapped file or a Dask
        array of more than 2,000 objects is not loaded, but read in a few passes. ``stress``, ``point_stress``
        and ``strain`` then each read it again, and ``spectrum`` and ``pairs`` load it.
    n_components
        The number of axes, from 1 to n − 1.
    solver
        ``"dense"``, ``"lanczos"`` or ``"power"``; all give the same map. ``"auto"`` takes the
        fastest for the size.
    progress
        Count Lanczos' passes in a progress bar: always, never or, by default, once they have taken two seconds.

    Examples
    --------
    >>> fit = mdscore.classical_mds(mdscore.datasets.dogs_and_wolves())
    >>> fit.eigenvalues.round(1), fit.trace_share.round(3)
    (array([3820.5, 1320.6]), array([0.723, 0.25 ]))

    References
    ----------
    Torgerson (1952); Gower (1966).
    """
    limit = DENSE if solver in ("dense", "power") else CLASSICAL
    if isinstance(d, StoredDissimilarities):
        d = d._cells
    table = StoredDissimilarities(d) if is_stored(d) else as_complete(d, "Classical scaling", limit)
    check_dimensions(n_components, len(table))
    fit, values = classical_map(table, n_components, solver, progress)
    warn_if_degenerate(values, n_components)
    return fit


def classical_map(
    table: Dissimilarities, count: int, solver: str, progress: bool | None
) -> tuple[ClassicalEmbedding, Floats]:
    """The map, and its scaled eigenvalues with any that tie with the last."""
    solver = choose_solver(solver, table, count)
    pairs = leading_eigenpairs(table, count, solver, progress)
    axes = principal_coordinates(pairs, count, table.labels)
    fit = ClassicalEmbedding(coordinates=axes * table._unit, dissimilarities=table, solver=solver, _axes=axes)
    return fit, pairs[0]


def principal_coordinates(pairs: Eigenpairs, count: int, labels: Labels) -> Floats:
    """√μ·y for the first `count` pairs, with a zero column where μ is not positive."""
    values, vectors = pairs
    filled = int((values > ZERO * values[0]).sum())
    shown = min(filled, count)
    axes = np.zeros((len(vectors), count))
    axes[:, :shown] = canonical_axes(values[:filled], vectors[:, :filled], labels)[:, :shown] * np.sqrt(values[:shown])
    return axes


def warn_if_degenerate(values: Floats, count: int) -> None:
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
