"""Straight lines over a mesh, found by unfolding the triangles that a cone of view passes through.

A vertex inside a cone splits it in two. A cone is followed until whatever lies farther on in it can be
reached by way of a vertex at its side, with a detour that is a small share of the way to that vertex.
So a chain of such lines is longer than the shortest path by no more than that share.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from ..._base.arrays import Floats, Indices
from ..._base.parallel import in_turn, spans
from .atlas import RIM, Atlas, Complexes, Spots, following, unit

# The share that a detour may add. Lines from spots also give the slopes of a descent, so they are held closer.
_DETOUR_FROM_VERTICES, _DETOUR_FROM_SPOTS = 0.02, 0.008
_LINES_AT_ONCE, _CONES_AT_ONCE, _CONES_PER_TASK, _MOST_CONES_KEPT = 200_000, 30_000, 3_000_000, 500_000
_VERTICES_AT_ONCE, _PROBES = 1000, 32
_ORDINARY_WALK, _MOST_CELLS_RECORDED = 64, 20_000_000  # a walk across more faces keeps a `_Record`, if there is room
_NARROWEST = 1e-9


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


def vertex_graph(atlas: Atlas, crossings: float) -> csr_array:
    """The length of the straight line from each vertex to each that it sees, given `crossings_per_vertex`."""
    n, corners = int(atlas.starts.max()) + 1, np.argsort(atlas.starts[: 3 * atlas.n_faces], kind="stable")
    firsts = np.searchsorted(atlas.starts[corners], np.arange(n + 1))

    def lines_from(rows: slice) -> csr_array:
        own = corners[firsts[rows.start] : firsts[rows.stop]]
        cones = _facing(atlas, atlas.starts[own] - rows.start, atlas.corners[own], following(own))
        entered = _batched(_spread(atlas, cones, _DETOUR_FROM_VERTICES))
        viewers, seen, vectors = _vertices_seen(atlas, cones, entered)
        return csr_array(
            (np.abs(vectors), (viewers.astype(np.int32), seen.astype(np.int32))), (rows.stop - rows.start, n)
        )

    at_once = min(_VERTICES_AT_ONCE, int(_CONES_PER_TASK / max(crossings, 1)))
    return vstack(list(in_turn(lines_from, spans(n, at_once))), "csr")


def crossings_per_vertex(atlas: Atlas, most: int) -> float:
    """How many faces the cones from a vertex enter, judged by a few. The count stops once it is past `most`."""
    n, crossings = int(atlas.starts.max()) + 1, 0.0
    probes = np.sort(np.random.default_rng(0).choice(n, min(n, _PROBES), replace=False))
    own = np.flatnonzero(np.isin(atlas.starts[: 3 * atlas.n_faces], probes))
    first = _facing(atlas, np.searchsorted(probes, atlas.starts[own]), atlas.corners[own], following(own))
    for cones in _spread(atlas, first, _DETOUR_FROM_VERTICES):
        crossings += len(cones.edges) / len(probes)
        if crossings > most:
            break
    return crossings


class View:
    """What some spots can see. `vertices` holds their lines to vertices, in order of spot."""

    def __init__(self, atlas: Atlas, spots: Spots) -> None:
        each = np.arange(len(spots)).repeat(3)
        centres = atlas.corners.reshape(-1, 3)[spots.faces].mean(axis=1)
        eyes = spots.places + 1e-7 * (centres - spots.places)  # off any corner, to see round it
        self.spots, self._atlas = spots, atlas
        self._first = _facing(atlas, each, eyes[each], 3 * spots.faces[each] + np.arange(len(each)) % 3)
        self._kept: list[_Cones] | None = None

    @cached_property
    def vertices(self) -> Lines:
        return _vertices_seen(self._atlas, self._first, self._entered())

    def lines_to(self, others: Spots) -> Complexes:
        """The shortest line to other i from spot j, or infinity where there is none in view."""
        n, n_faces, lengths = len(others), self._atlas.n_faces, np.full(len(others) * len(self.spots), np.inf)
        in_face = csr_array((np.ones(n, bool), (others.faces, np.arange(n))), (n_faces, n))
        shortest, at_once = lengths.astype(complex), max(1, _LINES_AT_ONCE // np.bincount(others.faces).max())
        all_round = self._first.only(3 * np.arange(len(self.spots)))._replace(widths=np.full(len(self.spots), np.inf))
        for batch in chain([all_round], self._entered()):
            for run in spans(len(batch.edges), at_once):
                which, seen = in_face[batch.edges[run] // 3 % n_faces].nonzero()
                cones, places = batch.only(run.start + which), others.places[seen]
                lines = _in_view(cones, seen, np.where(cones.edges < 3 * n_faces, places, places.conj()))
                cells, found = lines.seen.astype(np.intp) * len(self.spots) + lines.viewers, np.abs(lines.vectors)
                np.minimum.at(lengths, cells, found)
                best = found == lengths[cells]
                shortest[cells[best]] = lines.vectors[best]
        return shortest.reshape(n, len(self.spots))

    def _entered(self) -> Iterator[_Cones]:
        """The cones in every face that they enter. If they are too many to keep, they are followed afresh."""
        if self._kept is not None:
            yield from self._kept
            return
        kept, count = list[_Cones](), 0
        for batch in _batched(_spread(self._atlas, self._first, _DETOUR_FROM_SPOTS)):
            yield batch
            count += len(batch.edges)
            kept = [*kept, batch] if count <= _MOST_CONES_KEPT else []
        self._kept = kept or None


def _batched(steps: Iterable[_Cones]) -> Iterator[_Cones]:
    """Steps joined into batches, since a walk over thin triangles takes very many small ones."""
    waiting, count = [], 0
    for cones in steps:
        waiting.append(cones)
        count += len(cones.edges)
        if count >= _CONES_AT_ONCE:
            yield _joined(waiting)
            waiting, count = [], 0
    if waiting:
        yield _joined(waiting)


def _facing(atlas: Atlas, viewers: Indices, eyes: Complexes, edges: Indices) -> _Cones:
    """The cones in which eyes see whole edges of their own faces."""
    right, left = atlas.corners[edges] - eyes, atlas.corners[following(edges)] - eyes
    to_right, to_left = np.abs(right), np.abs(left)
    widths = np.abs(np.angle(left * right.conj())) * (np.minimum(to_right, to_left) > atlas.round_off)
    unturned, endless = np.ones(len(edges), complex), np.full(len(edges), np.inf)
    return _Cones(viewers, edges, eyes, unit(right), widths, unturned, to_right, to_left, endless)


def _spread(atlas: Atlas, cones: _Cones, detour: float) -> Iterator[_Cones]:
    """The cones as they enter one face after another."""
    record, cones = None, cones.only(np.flatnonzero(cones.widths > _NARROWEST))
    for step in range(atlas.n_faces):  # a shortest path enters no face twice
        if step == _ORDINARY_WALK:
            record = _Record.for_cones(atlas, cones)
        cones = _across(atlas, _unfinished(atlas, cones, detour, record.bounds(cones) if record else np.inf))
        yield cones
        if not len(cones.edges):
            return
        if record:
            record.note(cones)
        cones = _split(atlas, cones)


class _Record(NamedTuple):
    """The shortest line so far from each viewer to each vertex. It stops cones from winding round and round a tube."""

    atlas: Atlas
    lengths: Floats

    @classmethod
    def for_cones(cls, atlas: Atlas, cones: _Cones) -> "_Record | None":
        shape = int(cones.viewers.max(initial=0)) + 1, int(atlas.starts.max()) + 1
        return cls(atlas, np.full(shape, np.inf)) if shape[0] * shape[1] <= _MOST_CELLS_RECORDED else None

    def note(self, cones: _Cones) -> None:
        viewers, seen, vectors = _far_corners_seen(self.atlas, cones)
        self.lengths[viewers, seen] = np.minimum(self.lengths[viewers, seen], np.abs(vectors))

    def bounds(self, cones: _Cones) -> Floats:
        """No point of a cone's edge is farther than this, by way of one end or the other."""
        right, left = (
            self.lengths[cones.viewers, self.atlas.starts[end]] for end in (cones.edges, following(cones.edges))
        )
        length = np.abs(self.atlas.sides[cones.edges])
        return np.minimum(np.minimum(right, left) + length, (right + left + length) / 2) * (1 + 1e-6)


