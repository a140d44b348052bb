"""The power method with deflation."""

from dataclasses import dataclass
from math import sqrt
from typing import Any

import numpy as np

from .._base.arrays import Floats, frozen, random_generator
from .._base.errors import ConvergenceWarning, InputError, check_choice, check_count, warn
from .._base.summary import Summarized, Summary
from .orientation import canonical_axes


@dataclass(frozen=True, eq=False)
class PowerIterates:
    """Every step towards one eigenpair, from the random start to the eigenvector.

    Attributes
    ----------
    vectors
        The unit iterates, one per row.
    estimates
        Their Rayleigh quotients.
    residuals
        ‖Av − μv‖ for each, as a share of the matrix's Frobenius norm.
    """

    vectors: Floats
    estimates: Floats
    residuals: Floats


@dataclass(frozen=True, eq=False, repr=False)
class PowerResult(Summarized):
    """What `power_iteration` found.

    Attributes
    ----------
    eigenvalues
        In the order found.
    eigenvectors
        Unit columns, each with its largest entry positive.
    n_iter
        The steps that each eigenpair took.
    converged
        Whether every residual met the tolerance.
    iterates
        One `PowerIterates` per eigenpair if they were asked for, otherwise None.
    """

    eigenvalues: Floats
    eigenvectors: Floats
    n_iter: tuple[int, ...]
    converged: bool
    iterates: tuple[PowerIterates, ...] | None

    def _summary(self) -> Summary:
        noise = 1e-10 * np.abs(self.eigenvalues).max()
        return Summary(
            "Power iteration",
            {
                "eigenvalues": ", ".join(f"{mu:.6g}" if abs(mu) > noise else "0" for mu in self.eigenvalues),
                "steps": ", ".join(map(str, self.n_iter)),
                "converged": "yes" if self.converged else "no",
            },
        )


