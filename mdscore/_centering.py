"""Double centring: G as a matrix, and as a product that never forms it."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import Any

import numpy as np
from scipy.linalg.blas import dsymv

from ._arrays import Floats
from ._blas import all_blas_threads
from ._dissimilarities import Dissimilarities, as_complete
from ._parallel import share_out, spans

# Takes vectors as rows and returns their images as rows.
Product = Callable[[Floats], Floats]


def double_center(d: Any) -> Floats:
    """Torgerson's matrix G = −½ C D² C, where C = I − 11ᵀ/n.

    For Euclidean distances, G holds the inner products of the centred points.

    Parameters
    ----------
    d
        Dissimilarities, with no pair missing.

    Examples
    --------
    >>> mdscore.double_center([2.0])
    array([[ 1., -1.],
           [-1.,  1.]])
    """
    return center(np.square(as_complete(d, "Double centring").values))


def center(matrix: Floats) -> Floats:
    """−½ C M C for a symmetric M, in place and exactly symmetric."""
    halves = matrix.mean(axis=1)
    halves -= halves.mean() / 2
    for rows in spans(len(matrix), 256):
        matrix[rows] -= halves[rows, None] + halves
    matrix *= -0.5
    return matrix


def scaled_gram(d: Dissimilarities, constant: float = 0.0) -> Floats:
    """G for ``d / d._unit + constant``, which cannot overflow."""
    squares = _squares(d.values, d._unit, constant, np.empty(d.values.shape))
    np.fill_diagonal(squares, 0)
    return center(squares)


def gram_product(d: Dissimilarities, constant: float = 0.0) -> Product:
    """Multiplication by `scaled_gram(d, constant)`, holding one triangle of squares and nothing more."""
    values, squares = d.values, np.empty(d.values.shape)

    def fill(strips: Sequence[slice]) -> None:
        for rows in strips:
            _squares(values[rows, rows.start :], d._unit, constant, squares[rows, rows.start :])

    share_out(fill, spans(len(d), 128))
    np.fill_diagonal(squares, 0)
    return centered_product(symmetric_product(squares))


def _squares(values: Floats, unit: float, constant: float, out: Floats) -> Floats:
    if unit != 1:
        values = np.divide(values, unit, out=out)
    if constant:
        values = np.add(values, constant, out=out)
    return np.square(values, out=out)


def symmetric_product(matrix: Floats) -> Product:
    """Multiplication by a symmetric matrix, reading only its upper triangle."""
    threads = all_blas_threads if len(matrix) > 1200 else nullcontext

    def multiply(vectors: Floats) -> Floats:
        with threads():
            return np.array([dsymv(1.0, matrix.T, vector, lower=True) for vector in vectors])

    return multiply


def centered_product(product: Product) -> Product:
    """From multiplication by M to multiplication by −½ C M C."""

    def multiply(vectors: Floats) -> Floats:
        images = product(vectors - vectors.mean(axis=1, keepdims=True))
        return (images.mean(axis=1, keepdims=True) - images) / 2

    return multiply
