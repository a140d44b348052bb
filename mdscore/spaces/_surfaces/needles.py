"""Merging the needle-like triangles of a finely divided curve, which cost much time and add almost no shape."""

import numpy as np

from ..._base.arrays import Floats, Indices
from .atlas import RIM, Atlas, following

_NEEDLE = 0.02  # an edge this short, beside the longest of its face, may be closed up
_MOST_TILT = 0.03  # in radians; it changes a length by under 0.05 %
_MOST_SHIFT = 1e-4  # of the mesh's width


def without_needles(vertices: Floats, faces: Indices) -> tuple[Floats, Indices]:
    """Nearly the same surface, on fewer of its vertices."""
    mesh = _Collapsible(vertices, faces)
    while mesh.close_short_edges():
        pass
    used, renumbered = np.unique(mesh.faces[mesh.alive], return_inverse=True)
    return vertices[used], renumbered.reshape(-1, 3)


class _Collapsible:
    """A vertex may slide onto a neighbour that lies close to the planes of all the faces that it stands for.

    The test is Ronfard and Rossignac's (1996).
    """

    def __init__(self, vertices: Floats, faces: Indices) -> None:
        self.points = (vertices - vertices.mean(axis=0)) / np.ptp(vertices, axis=0).max()
        self.faces, self.alive = faces.copy(), np.ones(len(faces), bool)
        self.normals = _normals(self.points[faces])
        self.around: list[set[int]] = [set() for _ in vertices]
        for corner, vertex in enumerate(faces.ravel().tolist()):
            self.around[vertex].add(corner // 3)

        # An upright plane through each edge of the boundary holds that in place too.
        rim = np.flatnonzero(Atlas(vertices, faces).across[: faces.size] == RIM)
        starts, ends = faces.ravel()[rim], faces.ravel()[following(rim)]
        walls = _unit(np.cross(self.points[ends] - self.points[starts], self.normals[rim // 3]))
        normals, through = np.vstack([self.normals, walls]), self.points[np.concatenate([faces[:, 0], starts])]
        self.planes = np.column_stack([normals, -(normals * through).sum(axis=1)])
        self.planes_of, self.on_rim = [set(own) for own in self.around], set(starts.tolist()) | set(ends.tolist())
        for plane, edge in enumerate(zip(starts.tolist(), ends.tolist(), strict=True), len(faces)):
            for vertex in edge:
                self.planes_of[vertex].add(plane)

    def close_short_edges(self) -> bool:
        """One round, shortest first, in which a vertex takes part only once. Whether it was worth while."""
        faces = self.faces[self.alive]
        edges = np.stack([faces, np.roll(faces, -1, axis=1)], axis=2)
        lengths = np.linalg.norm(self.points[edges[..., 0]] - self.points[edges[..., 1]], axis=2)
        short = lengths < _NEEDLE * lengths.max(axis=1, keepdims=True)
        touched: set[int] = set()
        for gone, kept in edges[short][np.argsort(lengths[short])].tolist():
            if not touched & {gone, kept} and self._slide(gone, kept):
                touched |= {gone, kept}
        return len(touched) > int(short.sum()) / 20

    def _slide(self, gone: int, kept: int) -> bool:
        """Move one vertex onto another, if the surface keeps its place, its connections and its slopes."""
        planes, step = self.planes[list(self.planes_of[gone])], self.points[kept] - self.points[gone]
        shift = np.abs(planes[:, :3] @ self.points[kept] + planes[:, 3]).max()
        if shift > min(_MOST_SHIFT, _MOST_TILT * np.sqrt(step @ step)):
            return False
        closed = self.around[gone] & self.around[kept]
        stretched = list(self.around[gone] - closed)
        pinches = len(self._near(gone) & self._near(kept)) != len(closed) + 2
        if pinches or not stretched or (gone in self.on_rim and len(closed) > 1):
            return False
        moved = np.where(self.faces[stretched] == gone, kept, self.faces[stretched])
        if (_normals(self.points[moved]) * self.normals[stretched]).sum(axis=1).min() < np.cos(_MOST_TILT):
            return False
        for face in closed:
            self.alive[face] = False
            for vertex in self.faces[face].tolist():
                self.around[vertex].remove(face)
        self.faces[stretched] = moved
        self.around[kept].update(stretched)
        self.planes_of[kept] |= self.planes_of[gone]
        return True

    def _near(self, vertex: int) -> set[int]:
        return set(self.faces[list(self.around[vertex])].ravel().tolist())


def _normals(triangles: Floats) -> Floats:
    return _unit(np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]))


def _unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-300)
