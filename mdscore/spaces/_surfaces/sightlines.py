"""Straight lines over a mesh, found by unfolding the triangles that a cone of view passes through.

A vertex inside a cone splits it in two. A cone is followed until whatever lies farther on in it can be
reached by way of a vertex at its side, with a detour that is a small share of the way to that vertex.
So a chain of such lines is longer than the shortest path by no more than that share.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from ..._base.arrays import Floats, Indices
from ..._base.parallel import in_turn, spans
from .atlas import RIM, Atlas, Complexes, Spots, following, unit

# The share that a detour may add. Lines from spots also give the slopes of a descent, so they are held closer.
_DETOUR_FROM_VERTICES, _DETOUR_FROM_SPOTS = 0.02, 0.008
_VERTICES_AT_ONCE, _LINES_AT_ONCE = 2000, 200_000


class Lines(NamedTuple):
    """Lines from viewers to what they see, as vectors in the plane of each viewer's own face."""

    viewers: Indices
    seen: Indices
    vectors: Complexes


class _Cones(NamedTuple):
    """Cones of view, each at an edge of a face and in that face's plane."""

    viewers: Indices
    edges: Indices
    eyes: Complexes
    right_sides: Complexes
    widths: Floats
    turns: Complexes  # from the plane of the viewer's own face
    to_right: Floats  # the distance to the vertex at each side
    to_left: Floats
    reaches: Floats  # how far it must be followed

    def only(self, which: Indices) -> "_Cones":
        return _Cones._make(values[which] for values in self)


def vertex_graph(atlas: Atlas) -> csr_array:
    """The length of the straight line from each vertex to each that it sees."""
    n, corners = int(atlas.starts.max()) + 1, np.argsort(atlas.starts[: 3 * atlas.n_faces], kind="stable")
    firsts = np.searchsorted(atlas.starts[corners], np.arange(n + 1))

    def lines_from(rows: slice) -> csr_array:
        own = corners[firsts[rows.start] : firsts[rows.stop]]
        cones = _facing(atlas, atlas.starts[own] - rows.start, atlas.corners[own], following(own))
        viewers, seen, vectors = _vertices_seen(atlas, cones, _spread(atlas, cones, _DETOUR_FROM_VERTICES))
        return csr_array(
            (np.abs(vectors), (viewers.astype(np.int32), seen.astype(np.int32))), (rows.stop - rows.start, n)
        )

    return vstack(list(in_turn(lines_from, spans(n, _VERTICES_AT_ONCE))), "csr")


