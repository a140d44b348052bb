"""The leading eigenpairs of G, by each solver."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import nullcontext, suppress

import numpy as np
from scipy.linalg import eigh

from .._base.arrays import Floats, scaled_squares
from .._base.blas import one_blas_thread
from .._base.errors import check_choice
from .._base.limits import DENSE
from .._base.progress import Progress
from .._base.storage import Storage
from .centering import gram_product, scaled_gram
from .lanczos import lanczos
from .orientation import MOST_TIES, TIED, ZERO, canonical_axes, through_ties
from .power import power_iteration
from .short_lanczos import short_lanczos

# Descending eigenvalues, and their eigenvectors as columns.
Eigenpairs = tuple[Floats, Floats]

_LARGEST_DENSE = 110  # objects; beyond, Lanczos overtakes a partial decomposition
_LARGEST_SHORT, _MOST_SHORT_AXES = 2400, 5  # up to these, one vector is tried before a block
_THREADED_FROM = 500  # objects from which a decomposition gains from BLAS's threads
_SAMPLED_ROWS, _START_NOISE = 56, 0.05
_OBJECTS_PER_AXIS = 16  # with fewer, so many axes are wanted that a decomposition is faster


def choose_solver(solver: str, d: Storage, count: int) -> str:
    check_choice("solver", solver, ["auto", "dense", "lanczos", "power"])
    if solver != "auto":
        return solver
    many_axes = count > len(d) // _OBJECTS_PER_AXIS and len(d) <= DENSE.objects and d.in_memory
    return "dense" if len(d) <= _LARGEST_DENSE or many_axes else "lanczos"


def leading_eigenpairs(d: Storage, count: int, solver: str, progress: bool | None = False) -> Eigenpairs:
    """The `count` largest eigenpairs of `scaled_gram(d)`, and any that tie with the last."""
    if solver == "lanczos":
        with Progress("Classical scaling", None, "pass", progress) as bar:
            return _by_lanczos(d, count, bar.update)
    DENSE.check(len(d))
    if solver == "power":
        return _by_power(scaled_gram(d), count)
    with one_blas_thread() if len(d) < _THREADED_FROM else nullcontext():
        return _by_decomposition(scaled_gram(d), count)


def _by_decomposition(gram: Floats, count: int) -> Eigenpairs:
    # LAPACK finds a few pairs three times faster than all, but can lose some or fail if eigenvalues tie.
    with suppress(np.linalg.LinAlgError):
        values, vectors = eigh(gram, subset_by_index=[len(gram) - count - 1, len(gram) - 1], check_finite=False)
        if len(values) > count and np.diff(values).min() > TIED * values[-1]:
            return values[:0:-1], vectors[:, :0:-1]
    values, vectors = np.linalg.eigh(gram)
    end = through_ties(values[::-1], count)
    return values[::-1][:end], vectors[:, ::-1][:, :end]


def _by_power(gram: Floats, count: int) -> Eigenpairs:
    wanted, most = count + 1, min(len(gram) - 1, count + MOST_TIES)
    while True:
        found = power_iteration(gram, min(wanted, most), which="largest")
        end = through_ties(found.eigenvalues, count)
        if end < wanted or wanted >= most:
            return found.eigenvalues[:end], found.eigenvectors[:, :end]
        wanted *= 2


@one_blas_thread()
def _by_lanczos(d: Storage, count: int, on_pass: Callable[[], None]) -> Eigenpairs:
    is_short = d.in_memory and _LARGEST_DENSE < len(d) <= _LARGEST_SHORT and count <= _MOST_SHORT_AXES
    if is_short and (pairs := short_lanczos(d, count)):
        return pairs
    block = max(count // 4, _block_size(d))
    multiply = gram_product(d, on_pass=on_pass)
    while True:
        values, vectors = lanczos(multiply, _start(d, block), count)
        values = values[: vectors.shape[1]]
        positive, slack = values[values > TIED * values[0]], TIED * values[0]
        copies = (np.abs(positive[:, None] - positive) <= slack).sum(axis=1).max()
        if copies < block or block >= min(len(d) - 1, count + MOST_TIES):
            return values, vectors
        block *= 3  # the eigenvalue may have more copies than the block could show


def _block_size(d: Storage) -> int:
    """The dearer a pass over the table, the more vectors it should carry."""
    if not d.in_memory:
        return 32
    return 8 if len(d) >= 1500 else 4


def _start(d: Storage, block: int) -> Floats:
    """Vectors that lean towards the answer, which saves a pass, with enough noise to hide no eigenvector."""
    rng = np.random.default_rng(0)
    start = rng.standard_normal((block, len(d)))
    if d.in_memory:
        rows = d.values[rng.choice(len(d), block + _SAMPLED_ROWS)]
        scaled_squares(rows, d.unit, out=rows)
        rows -= rows.mean(axis=0)
        rows -= rows.mean(axis=1, keepdims=True)
        leaning = np.linalg.eigh(rows @ rows.T).eigenvectors.T[-block:] @ rows
        start = leaning + _START_NOISE * (leaning[0].std() or 1.0) * start
    return start


def principal_coordinates(pairs: Eigenpairs, count: int, labels: Sequence[Hashable] | None) -> Floats:
    """√μ·y for the first `count` pairs, with a zero column where μ is not positive."""
    values, vectors = pairs
    filled = int((values > ZERO * values[0]).sum())
    shown = min(filled, count)
    axes = np.zeros((len(vectors), count))
    axes[:, :shown] = canonical_axes(values[:filled], vectors[:, :filled], labels)[:, :shown] * np.sqrt(values[:shown])
    return axes