def _unfinished(atlas: Atlas, cones: _Cones, detour: float, bounds: Floats | float) -> _Cones:
    # Going to a point R away by a vertex r away, at an angle α from it, adds about r·(α²/2)·R/(R − r).
    spare = 1 - np.square(cones.widths) / (8 * detour)
    reaches = np.minimum(cones.reaches, np.maximum(cones.to_right, cones.to_left) / np.maximum(spare, 1e-12))
    from_inward = -1j * atlas.directions[cones.edges].conj()
    height = ((cones.eyes - atlas.corners[cones.edges]) * from_inward).real
    # The angle of the cone's right side from square on to the edge. Single precision is much the quicker.
    right = -cones.right_sides * from_inward
    slant = np.arctan2(right.imag, right.real, dtype=np.float32)
    squareness = np.cos(np.maximum(slant, np.minimum(0, slant + cones.widths)), dtype=np.float32) + 1e-6
    going_on = (height <= np.minimum(reaches, bounds) * squareness) & (atlas.across[cones.edges] != RIM)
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
    rights, lefts = np.flatnonzero(angles > _NARROWEST), np.flatnonzero(widths - angles > _NARROWEST)
    parts, right, left = cones.only(np.concatenate([rights, lefts])), slice(len(rights)), slice(len(rights), None)
    parts.edges[right], parts.edges[left] = right_edges[rights], left_edges[lefts]
    parts.widths[right], parts.widths[left] = angles[rights], (widths - angles)[lefts]
    # Where the corner cuts into a cone, it becomes the vertex at that side.
    np.copyto(parts.to_left[right], to_far[rights], where=(angles < widths)[rights])
    np.copyto(parts.to_right[left], to_far[lefts], where=angles[lefts] > 0)
    np.copyto(parts.right_sides[left], unit(far[lefts]), where=angles[lefts] > 0)
    return parts


