"""Shortest paths: over a graph, or over the pairs of a table that are near enough to trust."""

from collections.abc import Hashable, Iterable
from numbers import Real
from typing import Any

import numpy as np
import scipy  # its parts load on first use
from scipy.sparse import coo_array, csr_array, issparse

from .._base.arrays import Floats, Indices
from .._base.errors import InputError, check_count, quoted
from .._base.labels import Labels, checked_labels
from .._base.limits import DENSE_PATHS, TABLE
from .._base.parallel import spans
from .square import check_enough, square_table

Edges = tuple[Indices, Indices, Floats]  # the two ends of each, and its length

_TIED = 1e-9  # so that a Bray–Curtis of 1 − round-off counts as 1
_DENSE_SHARE = 0.1  # of the cells; from here on, Floyd and Warshall's method beats Dijkstra's


def paths_over_table(values: Floats, labels: Labels, neighbors: int | None, cutoff: float | None) -> Floats:
    if neighbors is not None:
        check_count("neighbors", neighbors, 1, len(values) - 1)
    if cutoff is not None and not (isinstance(cutoff, Real) and cutoff > 0):
        raise InputError(f"cutoff must be a positive number; got {cutoff!r}.")
    kept = ~np.isnan(values) if cutoff is None else values < cutoff * (1 - _TIED)
    for rows in spans(len(values), 256) if neighbors else ():
        # A row's own zero comes first and its gaps last, so this is the farthest neighbour, or a gap.
        reach = np.partition(values[rows], neighbors or 0, axis=1)[:, neighbors, None]
        kept[rows] &= ~(values[rows] > reach * (1 + _TIED))
    _check_work(len(values), int(kept.sum()))
    first, second = np.nonzero(np.triu(kept | kept.T, 1))
    remedy = "Raise neighbors or cutoff" if neighbors or cutoff else "Add a pair that joins them"
    return _paths((first, second, values[first, second]), labels, remedy)


def paths_over_graph(graph: Any, weight: Any, labels: Iterable[Hashable] | None) -> tuple[Floats, Labels]:
    if hasattr(graph, "nodes") and hasattr(graph, "edges"):
        names, edges = checked_labels(graph.nodes if labels is None else labels, len(graph)), _listed(graph, weight)
    else:
        if not issparse(graph):
            graph, labels = square_table(graph, labels)
            graph = np.where(np.isnan(graph), 0.0, graph)
        if graph.ndim != 2 or graph.shape[0] != graph.shape[1]:
            raise InputError(f"An adjacency matrix is square; this has shape {graph.shape}.")
        cells = coo_array(graph, dtype=float, copy=True)
        cells.sum_duplicates()
        cells.eliminate_zeros()
        names = checked_labels(labels, graph.shape[0])
        edges = cells.row, cells.col, np.ones(cells.nnz) if weight is None else cells.data
    check_enough(len(names))
    _check_work(len(names), len(edges[0]))
    return _paths(_shortest_of_each(edges, names), names, "Add an edge that joins them"), names


def _listed(graph: Any, weight: Any) -> Edges:
    """The edges of a networkx graph."""
    place = {node: i for i, node in enumerate(graph.nodes)}
    edges = [(place[a], place[b], data.get(weight)) for a, b, data in graph.edges(data=True)]
    first, second, lengths = np.array(edges, dtype=object).reshape(-1, 3).T
    if weight is None or (weight == "weight" and all(length is None for length in lengths)):
        lengths = np.ones(len(edges))
    lengths = np.array([length if isinstance(length, Real) else np.nan for length in lengths], dtype=float)
    return first.astype(np.intp), second.astype(np.intp), lengths


def _shortest_of_each(edges: Edges, labels: Labels) -> Edges:
    """One edge for each two objects that are joined, in either direction and however many times."""
    first, second, lengths = edges
    if len(wrong := np.flatnonzero(~((lengths >= 0) & (lengths < np.inf)))):
        ends = quoted([labels[first[wrong[0]]], labels[second[wrong[0]]]])
        raise InputError(
            f"The edge between {ends} needs a length of 0 or more. Give every edge one, or count edges: weight=None."
        )
    order = np.argsort(lengths)
    low, high = np.sort([first[order], second[order]], axis=0).astype(np.intp)
    chosen = np.unique(low * len(labels) + high, return_index=True)[1]
    return low[chosen], high[chosen], lengths[order][chosen]


def _check_work(n: int, edge_count: int) -> None:
    (DENSE_PATHS if edge_count > _DENSE_SHARE * n * n else TABLE).check(n)


def _paths(edges: Edges, labels: Labels, remedy: str) -> Floats:
    first, second, lengths = edges
    n = len(labels)
    graph = csr_array((lengths, (first.astype(np.int32), second.astype(np.int32))), (n, n))  # a stored zero is an edge
    count, part_of = scipy.sparse.csgraph.connected_components(graph, directed=False)
    if count > 1:
        apart = np.flatnonzero(part_of != np.bincount(part_of).argmax()).tolist()
        raise InputError(
            f"The objects fall into {count:,} separate parts: no path leads from {quoted(labels[i] for i in apart)} "
            f"to the largest. {remedy}, or take one part at a time."
        )
    method = "FW" if 2 * len(lengths) > _DENSE_SHARE * n * n else "D"
    return scipy.sparse.csgraph.shortest_path(graph, method, directed=False)
