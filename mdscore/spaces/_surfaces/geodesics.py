"""Shortest paths between any points of a mesh, as chains of straight lines from vertex to vertex."""

from functools import cached_property

import numpy as np
import scipy  # its parts load on first use
from scipy.sparse import csr_array

from ..._base.arrays import Floats, Indices
from ..._base.errors import TooLargeError
from ..._base.parallel import in_turn, spans
from .atlas import Atlas, Complexes, Spots, unit
from .needles import without_needles
from .sampling import spread_out
from .sightlines import View, crossings_per_vertex, vertex_graph

_SITES = 1000
_LANDMARKS = 300
_ENDS_AT_ONCE = 500
# Crossings of faces by the cones of view from one vertex. An even mesh takes about 400.
_WORTH_MERGING, _MANY_CROSSINGS = 1500, 3000
_MOST_CROSSINGS, _MOST_CROSSINGS_IF_THIN = 250_000_000, 30_000_000  # from all the vertices
_CELLS_AT_ONCE, _MOST_CELLS_KEPT = 1_000_000, 25_000_000


class Geodesics(Atlas):
    def __init__(self, vertices: Floats, faces: Indices) -> None:
        super().__init__(vertices, faces)
        self._original: Atlas | None = None  # the mesh as it was given, if its needles have been merged
        crossings = crossings_per_vertex(self, _WORTH_MERGING)
        if crossings > _WORTH_MERGING:
            fewer, merged = without_needles(vertices, faces)
            if len(fewer) < len(vertices):
                self._original, vertices = Atlas(vertices, faces), fewer
                super().__init__(fewer, merged)
            crossings = crossings_per_vertex(self, _most_crossings(len(vertices)))
        if crossings > _most_crossings(len(vertices)):
            raise TooLargeError(
                "The mesh has too many long, thin triangles side by side, and merging them would change its shape. "
                "Export it with less detail, or remesh it with triangles of even shape."
            )
        self.graph = vertex_graph(self, crossings)

    def positions(self, spots: Spots) -> Floats:
        """Points of the mesh as it was given."""
        points = super().positions(spots)
        return self._original.positions(self._original.nearest(points)) if self._original else points

    @cached_property
    def sites(self) -> View:
        """The places that a search tries for an object."""
        return View(self, self.scattered(_SITES))

    @cached_property
    def landmarks(self) -> tuple[Spots, Floats, Complexes]:
        """The fewer places that a coarse search tries, and `among` for them."""
        return self._spread_over(self.sites, _LANDMARKS)

    def farthest_points(self, count: int) -> tuple[Spots, Floats]:
        """Evenly spread spots, and the distances between them."""
        return self._spread_over(View(self, self.scattered(min(8 * count, _SITES + count))), count)[:2]

    def between(self, starts: Spots, ends: Spots) -> Floats:
        """The distances, with a row for each start."""
        beacons = self.beacons(starts, keep=len(ends) > _ENDS_AT_ONCE)
        parts = in_turn(lambda run: beacons.distances(View(self, ends[run])), spans(len(ends), _ENDS_AT_ONCE))
        return np.hstack(list(parts))

    def to_vertices(self, starts: Spots, vertices: Floats) -> Floats:
        """`between`, for ends at all the mesh's vertices. Those in the graph need no view of their own."""
        if self._original:
            return self.between(starts, self.nearest(vertices))
        beacons = self.beacons(starts, keep=False)
        return beacons.to_vertices(slice(0, len(starts)))[:, : beacons.n_vertices]

    def among(self, spots: Spots) -> tuple[Floats, Complexes]:
        """`Beacons.slopes` between the spots themselves."""
        beacons = self.beacons(spots, keep=False)
        distances, headings = beacons.slopes(beacons.view)
        return _symmetric(distances), headings

    def beacons(self, spots: Spots, keep: bool = True) -> "Beacons":
        return Beacons(self.graph, View(self, spots), keep)

    def _spread_over(self, sites: View, count: int) -> tuple[Spots, Floats, Complexes]:
        beacons, rows, headings = Beacons(self.graph, sites, keep=False), {}, {}
        routes = _Routes(beacons, sites, sites.lines_to(sites.spots))

        def from_site(site: int) -> Floats:
            (rows[site],), (headings[site],) = routes.arrivals(slice(site, site + 1))
            return rows[site]

        chosen = spread_out(from_site, int(from_site(0).argmax()), count)
        distances, slopes = (np.array([of[site][chosen] for site in chosen.tolist()]) for of in (rows, headings))
        return sites.spots[chosen], _symmetric(distances), slopes.T


