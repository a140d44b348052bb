"""Double centring: G as a matrix, and as a product that never forms it."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .._base.arrays import Floats, scaled_squares
from .._base.parallel import spans
from .._base.storage import Storage
from .._base.totals import Piece, above_diagonal, piece_totals, strips
from .lanczos import Product


def center(matrix: Floats) -> Floats:
    """−½ C M C for a symmetric M, in place and exactly symmetric."""
    halves = matrix.sum(axis=1) / len(matrix)
    halves -= halves.sum() / (2 * len(matrix))
    for rows in spans(len(matrix), 256):
        matrix[rows] -= halves[rows, None] + halves
    matrix *= -0.5
    return matrix


def scaled_gram(d: Storage, constant: float = 0.0) -> Floats:
    """G for ``d / d.unit + constant``, which cannot overflow."""
    squares = scaled_squares(d.values, d.unit, constant)
    np.fill_diagonal(squares, 0)
    return center(squares)


def gram_product(d: Storage, constant: float = 0.0, on_pass: Callable[[], None] = lambda: None) -> Product:
    """Multiplication by `scaled_gram(d, constant)`, in one pass over one triangle.

    The squares of a table in memory are kept. Those of any other are made anew, a tile at a time.
    """
    unit, kept = d.unit, _packed_tiles(len(d)) if d.in_memory else []
    is_filled = False

    def multiply(vectors: Floats) -> Floats:
        nonlocal is_filled
        centred = np.subtract(vectors.T, vectors.mean(axis=1), order="C")

        def times(rows: slice, columns: slice, squares: Floats) -> tuple[Floats, Floats]:
            return squares @ centred[columns], squares.T @ centred[rows]

        def square_first(rows: slice, columns: slice, tile: Any, out: Floats | None = None) -> tuple[Floats, Floats]:
            squares = scaled_squares(np.asarray(tile), unit, constant, out)
            return times(rows, columns, above_diagonal(squares, rows, columns))

        if not kept:
            sums = d.totals(square_first, len(vectors))
        elif is_filled:
            sums = piece_totals(kept, times, centred.shape)
        else:
            sums = piece_totals(kept, lambda i, j, out: square_first(i, j, d.cells[i, j], out), centred.shape)
            is_filled = True
        on_pass()
        images = np.multiply(sums.T, -0.5, order="C")
        return np.subtract(images, images.mean(axis=1, keepdims=True), out=images)

    return multiply


def _packed_tiles(n: int) -> list[Piece]:
    """Room for the cells above the diagonal, tile after tile in one buffer."""
    tiles = strips(slice(0, n), slice(0, n))
    shapes = [(rows.stop - rows.start, columns.stop - columns.start) for rows, columns in tiles]
    ends = np.cumsum([height * width for height, width in shapes])
    buffers = np.split(np.empty(ends[-1]), ends[:-1])
    return [(*tile, buffer.reshape(shape)) for tile, buffer, shape in zip(tiles, buffers, shapes, strict=True)]
