"""Classical (Torgerson) scaling."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.linalg import null_space

from .._base.arrays import Floats, first_marked, frozen, scaled_squares
from .._base.errors import DegenerateWarning, check_dimensions, quoted, warn
from .._base.labels import checked_labels
from .._base.limits import CLASSICAL, DENSE, Limit
from .._base.summary import Summary, counted
from .._maps.embedding import Embedding
from .._maps.map import Map
from .._spectral.centering import scaled_gram
from .._spectral.eigensolvers import choose_solver, leading_eigenpairs, principal_coordinates
from .._spectral.orientation import ZERO
from .._tables.dissimilarities import Dissimilarities, as_complete, from_storage
from .._tables.stored import is_stored, stored
from .._tables.validation import missing_pair
from .redundancy import external_basis, redundancy_axes

_LARGEST_SPECTRUM = 2500  # objects up to which a summary or a plot waits for all the eigenvalues: about a second


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ClassicalEmbedding(Embedding):
    """The result of `classical_mds`: an `Embedding` with the eigenvalues behind it.

    Attributes
    ----------
    solver
        The solver that ran.
    """

    solver: str
    _axes: Floats  # the principal coordinates as first found, in units of the storage's unit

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
    def positive_share(self) -> Floats:
        """Each kept eigenvalue over the sum of the positive ones, as scikit-bio and QIIME 2 give it.

        The first use costs a full decomposition.
        """
        return frozen(self._kept / np.maximum(self._spectrum, 0).sum())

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

        missed, total = self.dissimilarities.storage.pair_totals(terms, 2).sum(axis=0)
        missed += np.square(diagonal - np.square(axes).sum(axis=1)).sum()
        return float(np.sqrt(missed / (total + diagonal @ diagonal)))

    def _place(self, rows: Floats, names: Sequence[Hashable]) -> Floats:
        """Gower's formula: the least-squares solution of Xx = the new object's inner products."""
        if np.isnan(rows.sum()):
            i, j = first_marked(np.isnan(rows))
            raise missing_pair("Placing an object in a classical map", names[i], self.labels[j])
        unit, inverse = self.dissimilarities.storage.unit, self._inverse
        products = self._gram_diagonal @ inverse - scaled_squares(rows, unit) @ inverse
        return products * (unit / 2)

    @cached_property
    def _inverse(self) -> Floats:
        """The transposed pseudo-inverse of the centred map."""
        inverse = np.linalg.pinv(self._axes, rcond=1e-9).T
        return inverse - inverse.mean(axis=0)

    @property
    def _kept(self) -> Floats:
        return np.square(self._axes).sum(axis=0)

    @cached_property
    def _spectrum(self) -> Floats:
        DENSE.check(len(self.labels))
        values = np.linalg.eigvalsh(scaled_gram(self.dissimilarities.storage))[::-1]
        return np.where(np.abs(values) > ZERO * values[0], values, 0.0)

    @cached_property
    def _gram_diagonal(self) -> Floats:
        means = self.dissimilarities.storage.row_squares / len(self.labels)
        return means - means.mean() / 2

    def _unscaled(self, eigenvalues: Floats) -> Floats:
        unit = self.dissimilarities.storage.unit
        with np.errstate(over="ignore"):  # the square of 1e160 is out of range; shares and maps are not
            return frozen(eigenvalues * unit * unit)

    def _axis_shares(self) -> Floats:
        return axis_shares(self)[0]

    def _summary(self) -> Summary:
        shares, whole = _kept_shares(self)
        parts = " + ".join(f"{share:.1%}" for share in shares)
        return Summary(
            self._title("Classical scaling"),
            {
                "eigenvalues": ", ".join(f"{mu:.6g}" for mu in self.eigenvalues),
                f"share of the {whole}": f"{parts} = {shares.sum():.1%}" if len(shares) > 1 else parts,
                "strain": f"{self.strain:.4f}",
                "stress-1": f"{self.stress:.4f}",
            },
        )


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class RedundancyEmbedding(ClassicalEmbedding):
    """The result of `classical_mds` with ``external=``: distance-based redundancy analysis, or db-RDA.

    Its coordinates are linear in the variables, so objects with the same values coincide. Once the variables
    have no more axes to give, further ones show what they leave unexplained. ``spectrum`` lists the positive
    eigenvalues of the variables' axes first. ``project`` goes by the dissimilarities alone.
    """

    _basis: Floats
    _variables: Sequence[Hashable]
    _constrained: Floats  # the eigenvalues within the span of the variables
    _placed: Floats

    @property
    def n_constrained(self) -> int:
        """How many of the axes, from the first, are linear in the variables."""
        return min(self._axes.shape[1], int(np.count_nonzero(self._constrained > 0)))

    @property
    def r2(self) -> float:
        """The share of the trace of G that the variables explain, as in `permanova`."""
        return float(self._constrained.sum() / self._gram_diagonal.sum())

    @property
    def adjusted_r2(self) -> float:
        """`r2`, less what as many random variables would explain. NaN if they fit any table exactly."""
        n, rank = self._basis.shape
        return 1 - (1 - self.r2) * (n - 1) / (n - 1 - rank) if rank < n - 1 else np.nan

    @property
    def site_scores(self) -> Map:
        """The objects on the same axes, placed by their dissimilarities: the "wa" scores that vegan plots."""
        return Map(coordinates=self._carried(self._placed * self.dissimilarities.storage.unit), labels=self.labels)

    @cached_property
    def _spectrum(self) -> Floats:
        DENSE.check(len(self.labels))
        others, is_positive = null_space(self._basis.T), self._constrained > 0
        residual = np.linalg.eigvalsh(others.T @ scaled_gram(self.dissimilarities.storage) @ others)
        values = np.r_[self._constrained[is_positive], np.sort(np.r_[residual, self._constrained[~is_positive]])[::-1]]
        return np.where(np.abs(values) > ZERO * values.max(), values, 0.0)

    def _summary(self) -> Summary:
        facts = {
            "variables": quoted(self._variables),
            "they explain": f"{self.r2:.1%} of the trace; adjusted, {self.adjusted_r2:.1%}",
            **super()._summary().facts,
        }
        if self.n_constrained < self._axes.shape[1]:
            facts["note"] = f"from axis {self.n_constrained + 1} on, the map shows what the variables leave"
        return Summary(self._title("db-RDA"), facts)


def axis_shares(fit: ClassicalEmbedding) -> tuple[Floats, str]:
    """The share to print for each axis as it now stands, and what it is a share of: "of the …"."""
    shares, whole = _kept_shares(fit)
    # Measured on the coordinates, so that it stays true after a rotation.
    centred = (fit.coordinates - fit.coordinates.mean(axis=0)) / np.abs(fit.coordinates).max()
    turn = np.linalg.svd(centred, full_matrices=False).Vh[: len(shares)]
    return np.sort(shares)[::-1] @ np.square(turn), whole


def _kept_shares(fit: ClassicalEmbedding) -> tuple[Floats, str]:
    """Shares of the positive eigenvalues or, where finding them all costs too much, of a total that is at hand."""
    if isinstance(fit, RedundancyEmbedding):
        return fit.trace_share, "trace"
    if len(fit.labels) <= _LARGEST_SPECTRUM:
        return fit.positive_share, "positive eigenvalues" if fit._spectrum[-1] < 0 else "trace"
    if fit.trace_share.sum() <= 1 + 1e-9:
        return fit.trace_share, "trace"
    squares = np.square(fit._kept / fit._kept[0])
    return squares * (1 - fit.strain**2) / squares.sum(), "squared eigenvalues"


def classical_mds(
    d: Any, n_components: int = 2, solver: str = "auto", *, external: Any = None, progress: bool | None = None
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
    external
        Variables, given as the design of `permanova` is, in which the axes must be linear. This is db-RDA, as in
        vegan's ``dbrda``, and gives a `RedundancyEmbedding`. It has a solver of its own.
    progress
        Count Lanczos' passes in a progress bar: always, never or, by default, once they have taken two seconds.

    Examples
    --------
    >>> fit = mdscore.classical_mds(mdscore.datasets.dogs_and_wolves())
    >>> fit.eigenvalues.round(1), fit.trace_share.round(3)
    (array([3820.5, 1320.6]), array([0.723, 0.25 ]))

    References
    ----------
    Torgerson (1952); Gower (1966); McArdle and Anderson (2001).
    """
    if isinstance(d, Dissimilarities) and not d.storage.in_memory:
        d = d.storage.cells  # checked afresh, since it may have changed
    if is_stored(d):
        table = from_storage(stored(d), checked_labels(None, len(d)))
    else:
        table = as_complete(d, "Classical scaling", classical_limit(solver))
    check_dimensions(n_components, len(table))
    if external is not None:
        return _redundancy_map(table, n_components, external)
    fit, values = classical_map(table, n_components, solver, progress)
    warn_if_degenerate(values, n_components)
    return fit


def _redundancy_map(table: Dissimilarities, count: int, external: Any) -> RedundancyEmbedding:
    basis, names = external_basis(external, table.labels)
    axes, placed, values = redundancy_axes(table, basis, names, count)
    warn_if_degenerate(np.square(axes).sum(axis=0), count)
    return RedundancyEmbedding(
        coordinates=axes * table.storage.unit,
        labels=table.labels,
        dissimilarities=table,
        solver="dense",
        _axes=axes,
        _basis=basis,
        _variables=names,
        _constrained=values,
        _placed=placed,
    )


def classical_limit(solver: str) -> Limit:
    return DENSE if solver in ("dense", "power") else CLASSICAL


def classical_map(
    table: Dissimilarities, count: int, solver: str, progress: bool | None
) -> tuple[ClassicalEmbedding, Floats]:
    """The map, and its scaled eigenvalues with any that tie with the last."""
    solver = choose_solver(solver, table.storage, count)
    pairs = leading_eigenpairs(table.storage, count, solver, progress)
    axes = principal_coordinates(pairs, count, table.labels)
    fit = ClassicalEmbedding(
        coordinates=axes * table.storage.unit, labels=table.labels, dissimilarities=table, solver=solver, _axes=axes
    )
    return fit, pairs[0]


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
