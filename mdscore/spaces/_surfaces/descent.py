"""One descent over the faces of a mesh."""

import numpy as np

from ..._base.arrays import Floats
from ..._base.runs import EXACT, OUT_OF_STEPS, PERFECT, SETTLED, Run
from .geodesics import Geodesics, Spots


def descend(
    mesh: Geodesics, spots: Spots, targets: Floats, weights: Floats, tol: float, max_iter: int
) -> tuple[Spots, Run]:
    """Levenberg–Marquardt steps in the planes of the faces that the points stand on."""
    total, n, damping = (weights * np.square(targets)).sum() or 1.0, len(targets), 1e-3

    def stress_of(distances: Floats) -> float:
        return float(np.sqrt((weights * np.square(distances - targets)).sum() / total))

    distances, corners = mesh.among(spots)
    history = [stress_of(distances)]
    while not (stopped := _reason_to_stop(history, tol, max_iter)):
        triangles = mesh.vertices[mesh.faces[spots.faces]]
        sides = triangles[:, 1:] - triangles[:, :1]
        frames = np.linalg.svd(sides, full_matrices=False).Vh
        slopes = (corners[:, :, 1:] - corners[:, :, :1]) @ np.linalg.pinv(sides @ frames.mT).mT
        weighted = weights[:, :, None] * slopes
        curvature = np.einsum("ijk,jil->ikjl", weighted, slopes)
        curvature[np.arange(n), :, np.arange(n), :] = weighted.mT @ slopes
        gradient = np.einsum("ijk,ij->ik", weighted, distances - targets).ravel()
        for _ in range(5):
            damped = curvature.reshape(2 * n, 2 * n) + damping * (weights.sum() / n + 1e-9) * np.eye(2 * n)
            trial = mesh.moved(spots, -np.einsum("ik,ikx->ix", np.linalg.solve(damped, gradient).reshape(n, 2), frames))
            measured = mesh.among(trial)
            if stress_of(measured[0]) < history[-1]:
                spots, (distances, corners), damping = trial, measured, damping / 4
                history.append(stress_of(distances))
                break
            damping *= 8
        else:
            stopped = SETTLED
            break
    return spots, Run(mesh.positions(spots), np.array(history), stopped)


def _reason_to_stop(history: list[float], tol: float, max_iter: int) -> str:
    if history[-1] < EXACT:
        return PERFECT
    if len(history) > 2 and history[-3] ** 2 - history[-1] ** 2 <= tol * history[-1] ** 2:
        return SETTLED
    return OUT_OF_STEPS if len(history) > max_iter else ""
