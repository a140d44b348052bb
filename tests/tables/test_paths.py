import networkx as nx
import numpy as np
import pandas as pd
import pytest
from helpers import cloud, distances, grid
from scipy.sparse import csr_matrix
from sklearn.manifold import Isomap

from mdscore import Dissimilarities, InputError, datasets

from_graph = Dissimilarities.from_graph


def test_step_across_and_isomap_are_vegans(dune):
    across, near = dune.shortest_paths(cutoff=1).condensed(), dune.shortest_paths(neighbors=3).condensed()
    assert (across.max(), across.sum()) == pytest.approx((1.251880, 123.433952))
    assert (near.max(), near.sum()) == pytest.approx((2.897987, 222.239996))


@pytest.mark.parametrize("neighbors", [5, 60])
def test_neighbours_give_scikit_learns_geodesics(neighbors):
    points = cloud(270)
    found = Dissimilarities(distances(points)).shortest_paths(neighbors)
    np.testing.assert_allclose(found, Isomap(n_neighbors=neighbors).fit(points).dist_matrix_)


def test_tied_neighbours_all_count():
    found = Dissimilarities(distances(grid(5) / 10)).shortest_paths(neighbors=1)
    np.testing.assert_allclose(found, distances(grid(5) / 10, "cityblock"))


@pytest.mark.parametrize("n", [4, 40])
def test_gaps_are_filled_and_zero_is_a_length(n):
    steps = np.arange(n - 1) % 2
    chain = Dissimilarities.from_pairs([(i, i + 1, step) for i, step in enumerate(steps)])
    for filled in (chain.shortest_paths(), chain.shortest_paths(neighbors=3)):
        np.testing.assert_allclose(filled, distances(np.cumsum([0, *steps])[:, None]))


@pytest.mark.parametrize("weight", ["weight", None])
def test_every_form_of_a_graph_gives_the_paths_of_networkx(weight):
    graph = nx.les_miserables_graph()
    expected, frame = nx.floyd_warshall_numpy(graph, weight=weight), nx.to_pandas_adjacency(graph)
    doubled = nx.MultiDiGraph(graph)
    doubled.add_edges_from(graph.edges, weight=99)
    for form in (graph, doubled, frame, frame.iloc[:, ::-1], csr_matrix(np.triu(frame))):
        np.testing.assert_allclose(from_graph(form, weight), expected)
    assert from_graph(graph).labels == from_graph(frame).labels == tuple(graph)


def test_a_graph_with_no_lengths_counts_edges():
    d = from_graph(nx.grid_2d_graph(3, 3))
    np.testing.assert_allclose(d, distances(d.labels, "cityblock"))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: from_graph(nx.Graph(["ab", "bc", "xy"])), "2 separate parts: no path leads from 'x', 'y'"),
        (lambda: from_graph(nx.Graph([("a", "b", {"weight": 2}), ("b", "c")])), "between 'b', 'c' needs a length"),
        (lambda: from_graph(nx.path_graph(3), "km"), "needs a length"),
        (lambda: from_graph([[0, -1], [0, 0]]), "needs a length"),
        (lambda: from_graph(csr_matrix((2, 3))), "is square"),
        (lambda: from_graph(csr_matrix((40_000, 40_000))), "at most 30,000"),
        (lambda: datasets.eurodist().shortest_paths(cutoff=800), "'Athens'.*Raise neighbors or cutoff"),
        (lambda: datasets.eurodist().shortest_paths(0), "neighbors must be"),
        (lambda: datasets.eurodist().subset(["Rome", "Oslo"]), "no entry for 'Oslo'"),
        (lambda: datasets.eurodist().subset(["Rome", "Rome"]), "Duplicate labels"),
        (lambda: datasets.eurodist().subset([True, False]), "each of 21 objects"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_a_subset_goes_by_label_or_by_mask(dune):
    wet = datasets.dune_environment()["Moisture"] == 5
    expected = Dissimilarities.from_features(datasets.dune()[wet], "braycurtis").to_frame()
    for choice in (wet[::-1], wet.to_numpy(), wet.index[wet], wet.index[wet].astype(str), set(wet.index[wet])):
        pd.testing.assert_frame_equal(dune.subset(choice).to_frame(), expected)
    assert dune.shifted(2).subset([3, 1]).shifts == (("plain", 2),)