class View:
    """What some spots can see. `vertices` holds their lines to vertices, in order of spot."""

    def __init__(self, atlas: Atlas, spots: Spots) -> None:
        each = np.arange(len(spots)).repeat(3)
        centres = atlas.corners.reshape(-1, 3)[spots.faces].mean(axis=1)
        eyes = spots.places + 1e-7 * (centres - spots.places)  # off any corner, to see round it
        cones = _facing(atlas, each, eyes[each], 3 * spots.faces[each] + np.arange(len(each)) % 3)
        entered = _joined(list(_spread(atlas, cones, _DETOUR_FROM_SPOTS)))
        self.vertices = _vertices_seen(atlas, cones, [entered])
        all_round = cones.only(np.arange(0, len(each), 3))._replace(widths=np.full(len(spots), np.inf))
        self.spots, self._cones, self._n_faces = spots, _joined([all_round, entered]), atlas.n_faces

    def lines_to(self, others: Spots) -> Complexes:
        """The shortest line to other i from spot j, or infinity where there is none in view."""
        n, lengths = len(others), np.full(len(others) * len(self.spots), np.inf)
        in_face = csr_array((np.ones(n, bool), (others.faces, np.arange(n))), (self._n_faces, n))
        shortest, faces = lengths.astype(complex), self._cones.edges // 3 % self._n_faces
        for run in spans(len(faces), max(1, _LINES_AT_ONCE // np.bincount(others.faces).max())):
            which, seen = in_face[faces[run]].nonzero()
            cones, places = self._cones.only(run.start + which), others.places[seen]
            lines = _in_view(cones, seen, np.where(cones.edges < 3 * self._n_faces, places, places.conj()))
            cells, found = lines.seen.astype(np.intp) * len(self.spots) + lines.viewers, np.abs(lines.vectors)
            np.minimum.at(lengths, cells, found)
            best = found == lengths[cells]
            shortest[cells[best]] = lines.vectors[best]
        return shortest.reshape(n, len(self.spots))


def _facing(atlas: Atlas, viewers: Indices, eyes: Complexes, edges: Indices) -> _Cones:
    """The cones in which eyes see whole edges of their own faces."""
    right, left = atlas.corners[edges] - eyes, atlas.corners[following(edges)] - eyes
    to_right, to_left = np.abs(right), np.abs(left)
    widths = np.abs(np.angle(left * right.conj())) * (np.minimum(to_right, to_left) > atlas.round_off)
    unturned, endless = np.ones(len(edges), complex), np.full(len(edges), np.inf)
    return _Cones(viewers, edges, eyes, unit(right), widths, unturned, to_right, to_left, endless)


def _spread(atlas: Atlas, cones: _Cones, detour: float) -> Iterator[_Cones]:
    """The cones as they enter one face after another."""
    for _ in range(atlas.n_faces):  # a shortest path enters no face twice
        cones = _across(atlas, _unfinished(atlas, cones, detour))
        yield cones
        if not len(cones.edges):
            return
        cones = _split(atlas, cones)


def _unfinished(atlas: Atlas, cones: _Cones, detour: float) -> _Cones:
    # Going to a point R away by a vertex r away, at an angle α from it, adds about r·(α²/2)·R/(R − r).
    spare = 1 - np.square(cones.widths / 2) / (2 * detour)
    reaches = np.minimum(cones.reaches, np.maximum(cones.to_right, cones.to_left) / np.maximum(spare, 1e-12))
    inward = 1j * atlas.directions[cones.edges]
    height = ((cones.eyes - atlas.corners[cones.edges]) * inward.conj()).real
    slant = np.angle(-cones.right_sides * inward.conj())  # of the cone's right side, from square on to the edge
    in_reach = height <= reaches * np.cos(np.clip(0, slant, slant + cones.widths))
    going_on = in_reach & (cones.widths > 1e-9) & (atlas.across[cones.edges] != RIM)
    return cones._replace(reaches=reaches).only(np.flatnonzero(going_on))


def _across(atlas: Atlas, cones: _Cones) -> _Cones:
    turn = atlas.turns[cones.edges]
    return cones._replace(
        edges=atlas.across[cones.edges],
        eyes=turn * cones.eyes + atlas.shifts[cones.edges],
        right_sides=turn * cones.right_sides,
        turns=turn * cones.turns,
    )


def _split(atlas: Atlas, cones: _Cones) -> _Cones:
    """A face's far corner parts what leaves it by the right-hand edge from what leaves by the left."""
    right_edges = following(cones.edges)
    left_edges = following(right_edges)
    far = atlas.corners[left_edges] - cones.eyes
    to_far, angles = np.abs(far), np.angle(far * cones.right_sides.conj())
    widths = cones.widths * (to_far > atlas.round_off)  # else it would circle the corner that it stands on
    angles = np.where(angles < widths / 2 - np.pi, widths, np.clip(angles, 0, widths))
    right = cones._replace(edges=right_edges, widths=angles, to_left=np.where(angles < widths, to_far, cones.to_left))
    left = cones._replace(
        edges=left_edges,
        widths=widths - angles,
        right_sides=np.where(angles > 0, unit(far), cones.right_sides),
        to_right=np.where(angles > 0, to_far, cones.to_right),
    )
    return _joined([right, left])


def _joined(parts: list[_Cones]) -> _Cones:
    return _Cones(*map(np.concatenate, zip(*parts, strict=True)))


def _vertices_seen(atlas: Atlas, first: _Cones, entered: Iterable[_Cones]) -> Lines:
    """The shortest line from each viewer to each vertex in view, in order. A curved surface can offer several."""
    ends = np.concatenate([first.edges, following(first.edges)])
    parts = [Lines(np.tile(first.viewers, 2), atlas.starts[ends], atlas.corners[ends] - np.tile(first.eyes, 2))]
    for cones in entered:
        far = following(following(cones.edges))
        parts.append(_in_view(cones, atlas.starts[far], atlas.corners[far]))
    viewers, seen, vectors = map(np.concatenate, zip(*parts, strict=True))
    by_length = np.argsort(np.abs(vectors))
    kept = by_length[np.unique((viewers * (int(seen.max()) + 1) + seen)[by_length], return_index=True)[1]]
    return Lines(viewers[kept], seen[kept], vectors[kept])


def _in_view(cones: _Cones, names: Indices, places: Complexes) -> Lines:
    vectors = places - cones.eyes
    angles = np.angle(vectors * cones.right_sides.conj())
    inside = np.flatnonzero(((angles > -1e-9) & (angles < cones.widths + 1e-9)) | np.isinf(cones.widths))
    return Lines(cones.viewers[inside], names[inside], vectors[inside] * cones.turns[inside].conj())
