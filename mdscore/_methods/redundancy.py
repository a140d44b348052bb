"""Distance-based redundancy analysis: classical scaling within the span of outside variables."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from .._base.arrays import Floats
from .._base.blas import one_blas_thread
from .._base.errors import InputError, quoted
from .._spectral.centering import gram_product
from .._spectral.eigensolvers import principal_coordinates
from .._spectral.lanczos import Product, lanczos
from .._spectral.orientation import ZERO
from .._tables.design import design_frame, read_terms, sequential_bases
from .._tables.dissimilarities import Dissimilarities


def external_basis(external: Any, labels: Sequence[Hashable]) -> tuple[Floats, list[Hashable]]:
    """Orthonormal, centred columns that span the variables, and the variables' names."""
    terms = read_terms(design_frame(external, labels, "external"), None, labels)
    return np.hstack(sequential_bases(terms)), [term.name for term in terms]


@one_blas_thread()
def redundancy_axes(
    table: Dissimilarities, basis: Floats, names: Sequence[Hashable], count: int
) -> tuple[Floats, Floats, Floats]:
    """The axes, the same as the dissimilarities place the objects, and all the eigenvalues of BᵀGB, descending."""
    multiply = gram_product(table.storage)
    images = multiply(basis.T).T
    values, vectors = np.linalg.eigh(basis.T @ images)
    values, vectors = values[::-1], vectors[:, ::-1]
    noise = ZERO * table.storage.row_squares.mean()
    values[np.abs(values) <= noise] = 0
    if not (filled := min(count, int((values > 0).sum()))):
        raise InputError(f"The external variables {quoted(names)} explain none of the dissimilarities.")
    fitted = principal_coordinates((values, basis @ vectors), filled, table.labels)
    placed = images @ (basis.T @ fitted) / values[:filled]
    rest = _residual_axes(multiply, basis, count - filled, noise, table.labels)
    return np.hstack([fitted, rest]), np.hstack([placed, rest]), values


def _residual_axes(multiply: Product, basis: Floats, count: int, noise: float, labels: Sequence[Hashable]) -> Floats:
    """The principal coordinates of what the variables leave."""

    def without(rows: Floats) -> Floats:
        return rows - rows @ basis @ basis.T

    if count:
        start = np.random.default_rng(0).standard_normal((max(4, count), len(basis)))
        values, vectors = lanczos(lambda rows: without(multiply(without(rows))), start, count)
        if values[0] > noise:
            return principal_coordinates((values[: vectors.shape[1]], vectors), count, labels)
    return np.zeros((len(basis), count))
