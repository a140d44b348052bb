"""Starts, stops and hard landscapes."""

from itertools import permutations

import numpy as np
import pytest
from helpers import cloud, distances, seeds
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.datasets import make_blobs

import mdscore
from mdscore import ConvergenceWarning, InputError, generalized_mds, metric_mds, nonmetric_mds, procrustes

SHAPES = {
    "C": lambda x, y: (x < 0.25) | (abs(y - 0.5) > 0.25),
    "comb": lambda x, y: (y < 0.25) | (np.floor(7 * x) % 2 == 0),
}


def among_neighbours(shape, n, k):
    """Points that fill a shape, and their table with only each one's k nearest known."""
    points = np.random.default_rng(0).uniform(size=(5 * n, 2))
    points = points[SHAPES[shape](*points.T)][:n]
    table = distances(points)
    near = table <= np.sort(table)[:, [k]]
    return points, np.where(near | near.T, table, np.nan)


@pytest.mark.parametrize(("shape", "n", "k"), [("C", 120, 12), ("C", 600, 10), ("comb", 600, 10)])
def test_distances_to_neighbours_give_the_unfolded_shape(shape, n, k):
    points, table = among_neighbours(shape, n, k)
    assert procrustes(metric_mds(table, progress=False), points, scale=False).disparity < 1e-8


@pytest.mark.parametrize("factor", [1, 1e-3, 1e40])
@pytest.mark.parametrize("method", [metric_mds, nonmetric_mds])
def test_an_exact_start_is_kept(method, factor):
    points, table = among_neighbours("C", 200, 12)
    fit = method(table, init=factor * points + factor)
    assert (fit.n_iter, fit.stopped) == (0, "the fit is exact")
    assert procrustes(fit, points).disparity < 1e-20


@given(
    seeds, st.sampled_from([metric_mds, nonmetric_mds]), st.sampled_from([20, 70]), st.sampled_from([None, "sammon"])
)
def test_a_fit_never_ends_worse_than_its_start(seed, method, n, weights):
    table = distances(cloud(n, 5, seed), "cityblock")
    first = method(table, weights=weights, n_init=1, init="random", rng=seed, tol=1e-10)
    assert method(table, weights=weights, init=7 * first.coordinates, tol=1e-4).stress <= first.stress * (1 + 1e-12)


def test_a_descent_that_cannot_go_downhill_has_not_converged(eurodist):
    class Misleading(mdscore.spaces.Space):
        dimension = 2

        def distances(self, a, b):
            return cdist(a, b)

        def gradients(self, *arguments):
            return tuple(-gradient for gradient in super().gradients(*arguments))

    with pytest.warns(ConvergenceWarning, match="no step downhill.*check its gradients"):
        assert not generalized_mds(eurodist, Misleading(), n_init=1).converged


@pytest.mark.parametrize(("method", "n"), [(nonmetric_mds, 600), (metric_mds, 301), (metric_mds, 700)])
def test_clusters_are_laid_out_as_well_as_by_many_starts(method, n):
    pairs = pdist(make_blobs(n, 20, centers=10, random_state=0)[0])
    fit = method(pairs, progress=False)
    assert fit.stress < 1.005 * method(pairs, n_init=12, tol=1e-5, progress=False).stress
    assert "on a sample" in repr(fit)


@given(seeds)
def test_a_line_is_within_one_per_cent_of_the_best_order_of_the_objects(seed):
    table = distances(cloud(7, 4, seed))
    places = np.array(list(permutations(range(7))))
    # For a given order the best coordinates are known (Defays, 1978), and so is their stress.
    best = (np.sign(places[:, :, None] - places[:, None]) * table).sum(axis=2) / 7
    least = np.sqrt(1 - 14 * np.square(best).sum(axis=1).max() / np.square(table).sum())
    assert metric_mds(table, 1).stress == pytest.approx(least, rel=0.01)


@pytest.mark.parametrize("n", [26, 27, 49, 50, 299, 300, 301, 401])
@pytest.mark.parametrize("method", [metric_mds, nonmetric_mds])
def test_each_side_of_each_size_threshold_with_a_duplicate_and_a_gap(method, n):
    points = cloud(n, 4)[np.argsort(cloud(n, 4)[:, 0])]
    points[-1] = points[3]
    table = distances(points, "cityblock")
    table[0, 1] = table[1, 0] = np.nan
    fit = method(table, progress=False)
    assert fit.converged
    assert fit.history[-1] == pytest.approx(fit.stress)
    assert fit.distances[3, -1] < 1e-9
    assert fit.stress < 1.001 * method(table, init=points[:, :2], progress=False).stress


@pytest.mark.parametrize("n", [30, 250])
def test_ranks_may_be_negative(n):
    table = distances(cloud(n, 3))
    lowered = squareform(squareform(table) - 2.5)
    fit, expected = nonmetric_mds(lowered), nonmetric_mds(table)
    assert procrustes(fit, expected).disparity < 1e-6
    assert fit.pairs()["dissimilarity"].min() == lowered.min()
    assert_allclose(fit.project(lowered[:3]), fit.coordinates[:3])
    with pytest.raises(InputError, match="cannot be negative"):
        metric_mds(fit.dissimilarities)


@pytest.mark.parametrize("radius", [None, 6371])
def test_a_curved_descent_that_has_settled_is_not_called_stuck(eurodist, radius):
    assert generalized_mds(eurodist, mdscore.spaces.Sphere(radius), n_init=1).converged


@pytest.mark.parametrize("weights", [None, "sammon"])
def test_the_stress_of_a_few_pairs(weights):
    table = among_neighbours("C", 200, 12)[1] ** 0.8
    fit = metric_mds(table, weights=weights, n_init=1)
    pairs = fit.pairs()
    squares = np.square(pairs[["residual", "distance"]]).div(pairs["dissimilarity"] if weights else 1, axis=0)
    assert fit.stress == pytest.approx(np.sqrt(squares["residual"].sum() / squares["distance"].sum()))
    assert fit.point_stress[0] == pytest.approx(
        squares["residual"][pairs["first"] == 0].sum() / squares["residual"].sum() / 2
    )


@pytest.mark.parametrize("kind", ["heavy tails", "nearly all duplicates"])
def test_a_few_far_objects_are_not_lost_in_the_sample(kind):
    points = np.random.default_rng(1).standard_cauchy((500, 5))
    if kind == "nearly all duplicates":
        points[:-4] = 0
    pairs = pdist(points)
    assert metric_mds(pairs, progress=False).stress < 1.005 * metric_mds(pairs, n_init=18, progress=False).stress
