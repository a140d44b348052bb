"""A mesh's triangles laid flat, each in a complex plane of its own, and straight walks across them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from ..._base.arrays import Floats, Indices
from ..._base.parallel import spans
from .libraries import trimesh

Complexes = NDArray[np.complex128]

RIM = -1  # what lies across an edge that has only one face
_PAIRS_AT_ONCE = 500_000
_MOST_CROSSINGS = 500  # in one walk; a longer one is cut short


@dataclass(frozen=True)
class Spots:
    """Points on a mesh: the face of each, and its place in that face's plane."""

    faces: Indices
    places: Complexes

    def __len__(self) -> int:
        return len(self.faces)

    def __getitem__(self, which: Indices | slice) -> Self:
        return type(self)(self.faces[which], self.places[which])


def unit(vectors: Complexes) -> Complexes:
    return vectors / np.maximum(np.abs(vectors), 1e-300)


def following(edges: Indices) -> Indices:
    """The next edge anticlockwise in the same face."""
    return edges + 1 - 3 * ((edges + 1) // 3 - edges // 3)


class Atlas:
    """Edge 3f + k runs anticlockwise round face f from its corner k.

    Each face is listed again as its mirror image. So there is always a neighbour that turns the same way,
    however the file ordered its corners, and on a Möbius strip too.
    """

    def __init__(self, vertices: Floats, faces: Indices) -> None:
        self.triangles, self.n_faces = vertices[faces], len(faces)
        sides = self.triangles - self.triangles[:, :1]
        self._frames = np.linalg.qr(sides[:, 1:].mT).Q @ [1, 1j]
        flat = np.einsum("fkx,fx->fk", sides, self._frames)
        signed_areas = (flat[:, 1].conj() * flat[:, 2]).imag / 2
        for values in (flat, self._frames):
            values[signed_areas < 0] = values[signed_areas < 0].conj()
        self.areas = np.abs(signed_areas)

        # Where each edge starts, as a vertex and in its face's plane, and which way it points.
        self.starts = np.vstack([faces, faces[:, ::-1]]).ravel()
        self.corners = np.vstack([flat, flat[:, ::-1].conj()]).ravel()
        ends = following(np.arange(len(self.starts)))
        self.sides = self.corners[ends] - self.corners
        self.directions, self.round_off = unit(self.sides), 1e-13 * np.abs(self.sides).max()

        # The same edge in the face across it, and the motion z → turn·z + shift into that face's plane.
        self.across = _edges_across(self.starts, self.starts[ends])
        self.turns = -self.directions[self.across] * self.directions.conj()
        self.shifts = self.corners[self.across] - self.turns * self.corners[ends]

    def positions(self, spots: Spots) -> Floats:
        return self.triangles[spots.faces, 0] + (spots.places[:, None] * self._frames[spots.faces].conj()).real

    def scattered(self, count: int) -> Spots:
        """Spots all over the surface, as dense in large triangles as in small ones, and more along its boundary."""
        faces, _ = _evenly(self.areas, count)
        weights = np.random.default_rng(0).dirichlet([1, 1, 1], count)
        places, rim = (weights * self.corners.reshape(-1, 3)[faces]).sum(axis=1), self.along_rim(count // 6)
        return Spots(np.concatenate([faces, rim.faces]), np.concatenate([places, rim.places]))

    def along_rim(self, count: int) -> Spots:
        """Spots at equal steps along the boundary; none on a closed surface."""
        rim = np.flatnonzero(self.across[: 3 * self.n_faces] == RIM)
        if not len(rim):
            return Spots(rim, self.corners[rim])
        chosen, shares = _evenly(np.abs(self.sides[rim]), count)
        return Spots(rim[chosen] // 3, self.corners[rim[chosen]] + shares * self.sides[rim[chosen]])

    def outward(self, spots: Spots) -> Complexes:
        """The way out of the surface for each spot that stands on its boundary; 0 for the others."""
        edges = 3 * spots.faces[:, None] + np.arange(3)
        on_rim = (self.across[edges] == RIM) & (self._room(spots.places, edges) <= 1e-6 * np.abs(self.sides[edges]))
        return unit(-1j * (on_rim * self.directions[edges]).sum(axis=1))

    def _room(self, places: Complexes, edges: Indices) -> Floats:
        """How far inside each of its row of edges a place lies."""
        return ((places[:, None] - self.corners[edges]) * self.directions[edges].conj()).imag

    def nearest(self, points: Floats) -> Spots:
        """The closest spot to each point in space."""
        centres = self.triangles.mean(axis=1)
        radii = np.linalg.norm(self.triangles - centres[:, None], axis=2).max(axis=1)
        faces, closest = np.empty(len(points), np.intp), points.astype(float)
        for run in spans(len(points), max(1, _PAIRS_AT_ONCE // self.n_faces)):
            gaps = cdist(points[run], centres)
            asked, near = np.nonzero(gaps - radii <= gaps.min(axis=1, keepdims=True))
            with np.errstate(invalid="ignore", divide="ignore"):  # a face with no area may have no closest point
                # In units of each face, since trimesh's tolerances are absolute.
                around = (self.triangles[near] - points[run][asked, None]) / radii[near, None, None]
                offsets = trimesh.triangles.closest_point(around, np.zeros((len(near), 3))) * radii[near, None]
            best = np.lexsort([np.square(offsets).sum(axis=1), asked])[np.searchsorted(asked, range(len(gaps)))]
            faces[run] = near[best]
            closest[run] += offsets[best]
        return Spots(faces, np.einsum("ix,ix->i", closest - self.triangles[faces, 0], self._frames[faces]))

    def moved(self, spots: Spots, steps: Complexes) -> Spots:
        """Walk each spot straight ahead over the surface. One that meets the boundary slides along it."""
        faces, places, steps = spots.faces.copy(), spots.places.copy(), steps.copy()
        walking, least = np.arange(len(spots)), 1e-3 * np.abs(steps)
        for _ in range(_MOST_CROSSINGS):
            walking = walking[np.abs(steps[walking]) > least[walking]]
            if not len(walking):
                break
            # Go as far as the first edge in the way.
            edges, step = 3 * faces[walking, None] + np.arange(3), steps[walking, None]
            room, approach = self._room(places[walking], edges), -(step * self.directions[edges].conj()).imag
            shares = np.divide(room, approach, out=np.ones(room.shape), where=approach > 1e-9 * np.abs(step))
            share, edge = shares.min(axis=1).clip(0, 1), 3 * faces[walking] + shares.argmin(axis=1)
            places[walking] += share * steps[walking]
            steps[walking] *= 1 - share

            stopped = self.across[edge] == RIM
            sliding, along = walking[stopped], self.directions[edge[stopped]]
            steps[sliding] = along * (steps[sliding] * along.conj()).real

            crosses = ~stopped & (share < 1)
            crossing, edge = walking[crosses], edge[crosses]
            faces[crossing] = self.across[edge] // 3
            places[crossing] = self.turns[edge] * places[crossing] + self.shifts[edge]
            steps[crossing] *= self.turns[edge]
        return Spots(faces % self.n_faces, np.where(faces < self.n_faces, places, places.conj()))


def _edges_across(starts: Indices, ends: Indices) -> Indices:
    """For each edge, the one that runs the other way in a neighbouring face."""
    size, half = int(starts.max()) + 1, len(starts) // 6
    keys, wanted = starts * size + ends, ends * size + starts
    order = np.argsort(keys)
    one, other = (order[np.searchsorted(keys[order], wanted, side) - (side == "right")] for side in ("left", "right"))
    is_own_mirror = one // 3 % half == np.arange(len(starts)) // 3 % half
    return np.where(one == other, RIM, np.where(is_own_mirror, other, one))


def _evenly(sizes: Floats, count: int) -> tuple[Indices, Floats]:
    """Equal steps along pieces laid end to end: the piece that each falls in, and how far through it."""
    ends = sizes.cumsum()
    marks = (np.arange(count) + 0.5) * (ends[-1] / count)
    pieces = np.searchsorted(ends, marks)
    return pieces, 1 - (ends[pieces] - marks) / sizes[pieces]
