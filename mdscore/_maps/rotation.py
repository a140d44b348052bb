"""Turning a map about its centre."""

from numbers import Real
from typing import Any

import numpy as np

from .._base.arrays import Floats
from .._base.errors import InputError, check_choice
from .._spectral.orientation import canonical_axes


def rotation_matrix(rotation: Any, centred: Floats) -> Floats:
    m = centred.shape[1]
    if isinstance(rotation, str):
        check_choice("rotation, given by name,", rotation, ["varimax"])
        return _varimax(centred / np.abs(centred).max())
    if isinstance(rotation, Real) and m >= 2:
        matrix, angle = np.eye(m), np.radians(float(rotation))
        matrix[:2, :2] = [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]
    else:
        matrix = np.asarray(rotation, dtype=float)
    if matrix.shape != (m, m) or not np.allclose(matrix @ matrix.T, np.eye(m), atol=1e-6):
        raise InputError(f"rotation must be 'varimax', an angle in degrees, or an orthogonal {m} × {m} matrix.")
    return matrix


def _varimax(points: Floats) -> Floats:
    """Kaiser's planar rotations, each by the best angle for its two axes, until none turns."""
    n, m = points.shape
    turn = np.eye(m)
    for _ in range(500):
        largest = 0.0
        for pair in map(list, zip(*np.triu_indices(m, 1), strict=True)):
            squares = (points @ turn[:, pair] @ [1, 1j]) ** 2
            angle = np.angle((squares**2).sum() - squares.sum() ** 2 / n) / 4
            turn[:, pair] = turn[:, pair] @ [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]
            largest = max(largest, abs(angle))
        if largest < 1e-10:
            break
    turn = turn[:, np.argsort(-np.square(points @ turn).sum(axis=0), kind="stable")]
    return turn * [
        np.sign(axis @ canonical_axes(np.ones(1), axis[:, None])[:, 0]) if axis.any() else 1
        for axis in (points @ turn).T
    ]
