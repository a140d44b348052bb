"""The leading eigenpairs of G, by each solver."""

from collections.abc import Callable

import numpy as np

from ._arrays import Floats
from ._centering import Product, gram_product, scaled_gram
from ._dissimilarities import Dissimilarities
from ._errors import check_choice
from ._lanczos import lanczos, may_hide_a_copy
from ._limits import DENSE
from ._orientation import TIED
from ._power import power_iteration

# Descending eigenvalues, and their eigenvectors as columns.
Eigenpairs = tuple[Floats, Floats]

LARGEST_DENSE = 120  # where Lanczos overtakes a full decomposition
_MOST_TIES = 32


def choose_solver(solver: str, n: int, count: int) -> str:
    check_choice("solver", solver, ["auto", "dense", "lanczos", "power"])
    if solver != "auto":
        return solver
    return "dense" if n <= LARGEST_DENSE or (count > n // 16 and n <= DENSE.objects) else "lanczos"


def leading_eigenpairs(d: Dissimilarities, count: int, solver: str) -> Eigenpairs:
    """The `count` largest eigenpairs of `scaled_gram(d)`, and any that tie with the last."""
    if solver == "lanczos":
        return lanczos_eigenpairs(gram_product(d), len(d), count)
    DENSE.check(len(d))
    gram = scaled_gram(d)
    if solver == "dense":
        values, vectors = np.linalg.eigh(gram)
        return _through_ties(lambda wanted: (values[::-1][:wanted], vectors[:, ::-1][:, :wanted]), len(d), count)

    def by_power(wanted: int) -> Eigenpairs:
        result = power_iteration(gram, wanted, which="largest")
        return result.eigenvalues, result.eigenvectors

    return _through_ties(by_power, len(d), count)


def lanczos_eigenpairs(multiply: Product, n: int, count: int, block: int = 1) -> Eigenpairs:
    """As `leading_eigenpairs`, from products with `block` vectors at a time."""
    if block == 1:
        pairs = lanczos(multiply, n, count)
        if not may_hide_a_copy(multiply, pairs, count):
            return pairs.values[:count], pairs.vectors[:count].T

    def by_blocks(wanted: int) -> Eigenpairs:
        # Pairs beyond `count` converge with the rest if they tie, and do not matter if they do not.
        pairs = lanczos(multiply, n, count, max(block, wanted))
        return pairs.values[:wanted], pairs.vectors[:wanted].T

    return _through_ties(by_blocks, n, count)


def _through_ties(solve: Callable[[int], Eigenpairs], n: int, count: int) -> Eigenpairs:
    """Ask for more pairs until one falls below the last wanted, so that its eigenspace is whole."""
    wanted, most = count + 1, min(n - 1, count + _MOST_TIES)
    while True:
        values, vectors = solve(min(wanted, most))
        last, slack = values[count - 1], TIED * values[0]
        end = int((values >= last - slack).sum()) if last > slack else count
        if end < len(values) or wanted >= most:
            return values[:end], vectors[:, :end]
        wanted *= 2
