"""Meshes whose true correspondence is known."""

import numpy as np
from scipy.spatial import ConvexHull, Delaunay

from mdscore.spaces import Mesh

OUTLINE = np.array([[0, 0], [3, 0], [2.6, 1.1], [0.9, 1.9], [0, 1.5]])


def sheet(count, seed):
    """Points and triangles of a lopsided flat sheet."""
    side = int(np.sqrt(count * 1.35))
    xs, ys = np.meshgrid(np.linspace(0, 3, int(side * 1.26)), np.linspace(0, 1.9, int(side / 1.26)))
    gap = xs[0, 1]
    points = (
        np.column_stack([xs.ravel(), ys.ravel()]) + np.random.default_rng(seed).uniform(-0.3, 0.3, (xs.size, 2)) * gap
    )
    walls = ConvexHull(OUTLINE).equations
    inner = points[(points @ walls[:, :2].T + walls[:, 2] < -gap / 2).all(axis=1)]
    edges = zip(OUTLINE, np.roll(OUTLINE, -1, axis=0), strict=True)
    points = np.vstack(
        [inner, *(np.linspace(a, b, int(np.linalg.norm(b - a) / gap), endpoint=False) for a, b in edges)]
    )
    faces = Delaunay(points).simplices
    return points, faces[np.abs(np.linalg.det(points[faces[:, 1:]] - points[faces[:, :1]])) > 1e-9]


def rolled(points, bend):
    """The sheet wrapped round a cylinder of curvature `bend`, which keeps every distance over it."""
    x, y = points[:, 0], points[:, 1]
    return np.column_stack([x * np.sinc(bend * x / np.pi), y, bend * x**2 / 2 * np.sinc(bend * x / 2 / np.pi) ** 2])


def sheet_mesh(count, bend):
    """Each count gets a triangulation of its own."""
    points, faces = sheet(count, seed=count)
    return Mesh(rolled(points, bend), faces)