class Beacons:
    """Spots to measure from. With `keep`, their distances to the vertices are found only once, if there is room."""

    def __init__(self, graph: csr_array, view: View, keep: bool) -> None:
        self.view, self.n_vertices, n = view, graph.shape[0], len(view.spots)
        # They join the graph as vertices that paths can only leave.
        stops = graph.nnz + np.searchsorted(view.vertices.viewers, np.arange(n), "right")
        self._graph = csr_array(
            (
                np.concatenate([graph.data, np.abs(view.vertices.vectors)]),
                np.concatenate([graph.indices, view.vertices.seen], dtype=np.int32),
                np.concatenate([graph.indptr, stops], dtype=np.int32),
            ),
            (self.n_vertices + n,) * 2,
        )
        self._kept = self._search(slice(0, n)) if keep and n * self.n_vertices <= _MOST_CELLS_KEPT else None

    def distances(self, ends: View) -> Floats:
        """The distances to other spots, with a row for each beacon."""
        if len(ends.spots) < len(self.view.spots):
            routes = _Routes(self, ends, ends.lines_to(self.view.spots))
        else:  # the fewer do the looking
            routes = _Routes(self, ends, self.view.lines_to(ends.spots).T)
        return np.vstack([routes.lengths(run) for run in routes.runs])

    def slopes(self, ends: View) -> tuple[Floats, Complexes]:
        """The distance from end i to beacon j, and the direction in which moving i adds most to it."""
        routes = _Routes(self, ends, ends.lines_to(self.view.spots))
        lengths, headings = map(np.vstack, zip(*map(routes.arrivals, routes.runs), strict=True))
        return lengths.T, headings.T

    def to_vertices(self, run: slice) -> Floats:
        return self._search(run) if self._kept is None else self._kept[run]

    def _search(self, run: slice) -> Floats:
        return scipy.sparse.csgraph.dijkstra(self._graph, indices=self.n_vertices + np.arange(run.start, run.stop))


class _Routes:
    """The ways from some spots to others: straight, or to a vertex in view, through the graph and off it again."""

    def __init__(self, starts: Beacons, ends: View, straight: Complexes) -> None:
        self._starts, self._last, self._straight = starts, ends.vertices, straight
        self._last_lengths = np.abs(self._last.vectors)
        self._firsts = np.searchsorted(self._last.viewers, np.arange(len(ends.spots)))
        self._counts = np.bincount(self._last.viewers)
        self.runs = spans(len(self._straight), max(1, _CELLS_AT_ONCE // (starts.n_vertices + len(self._last.seen))))

    def lengths(self, run: slice) -> Floats:
        """The distances from a run of the starts to every end."""
        by_vertices = np.minimum.reduceat(self._by_last_line(run), self._firsts, axis=1)
        return np.minimum(by_vertices, np.abs(self._straight[run]))

    def arrivals(self, run: slice) -> tuple[Floats, Complexes]:
        """The distances again, and the direction in which each path arrives."""
        totals = self._by_last_line(run)
        lengths = np.minimum.reduceat(totals, self._firsts, axis=1)
        shortest = totals <= (lengths * (1 + 1e-9)).repeat(self._counts, axis=1)
        starts, lines = np.divmod(np.flatnonzero(shortest & (self._last_lengths > 0)), totals.shape[1])
        backwards = np.zeros(lengths.shape, complex)
        backwards[starts, self._last.viewers[lines]] = self._last.vectors[lines]
        straight = self._straight[run]
        return np.minimum(lengths, np.abs(straight)), -unit(np.where(np.abs(straight) <= lengths, straight, backwards))

    def _by_last_line(self, run: slice) -> Floats:
        totals = self._starts.to_vertices(run).take(self._last.seen, axis=1)
        totals += self._last_lengths
        return totals


def _most_crossings(n_vertices: int) -> int:
    """From one vertex. Long walks count for more, since every spot of a search must make them too."""
    return min(_MOST_CROSSINGS // n_vertices, max(_MANY_CROSSINGS, _MOST_CROSSINGS_IF_THIN // n_vertices))


def _symmetric(distances: Floats) -> Floats:
    distances = np.minimum(distances, distances.T)
    np.fill_diagonal(distances, 0)
    return distances
