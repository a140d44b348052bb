"""Shortest paths between any points of a mesh, as chains of straight lines from vertex to vertex."""

from functools import cached_property

import numpy as np
import scipy  # its parts load on first use
from scipy.sparse import csr_array

from ..._base.arrays import Floats, Indices
from ..._base.parallel import spans
from .atlas import Atlas, Complexes, Spots, unit
from .sampling import spread_out
from .sightlines import View, vertex_graph

_SITES = 1000
_LANDMARKS = 300
_CELLS_AT_ONCE = 2_000_000


class Geodesics(Atlas):
    def __init__(self, vertices: Floats, faces: Indices) -> None:
        super().__init__(vertices, faces)
        self.graph = vertex_graph(self)

    @cached_property
    def sites(self) -> View:
        """The places that a search tries for an object."""
        return View(self, self.scattered(_SITES))

    @cached_property
    def landmarks(self) -> tuple[Spots, Floats]:
        """The fewer places that a coarse search tries, and the distances between them."""
        spots, distances = self._spread_over(self.sites, _LANDMARKS)
        return spots, distances.astype(np.float32)

    def farthest_points(self, count: int) -> tuple[Spots, Floats]:
        """Evenly spread spots, and the distances between them."""
        return self._spread_over(View(self, self.scattered(min(8 * count, _SITES + count))), count)

    def _spread_over(self, sites: View, count: int) -> tuple[Spots, Floats]:
        routes, rows = _Routes(self.graph, sites, sites), {}

        def from_site(site: int) -> Floats:
            rows[site] = routes.lengths(slice(site, site + 1))[0]
            return rows[site]

        chosen = spread_out(from_site, int(from_site(0).argmax()), count)
        return sites.spots[chosen], _symmetric(np.array([rows[site][chosen] for site in chosen.tolist()]))

    def between(self, starts: Spots, ends: Spots | View) -> Floats:
        """The distances, with a row for each start."""
        routes = _Routes(self.graph, View(self, starts), ends if isinstance(ends, View) else View(self, ends))
        return np.vstack([routes.lengths(run) for run in routes.runs])

    def slopes(self, spots: Spots, others: Spots) -> tuple[Floats, Complexes]:
        """The distance from spot i to other j, and the direction in which moving i adds most to it."""
        view = View(self, spots)
        routes = _Routes(self.graph, view if others is spots else View(self, others), view)
        lengths, headings = map(np.vstack, zip(*map(routes.arrivals, routes.runs), strict=True))
        return (_symmetric(lengths) if others is spots else lengths.T), headings.T


class _Routes:
    """The ways from some spots to others: straight, or to a vertex in view, through the graph and off it again."""

    def __init__(self, graph: csr_array, starts: View, ends: View) -> None:
        first, self._last, self._straight = starts.vertices, ends.vertices, ends.lines_to(starts.spots)
        self._last_lengths = np.abs(self._last.vectors)
        self._firsts = np.searchsorted(self._last.viewers, np.arange(len(ends.spots)))

        # The starts join the graph as vertices that paths can only leave.
        self._n_vertices, n_starts = graph.shape[0], len(starts.spots)
        stops = graph.nnz + np.searchsorted(first.viewers, np.arange(n_starts), "right")
        self._graph = csr_array(
            (
                np.concatenate([graph.data, np.abs(first.vectors)]),
                np.concatenate([graph.indices, first.seen], dtype=np.int32),
                np.concatenate([graph.indptr, stops], dtype=np.int32),
            ),
            (self._n_vertices + n_starts,) * 2,
        )
        self.runs = spans(n_starts, max(1, _CELLS_AT_ONCE // (self._n_vertices + len(self._last.seen))))

    def lengths(self, run: slice) -> Floats:
        """The distances from a run of the starts to every end."""
        by_vertices = np.minimum.reduceat(self._by_last_line(run), self._firsts, axis=1)
        return np.minimum(by_vertices, np.abs(self._straight[run]))

    def arrivals(self, run: slice) -> tuple[Floats, Complexes]:
        """The distances again, and the direction in which each path arrives."""
        totals = self._by_last_line(run)
        lengths = np.minimum.reduceat(totals, self._firsts, axis=1)
        starts, lines = np.nonzero((totals <= lengths[:, self._last.viewers] * (1 + 1e-9)) & (self._last_lengths > 0))
        backwards = np.zeros(lengths.shape, complex)
        backwards[starts, self._last.viewers[lines]] = self._last.vectors[lines]
        straight = self._straight[run]
        return np.minimum(lengths, np.abs(straight)), -unit(np.where(np.abs(straight) <= lengths, straight, backwards))

    def _by_last_line(self, run: slice) -> Floats:
        sources = self._n_vertices + np.arange(run.start, run.stop)
        return scipy.sparse.csgraph.dijkstra(self._graph, indices=sources)[:, self._last.seen] + self._last_lengths


def _symmetric(distances: Floats) -> Floats:
    distances = np.minimum(distances, distances.T)
    np.fill_diagonal(distances, 0)
    return distances
