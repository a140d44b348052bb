"""A model as the optimiser sees it."""

from collections.abc import Callable
from functools import partial

import numpy as np
import scipy  # its parts load on first use
from scipy.linalg import cho_factor, cho_solve

from .._base.arrays import Floats, Indices
from .._base.parallel import spans
from ..spaces._euclidean import Euclidean
from .graphs import is_long, sparse_solver
from .model import Model
from .objectives import Objective
from .problem import Problem

_CELLS_PER_CALL = 60_000  # a larger batch is evaluated in parts, which stay in cache


class Terrain:
    """Squared stress over flat vectors, with the constraint applied to every gradient and step."""

    def __init__(self, model: Model, objective: Objective, solve_laplacian: Callable[[Floats], Floats] | None) -> None:
        problem = model.problem
        self.objective, self.constraint, self.total = objective, model.constraint, problem.total
        self.shape, self.is_flat = (-1, len(problem), model.space.dimension), isinstance(model.space, Euclidean)
        self.cells = problem.degrees.sum() if problem.is_sparse else len(problem) ** 2
        self.solve_laplacian = solve_laplacian
        stiffness = problem.row_weights * len(problem) / (len(problem) - 1)
        self.softness = np.repeat(problem.total / (2 * stiffness), model.space.dimension)

    def __call__(self, vectors: Floats, members: Indices) -> tuple[Floats, Floats]:
        points = vectors.reshape(self.shape)
        losses, gradients = in_parts(lambda part: self.objective(points[part]), len(points), self.cells)
        return losses / self.total, self.constraint.allow(gradients).reshape(vectors.shape) / self.total

    def plain_step(self, gradients: Floats) -> Floats:
        """Majorization's step to the Guttman transform. Unless the Laplacian is solved, its diagonal stands in."""
        if self.solve_laplacian is None:
            steps = gradients * self.softness
        else:
            by_object = gradients.reshape(self.shape).swapaxes(0, 1)
            solved = self.solve_laplacian(by_object.reshape(len(by_object), -1)).reshape(by_object.shape)
            steps = solved.swapaxes(0, 1).reshape(gradients.shape) * (self.total / 2)
        return self.constraint.allow(steps.reshape(self.shape)).reshape(gradients.shape)

    def first_lengths(self, vectors: Floats, steps: Floats) -> Floats:
        if self.is_flat:
            return np.ones(len(vectors))
        # Another space may measure in any unit, so its first step is a small share of the map's size.
        return 0.03 * np.sqrt(np.vecdot(vectors, vectors) / (np.vecdot(steps, steps) + 1e-300))


def in_parts(evaluate: Callable[[slice], tuple[Floats, Floats]], count: int, cells: int) -> tuple[Floats, Floats]:
    """The losses and gradients of a batch whose members take so many cells each."""
    if count == 1 or count * cells <= _CELLS_PER_CALL:
        return evaluate(slice(None))
    losses, gradients = zip(*map(evaluate, spans(count, max(1, _CELLS_PER_CALL // cells))), strict=True)
    return np.concatenate(losses), np.concatenate(gradients)


def laplacian_solver(problem: Problem, exact: bool) -> Callable[[Floats], Floats] | None:
    """Division by the weights' Laplacian, if it must be `exact` or if it pays: on a long, thin graph of pairs."""
    if problem.uniform or not (exact or is_long(problem)):
        return None
    n, row_weights = len(problem), problem.row_weights
    if not problem.is_sparse:
        factor = cho_factor(np.diag(row_weights) - problem.rows(np.arange(n))[1] + row_weights.mean() / n)
        return partial(cho_solve, factor, check_finite=False)
    links = problem.graph.copy()
    links.data = np.ones(links.nnz) if problem.weights is None else problem.weights[links.nonzero()]
    return sparse_solver(scipy.sparse.diags_array(row_weights * (1 + 1e-10)) - links)