def _joined(parts: list[_Cones]) -> _Cones:
    return _Cones(*map(np.concatenate, zip(*parts, strict=True)))


def _vertices_seen(atlas: Atlas, first: _Cones, entered: Iterable[_Cones]) -> Lines:
    """The shortest line from each viewer to each vertex in view, in order. A curved surface can offer several."""
    ends = np.concatenate([first.edges, following(first.edges)])
    parts = [Lines(np.tile(first.viewers, 2), atlas.starts[ends], atlas.corners[ends] - np.tile(first.eyes, 2))]
    parts += [_far_corners_seen(atlas, cones) for cones in entered]
    viewers, seen, vectors = map(np.concatenate, zip(*parts, strict=True))
    pairs = viewers * (int(seen.max()) + 1) + seen
    order = np.argsort(pairs)
    firsts, lengths = np.flatnonzero(np.diff(pairs[order], prepend=-1)), np.abs(vectors)[order]
    shortest = np.flatnonzero(
        lengths == np.minimum.reduceat(lengths, firsts).repeat(np.diff(firsts, append=len(order)))
    )
    kept = order[shortest[np.searchsorted(shortest, firsts)]]
    return Lines(viewers[kept], seen[kept], vectors[kept])


def _far_corners_seen(atlas: Atlas, cones: _Cones) -> Lines:
    far = following(following(cones.edges))
    return _in_view(cones, atlas.starts[far], atlas.corners[far])


def _in_view(cones: _Cones, names: Indices, places: Complexes) -> Lines:
    vectors = places - cones.eyes
    angles = np.angle(vectors * cones.right_sides.conj())
    inside = np.flatnonzero(((angles > -1e-9) & (angles < cones.widths + 1e-9)) | np.isinf(cones.widths))
    return Lines(cones.viewers[inside], names[inside], vectors[inside] * cones.turns[inside].conj())
