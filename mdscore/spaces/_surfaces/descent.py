"""Descents over the faces of a mesh, by Levenberg–Marquardt steps in the planes that the points stand on."""

from typing import Any

import numpy as np

from ..._base.arrays import Floats, Indices
from ..._base.runs import EXACT, OUT_OF_STEPS, PERFECT, SETTLED, Run
from .atlas import Complexes, Spots
from .geodesics import Beacons, Geodesics
from .sightlines import View

_FIRST_DAMPING = 1e-3
_RETRIES = 4  # of a step that fails, each with more damping
_NOISE = 0.02  # gains are judged against at least this stress, since the distances are not exact
_PROMISING = 0.6  # a step that hopes to cut the stress to this share is tried, whatever the bar
_SLIDES = 6


def descend(
    mesh: Geodesics,
    start: Spots | Indices,
    targets: Floats,
    weights: Floats,
    tol: float,
    max_iter: int,
    bar: float = np.inf,
) -> tuple[Spots, Run]:
    """Move all the spots together, until a step gains less than `tol` of the stress, or none can get it below `bar`.

    A start may be given as the numbers of landmarks, whose distances are already known.
    """
    total, n, damping = (weights * np.square(targets)).sum() or 1.0, len(targets), _FIRST_DAMPING

    def stress_of(distances: Floats) -> float:
        return float(np.sqrt((weights * np.square(distances - targets)).sum() / total))

    if isinstance(start, Spots):
        spots, (distances, headings) = start, mesh.among(start)
    else:
        (landmarks, distances, headings), pairs = mesh.landmarks, np.ix_(start, start)
        spots, distances, headings = landmarks[start], distances[pairs], headings[pairs]
    history, gaining = [stress_of(distances)], True
    while gaining and history[-1] >= EXACT and len(history) <= max_iter:
        slopes, before, least_gain = _as_pairs(headings), history[-1], tol * max(history[-1], _NOISE)
        weighted = weights[:, :, None] * slopes
        curvature = np.einsum("ijk,jil->ikjl", weighted, slopes)
        curvature[np.arange(n), :, np.arange(n), :] = weighted.mT @ slopes
        gradient = np.einsum("ijk,ij->ik", weighted, distances - targets).ravel()
        for _ in range(_RETRIES):
            damped = curvature.reshape(2 * n, 2 * n) + damping * (weights.sum() / n + 1e-9) * np.eye(2 * n)
            steps = _steps_within(damped, gradient, mesh.outward(spots))
            hoped = np.sqrt(max(before**2 + 2 * gradient @ steps / total, 0))
            if hoped > before - least_gain or hoped > max(bar, _PROMISING * before):
                break
            trial = mesh.moved(spots, steps.view(complex))
            measured = mesh.among(trial)
            if stress_of(measured[0]) < before:
                spots, (distances, headings), damping = trial, measured, damping / 4
                history.append(stress_of(distances))
                break
            damping = max(16 * damping, 0.1)
        gaining = before - history[-1] > least_gain
    stopped = PERFECT if history[-1] < EXACT else OUT_OF_STEPS if gaining else SETTLED
    return spots, Run(mesh.positions(spots), np.array(history), stopped)


def _steps_within(curvature: Floats, gradient: Floats, outward: Complexes) -> Floats:
    """Newton's steps, with a stiff spring on each spot that would otherwise step off the boundary."""
    n, held = len(outward), np.zeros(len(outward), bool)
    while True:
        normals, stiffened = _as_pairs(outward * held), curvature.reshape(n, 2, n, 2).copy()
        stiffened[np.arange(n), :, np.arange(n), :] += 1e4 * curvature.max() * normals[:, :, None] * normals[:, None]
        steps: Any = -np.linalg.solve(stiffened.reshape(2 * n, 2 * n), gradient)
        leaving = ~held & ((steps.view(complex) * outward.conj()).real > 0)
        if not leaving.any():
            return steps
        held |= leaving


def slide(mesh: Geodesics, spots: Spots, anchors: Beacons, targets: Floats, weights: Floats) -> tuple[Spots, Floats]:
    """Move each spot by itself, to fit its row of distances to the anchors. Returns them and their raw stress."""
    (distances, headings), damping = anchors.slopes(View(mesh, spots)), np.full(len(spots), _FIRST_DAMPING)
    for _ in range(_SLIDES):
        slopes = _as_pairs(headings)
        weighted = (weights[:, :, None] * slopes).mT
        damped = weighted @ slopes + (damping * weights.sum(axis=1))[:, None, None] * np.eye(2)
        steps = -np.linalg.solve(damped, weighted @ (distances - targets)[:, :, None])
        trial = mesh.moved(spots, steps.ravel().view(complex))
        reached, turned = anchors.slopes(View(mesh, trial))
        better = (weights * (np.square(reached - targets) - np.square(distances - targets))).sum(axis=1) < 0
        if not better.any() and damping.min() > 1:
            break
        spots = Spots(np.where(better, trial.faces, spots.faces), np.where(better, trial.places, spots.places))
        distances[better], headings[better] = reached[better], turned[better]
        damping *= np.where(better, 1 / 4, 16)
    return spots, (weights * np.square(distances - targets)).sum(axis=1)


def _as_pairs(headings: Complexes) -> Floats:
    return np.stack([headings.real, headings.imag], axis=-1)
