"""Distances over a mesh, and moves along it. Distances from a vertex are computed only when needed."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy.spatial import KDTree

from ..._base.arrays import Floats, Indices
from .libraries import potpourri3d, trimesh
from .sampling import spread_out

_LANDMARKS = 300
_FEWEST_VERTICES = 2000  # the heat method is several per cent off on a coarser mesh
_CACHE_BYTES = 200_000_000


@dataclass(frozen=True)
class Spots:
    """Points on a mesh: the face of each, and the weights of its three corners."""

    faces: Indices
    weights: Floats


class Geodesics:
    def __init__(self, vertices: Floats, faces: Indices) -> None:
        while len(vertices) < _FEWEST_VERTICES:  # splitting triangles leaves the surface as it is
            vertices, faces = trimesh.remesh.subdivide(vertices, faces)[:2]
        self.vertices, self.faces = vertices, faces
        self.edge = float(np.median(np.linalg.norm(vertices[faces[:, 0]] - vertices[faces[:, 1]], axis=1)))
        solver, edge = potpourri3d.MeshHeatMethodDistanceSolver(vertices / self.edge, faces), self.edge
        self.from_vertex = lru_cache(_CACHE_BYTES // (4 * len(vertices)))(
            lambda vertex: (edge * np.maximum(solver.compute_distance(vertex), 0)).astype(np.float32)
        )

    @cached_property
    def faces_at(self) -> Indices:
        """Up to ten faces around each vertex; a row with fewer repeats its last."""
        order, counts = np.argsort(self.faces.ravel(), kind="stable"), np.bincount(self.faces.ravel())
        return order[(counts.cumsum() - counts)[:, None] + np.minimum(np.arange(10), counts[:, None] - 1)] // 3

    @cached_property
    def boundary(self) -> Indices:
        edges, counts = np.unique(np.sort(trimesh.geometry.faces_to_edges(self.faces)), axis=0, return_counts=True)
        return np.unique(edges[counts == 1])

    @cached_property
    def landmarks(self) -> tuple[Indices, Floats]:
        """The vertices that a coarse search may use, and the distances between them."""
        vertices = self.farthest_points(_LANDMARKS)
        return vertices, np.array([self.from_vertex(vertex)[vertices] for vertex in vertices.tolist()])

    def farthest_points(self, count: int) -> Indices:
        return spread_out(self.from_vertex, int(self.from_vertex(0).argmax()), count)

    def at_vertices(self, vertices: Indices) -> Spots:
        faces = self.faces_at[vertices, 0]
        return Spots(faces, (self.faces[faces] == vertices[:, None]).astype(float))

    def nearest(self, points: Floats) -> Spots:
        return self._onto(points, self.faces_at[KDTree(self.vertices).query(points, 3)[1]].reshape(len(points), -1))

    def positions(self, spots: Spots) -> Floats:
        return np.einsum("ik,ikx->ix", spots.weights, self.vertices[self.faces[spots.faces]])

    def fields(self, spots: Spots, to: Indices | slice = slice(None)) -> Floats:
        """The distance from each spot to these vertices, interpolated between its corners' distances."""
        return np.array(
            [
                sum(
                    weight * self.from_vertex(corner)[to]
                    for corner, weight in zip(corners, weights, strict=True)
                    if weight
                )
                for corners, weights in zip(self.faces[spots.faces].tolist(), spots.weights.tolist(), strict=True)
            ]
        )

    def among(self, spots: Spots) -> tuple[Floats, Floats]:
        """The distances between the spots, and from spot j to the three corners of spot i as [i, j, corner]."""
        corners = self.fields(spots, self.faces[spots.faces]).astype(float).transpose(1, 0, 2)
        one_way = np.einsum("ijk,ik->ij", corners, spots.weights)
        distances = (one_way + one_way.T) / 2
        # Interpolation overstates distances within a triangle's reach, where the surface is as good as flat.
        close = np.nonzero(distances < 1.5 * self.edge)
        points = self.positions(spots)
        distances[close] = np.linalg.norm(points[close[0]] - points[close[1]], axis=1)
        np.fill_diagonal(distances, 0)
        return distances, corners

    def moved(self, spots: Spots, steps: Floats) -> Spots:
        """Walk each spot along its 3-D step, a face at a time, so that it cannot jump a gap in the surface."""
        strides = int(np.clip(np.ceil(np.linalg.norm(steps, axis=1).max() / self.edge), 1, 12))
        for _ in range(strides):
            nearby = self.faces_at[self.faces[spots.faces]].reshape(len(steps), -1)
            spots = self._onto(self.positions(spots) + steps / strides, nearby)
        return spots

    def _onto(self, points: Floats, candidates: Indices) -> Spots:
        """The closest spot to each point among its row of candidate faces."""
        triangles, wanted = self.vertices[self.faces[candidates]] / self.edge, points / self.edge
        with np.errstate(invalid="ignore", divide="ignore"):  # a face with no area has no closest point
            closest = trimesh.triangles.closest_point(
                triangles.reshape(-1, 3, 3), wanted.repeat(candidates.shape[1], axis=0)
            )
            closest = closest.reshape(*candidates.shape, 3)
            best = np.arange(len(points)), np.nanargmin(np.square(closest - wanted[:, None]).sum(axis=2), axis=1)
            weights = trimesh.triangles.points_to_barycentric(triangles[best], closest[best])
        weights = np.where(weights > 1e-9, np.minimum(weights, 1), 0) + 1e-300
        weights /= weights.sum(axis=1, keepdims=True)
        return Spots(candidates[best], np.where(weights > 1e-12, weights, 0))
