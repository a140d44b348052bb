"""Stress maps from landmarks, and what every landmark map can do."""

import pickle

import dask.array as da
import numpy as np
import pandas as pd
import pytest
from helpers import cloud, distances
from numpy.testing import assert_allclose
from scipy.optimize import isotonic_regression
from scipy.sparse import coo_matrix, csr_array
from scipy.spatial.distance import cdist, pdist
from sklearn.metrics.pairwise import cosine_distances

from mdscore import InputError, datasets, landmark_mds, metric_mds, nonmetric_mds, procrustes
from mdscore._tables.sparse import SPARSE_METRICS, SparseMetric

METHODS = ["classical", "metric", "nonmetric"]
QUICK = {"n_landmarks": 100, "n_init": 2}


def clusters(n):
    """Sorted by cluster, so that the first rows are no fair sample."""
    rng = np.random.default_rng(0)
    return 1.5 * rng.normal(size=(4, 12))[np.sort(rng.integers(4, size=n))] + rng.normal(size=(n, 12))


def counts(n):
    rng = np.random.default_rng(0)
    table = rng.poisson(3 * np.exp(-30 * np.square(rng.random((n, 1, 2)) - rng.random((80, 2))).sum(axis=2)))
    return table[table.any(axis=1)]


def stress_of(points, given, method):
    drawn = pdist(points)
    fitted = given * (given @ drawn) / (given @ given)
    if method == "nonmetric":
        drawn = drawn[np.lexsort([drawn, given])]
        fitted = isotonic_regression(drawn).x
    return np.linalg.norm(fitted - drawn) / np.linalg.norm(drawn)


@pytest.mark.parametrize(("method", "scale"), [("metric", metric_mds), ("nonmetric", nonmetric_mds)])
def test_near_the_stress_of_the_whole_table(method, scale):
    rows = clusters(900)
    fit = landmark_mds(rows, method=method, n_landmarks=300, n_init=2)
    stress = stress_of(fit.coordinates, pdist(rows), method)
    assert stress < 1.02 * scale(pdist(rows), n_init=1).stress
    assert fit.stress == pytest.approx(stress, rel=0.03)


def test_sites_that_share_no_species_are_free_to_lie_at_any_large_distance():
    rows = counts(900)
    given, fit = pdist(rows, "braycurtis"), landmark_mds(rows, 2, "braycurtis", method="nonmetric", n_landmarks=250)
    assert (given == 1).mean() > 0.4
    assert stress_of(fit.coordinates, given, "nonmetric") < 1.03 * nonmetric_mds(given, n_init=1).stress


@pytest.mark.parametrize("size", [1e-160, 1, 1e160])
def test_a_flat_cloud_is_recovered_at_any_size_and_offset(size):
    points = cloud(3000, 2)
    fit = landmark_mds((points + 1e5) * size, method="metric", **QUICK)
    assert_allclose(procrustes(fit.coordinates / size, points, scale=False).coordinates, points, atol=1e-3)


@pytest.mark.parametrize("bend", [lambda d: np.expm1(3 * d) ** 3, lambda d: (d > 0) * (1 + d / 100)])
def test_a_nonmetric_map_undoes_any_rising_function(bend):
    points = np.random.default_rng(0).uniform(size=(2000, 2))
    fit = landmark_mds(lambda a, b: bend(cdist(points[a], points[b])), method="nonmetric", n_objects=2000, **QUICK)
    assert procrustes(fit, points).disparity < 1e-3


@pytest.mark.parametrize(("method", "scale"), [("metric", metric_mds), ("nonmetric", nonmetric_mds)])
def test_with_every_row_a_landmark_it_is_the_full_method(method, scale):
    rows = counts(60)
    fit, full = landmark_mds(rows, 2, "braycurtis", method=method), scale(distances(rows, "braycurtis"))
    assert fit.stress == pytest.approx(full.stress, rel=1e-4)
    pd.testing.assert_frame_equal(fit.pairs().head(), fit.landmark_map.pairs().head())