def power_iteration(
    matrix: Any,
    n_components: int = 1,
    *,
    which: str = "magnitude",
    tol: float = 1e-12,
    max_iter: int = 5000,
    squaring: bool = True,
    keep_iterates: bool = False,
    rng: Any = 0,
) -> PowerResult:
    """Eigenpairs of a symmetric matrix by repeated multiplication and deflation.

    Parameters
    ----------
    matrix
        A real symmetric matrix, such as ``double_center(d)``.
    n_components
        How many eigenpairs to find.
    which
        ``"magnitude"``: largest in size first, and +μ before −μ. ``"largest"``: largest in signed
        value first, as scaling needs; a dominant negative eigenvalue is shifted out of the way.
    tol
        Stop when ‖Av − μv‖ is at most this share of the matrix's Frobenius norm.
    max_iter
        The most steps per eigenpair. Reaching it gives a `ConvergenceWarning`.
    squaring
        While convergence is slow, square the multiplier now and then, so that one step applies
        A², then A⁴, and so on. False gives the textbook method.
    keep_iterates
        Record every step in ``iterates``.
    rng
        A seed or generator for the starting vectors.

    Examples
    --------
    >>> g = mdscore.double_center(mdscore.datasets.dogs_and_wolves())
    >>> mdscore.power_iteration(g, 4).eigenvalues.round(1)
    array([3820.5, 1320.6,  316.5, -187.2])
    >>> mdscore.power_iteration(g, 4, which="largest").eigenvalues.round(1)
    array([3820.5, 1320.6,  316.5,   12.5])
    """
    remaining, norm = _normalized(matrix)
    n = len(remaining)
    check_count("n_components", n_components, 1, n)
    check_count("max_iter", max_iter)
    check_choice("which", which, ["magnitude", "largest"])
    generator = random_generator(rng)
    # A squaring costs about as much as n/8 steps.
    squaring_interval = max(8, n // 8) if squaring else max_iter + 1
    found, shift = np.empty((0, n)), 0.0
    runs: list[PowerIterates] = []
    while len(runs) < n_components:
        start = generator.standard_normal(n)
        run = _dominant(remaining, found, start, tol, max_iter, squaring_interval)
        vector, estimate = run.vectors[-1], run.estimates[-1]
        if which == "largest" and estimate < -tol and not shift:
            # This is the lowest eigenvalue; lifting it to zero puts size and signed value in one order.
            shift = -estimate
            remaining += shift * (np.eye(n) - found.T @ found)
            continue
        remaining -= estimate * np.outer(vector, vector)
        found = np.vstack([found, vector])
        runs.append(PowerIterates(run.vectors, (run.estimates - shift) * norm, run.residuals))

    unsettled = [i for i, run in enumerate(runs) if run.residuals[-1] > tol]
    if unsettled:
        warn(
            f"The power method did not converge on eigenpair {unsettled[0] + 1} in {max_iter} steps: its "
            f"residual is {runs[unsettled[0]].residuals[-1]:.1e}, above tol={tol:g}. Raise max_iter.",
            ConvergenceWarning,
        )
    eigenvectors = np.hstack([canonical_axes(np.ones(1), vector[:, None]) for vector in found])
    return PowerResult(
        eigenvalues=frozen(np.array([run.estimates[-1] for run in runs])),
        eigenvectors=frozen(eigenvectors),
        n_iter=tuple(len(run.estimates) - 1 for run in runs),
        converged=not unsettled,
        iterates=tuple(runs) if keep_iterates else None,
    )


def _normalized(matrix: Any) -> tuple[Floats, float]:
    """A copy with Frobenius norm 1, and the norm it had."""
    array = np.asarray(matrix)
    if array.ndim != 2 or array.shape[0] != array.shape[1] or not array.size:
        raise InputError(f"The power method needs a square matrix; this has shape {array.shape}.")
    if array.dtype.kind not in "biuf" or not np.isfinite(array).all():
        raise InputError("The power method needs a matrix of finite real numbers.")
    array = array.astype(float)
    largest = float(np.abs(array).max()) or 1.0
    array /= largest
    if np.abs(array - array.T).max() > 1e-6:
        raise InputError("The power method needs a symmetric matrix. Average it with its transpose.")
    norm = float(np.linalg.norm(array)) or 1.0
    return (array + array.T) / (2 * norm), norm * largest


def _dominant(
    matrix: Floats, found: Floats, start: Floats, tol: float, max_iter: int, squaring_interval: int
) -> PowerIterates:
    """Iterate to the dominant eigenvector, staying at right angles to those already found."""

    def unit(vector: Floats) -> Floats:
        vector = vector - (found @ vector) @ found
        return vector / sqrt(vector @ vector)

    vector, multiplier = unit(unit(start)), matrix
    vectors, estimates, residuals = [], [], []
    for step in range(1, max_iter + 2):
        image = matrix @ vector
        image -= (found @ image) @ found
        estimate = vector @ image
        miss = image - estimate * vector
        vectors.append(vector)
        estimates.append(estimate)
        residuals.append(sqrt(miss @ miss))
        if residuals[-1] <= tol:
            break
        size = sqrt(image @ image)
        stalled = step > 1 and residuals[-1] > 0.99 * residuals[-2]
        if stalled and _is_opposite_pair(matrix, vector, image, size, tol):
            sign = -1 if estimate < -(1 - 1e-10) * size else 1  # +μ, unless there is none of it
            vector = unit(image + sign * size * vector)
            continue
        if step % squaring_interval == 0:
            multiplier = multiplier @ multiplier
            multiplier /= np.linalg.norm(multiplier)
        vector = unit(image if multiplier is matrix else multiplier @ vector)
    return PowerIterates(np.array(vectors), np.array(estimates), np.array(residuals))


def _is_opposite_pair(matrix: Floats, vector: Floats, image: Floats, size: float, tol: float) -> bool:
    """Whether v is an eigenvector of A² alone: then it mixes +μ and −μ, and Av ± μv parts them."""
    miss = matrix @ image / size - size * vector
    return sqrt(miss @ miss) <= tol
