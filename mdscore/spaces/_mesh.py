import os
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import scipy  # its parts load on first use
from scipy.sparse import coo_array

from .._base.arrays import Floats, Indices, frozen
from .._base.blas import one_blas_thread
from .._base.errors import InputError, TooLargeError, check_choice
from .._base.limits import ON_MESH
from .._base.runs import Outcome
from ._space import Placed, Space
from ._task import Task

MOST_VERTICES = 200_000


class Mesh(Space):
    """A surface of triangles, with distances measured over it. Coordinates are 3-D points on it.

    A distance is the length of a real path, within 1 % of the shortest, whatever the triangles' sizes and shapes.
    Where very many thin triangles lie side by side, it is measured on a simpler copy, about 0.01 % of the width away.
    Needs the ``mesh`` extra. Vertices that no face uses are dropped.

    Parameters
    ----------
    vertices
        A row of three coordinates per vertex; at most 200,000.
    faces
        A row of three vertex numbers, counted from 0, per triangle. They must form one manifold piece.
    """

    dimension = 3
    _freedom = 2
    _limit = ON_MESH

    def __init__(self, vertices: Any, faces: Any) -> None:
        vertices, faces = np.array(vertices, dtype=float), np.asarray(faces)
        if not (vertices.size and faces.size):
            raise InputError("The mesh is empty: it needs vertices and at least one triangle.")
        if vertices.shape[1:] != (3,) or not np.isfinite(vertices).all():
            raise InputError(f"vertices needs three finite coordinates in each row; got shape {vertices.shape}.")
        if faces.shape[1:] != (3,) or faces.dtype.kind not in "iu" or faces.min() < 0 or faces.max() >= len(vertices):
            raise InputError(f"faces needs three whole numbers from 0 to {len(vertices) - 1} in each row.")
        if len(vertices) > MOST_VERTICES:
            raise TooLargeError(
                f"A mesh has at most {MOST_VERTICES:,} vertices; this has {len(vertices):,}. Simplify it."
            )
        _check_surface(faces.astype(np.intp))
        used, renumbered = np.unique(faces, return_inverse=True)
        self.vertices: Floats = frozen(vertices[used])
        self.faces: Indices = frozen(renumbered.reshape(-1, 3))
        corners = self.vertices[self.faces] / (np.ptp(self.vertices) or 1)
        if not np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]).any():
            raise InputError("The mesh is empty: none of its triangles has any area.")

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> Self:
        """Read an OBJ, PLY or OFF file. Polygons become triangles, and seams in the texture are closed."""
        from ._surfaces.libraries import trimesh

        kind = Path(path).suffix.lower()
        check_choice("The file's ending", kind, [".obj", ".ply", ".off"])
        with Path(path).open("rb") as file:
            try:
                loaded = trimesh.load_mesh(file, kind[1:], process=False, skip_materials=True)
            except Exception as error:  # each format's parser fails in its own way
                raise InputError(f"{Path(path).name} cannot be read as a mesh: {error}") from error
        loaded.merge_vertices(merge_tex=True, merge_norm=True, digits_vertex=9 - int(np.log10(loaded.scale or 1)))
        return cls(loaded.vertices, loaded.faces)

    def distances(self, a: Floats, b: Floats) -> Floats:
        """The distances over the surface between its points nearest to each row of `a` and of `b`.

        It is quickest with the fewer points in `a`, and much quicker when `b` is the mesh's own `vertices`.
        """
        surface = self._geodesics
        starts = surface.nearest(np.asarray(a, dtype=float))
        if np.array_equal(b, self.vertices):
            return surface.to_vertices(starts, self.vertices)
        return surface.between(starts, surface.nearest(np.asarray(b, dtype=float)))

    @one_blas_thread()
    def _embed(self, task: Task) -> Placed:
        from ._surfaces.solver import embed

        spots, run, stresses = embed(task, self._geodesics)
        return Placed(self, Outcome(run, stresses), run.points, self._geodesics.among(spots)[0])

    def _place(self, anchors: Floats, targets: Floats, weights: Floats, unit: float) -> Floats:
        from ._surfaces.solver import place_on

        return place_on(self._geodesics, anchors, targets * unit, weights)

    @cached_property
    def _geodesics(self) -> Any:
        from ._surfaces.geodesics import Geodesics

        return Geodesics(self.vertices, self.faces)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.vertices, self.faces)  # without the geodesics, which are large and quick to rebuild

    def __repr__(self) -> str:
        return f"Mesh({len(self.vertices):,} vertices, {len(self.faces):,} faces)"


def _check_surface(faces: Indices) -> None:
    starts, ends = faces.ravel(), np.roll(faces, -1, axis=1).ravel()
    if (starts == ends).any():
        raise InputError(
            f"The mesh is non-manifold: face {np.argmax(starts == ends) // 3} repeats a vertex. Remove it."
        )
    keys = np.minimum(starts, ends) * (faces.max() + 1) + np.maximum(starts, ends)
    order = np.argsort(keys, kind="stable")
    shared = keys[order][1:] == keys[order][:-1]
    if (shared[1:] & shared[:-1]).any():
        edge = order[np.argmax(shared[1:] & shared[:-1])]
        raise InputError(f"The mesh is non-manifold: more than two faces meet at the edge {starts[edge]}–{ends[edge]}.")
    # Join the corners that face each other across an edge; each vertex should end up as one fan.
    one, other = order[:-1][shared], order[1:][shared]
    following = np.roll(np.arange(faces.size).reshape(-1, 3), -1, axis=1).ravel()
    alike = starts[one] == starts[other]
    partners = np.concatenate([np.where(alike, other, following[other]), np.where(alike, following[other], other)])
    fan_of = _pieces(np.concatenate([one, following[one]]), partners, faces.size)
    fans = np.bincount(starts[np.unique(fan_of, return_index=True)[1]])
    if fans.max() > 1:
        raise InputError(
            f"The mesh is non-manifold: separate sheets touch at vertex {fans.argmax()}. Part or join them."
        )
    sizes = np.bincount(_pieces(one // 3, other // 3, len(faces)))
    if len(sizes) > 1:
        raise InputError(
            f"The mesh is disconnected: it has {len(sizes)} pieces, the largest with {sizes.max():,} of "
            f"{len(faces):,} faces. Keep one piece, or merge duplicate vertices."
        )


def _pieces(first: Indices, second: Indices, count: int) -> Indices:
    return scipy.sparse.csgraph.connected_components(
        coo_array((np.ones(len(first)), (first, second)), (count, count)), directed=False
    )[1]