@pytest.mark.parametrize("metric", SPARSE_METRICS)
def test_sparse_metrics_are_scipys(metric):
    rows = counts(150) * (1 if metric == "braycurtis" else np.random.default_rng(1).choice([-1, 1], (1, 80)))
    rows[::2] *= 1 if metric == "braycurtis" else -1
    measure = SparseMetric(csr_array(rows), metric)
    encoded, dense = measure.encode(coo_matrix(rows)), rows != 0 if metric in ("jaccard", "dice") else rows
    assert_allclose(measure.between(encoded[:40], encoded), cdist(dense[:40], dense, metric), atol=1e-12)


@pytest.mark.parametrize("metric", ["cosine", "braycurtis", "canberra"])
def test_every_holder_of_the_rows_gives_the_same_map(metric):
    rows = counts(700)
    expected = landmark_mds(rows, 2, metric, method="metric", **QUICK)
    for held in (coo_matrix(rows), da.from_array(rows, 250), pd.DataFrame(rows)):
        assert procrustes(landmark_mds(held, 2, metric, method="metric", **QUICK), expected).disparity < 1e-6
        assert_allclose(expected.project(held), expected.coordinates, atol=1e-6)


@pytest.mark.parametrize("method", METHODS)
def test_new_objects_follow_the_map_through_moves_and_pickling(method):
    frame = pd.DataFrame(clusters(400)).add_prefix("x").add_prefix("row", axis=0)
    fit = landmark_mds(frame, method=method, **QUICK)
    moved = pickle.loads(pickle.dumps(fit.rotated(40).aligned_to(3 * cloud(400, 3), scale=True)))
    pd.testing.assert_frame_equal(moved.project(frame.iloc[::9, ::-1]), moved.to_frame()[::9])
    assert_allclose(moved.project(frame.iloc[5]), moved.coordinates[5:6])
    assert moved.stress == pytest.approx(fit.stress)
    assert procrustes(moved.landmark_map.coordinates, moved.coordinates[moved.landmarks]).disparity < 0.3
    with pytest.raises(InputError, match="12 features; got 11"):
        fit.project(frame.to_numpy()[:, 1:])
    with pytest.raises(InputError, match="no entry for 'x0'"):
        fit.project(frame.iloc[:, 1:])


@pytest.mark.parametrize("method", METHODS)
def test_a_map_from_a_function_takes_distances_to_its_landmarks(method):
    rows = clusters(400)
    fit = landmark_mds(lambda a, b: cdist(rows[a], rows[b]), n_objects=400, method=method, **QUICK)
    fit = pickle.loads(pickle.dumps(fit))
    assert_allclose(fit.project(cdist(rows[:9], rows[fit.landmarks])), fit.coordinates[:9], atol=1e-8)


def test_mixed_features_are_projected_by_the_fitted_ranges():
    flowers = datasets.flowers()
    fit = landmark_mds(flowers, metric="gower", method="metric", n_landmarks=10)
    assert_allclose(fit.project(flowers.iloc[:3]), fit.coordinates[:3])


def test_a_rare_far_group_has_landmarks_of_its_own_and_stays_together():
    rows = np.random.default_rng(0).normal(size=(6000, 10))
    rows[:12, 3] += 60
    fit = landmark_mds(rows, method="metric", **QUICK)
    assert (fit.landmarks < 12).sum() >= 4
    assert pdist(fit.coordinates[:12]).max() < 12


def test_an_empty_text_is_as_far_from_the_others_as_in_scikit_learn():
    rows = csr_array([[0, 0, 0], [1, 2, 0], [0, 1, 5], [3, 0, 1]])
    fit = landmark_mds(rows, metric="cosine", method="metric", n_init=1)
    assert_allclose(fit.landmark_map.dissimilarities.values, cosine_distances(rows))
    assert_allclose(fit.project(csr_array((1, 3))), fit.coordinates[:1])
