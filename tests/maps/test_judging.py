import numpy as np
import pytest
from helpers import cloud, distances
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist

import mdscore
from mdscore import classical_mds, datasets, metric_mds, nonmetric_mds


def test_variables_as_in_vegans_envfit(dune):
    sites = datasets.dune_environment().sample(frac=1, random_state=0)
    on_nmds = nonmetric_mds(dune).fit_variables(sites)
    assert on_nmds.loc["A1", "r2"] == pytest.approx(0.365, abs=5e-4)
    assert 0.01 < on_nmds.loc["A1", "p"] < 0.04
    table = classical_mds(dune).fit_variables(sites)
    found = [*table.loc[["A1", "Management"], "r2"], *table.loc["A1", ["MDS1", "MDS2"]].abs()]
    assert_allclose(found, [0.3844895, 0.4481777, 0.9880641, 0.1540433], atol=1e-6)


def test_varimax_as_in_r(dune):
    fit = classical_mds(dune, 3)
    assert_allclose(np.square(fit.rotated().coordinates).sum(axis=0), [1.567641, 0.9831507, 0.6493364], atol=1e-5)
    assert_allclose(fit.rotated(90).coordinates, fit.coordinates[:, [1, 0, 2]] * [-1, 1, 1], atol=1e-12)
    with pytest.raises(ValueError, match="orthogonal"):
        fit.rotated(np.ones((3, 3)))


def test_neighbourhoods_against_sets():
    table = distances(cloud(300, 5))
    fit = classical_mds(table)
    nearest = [np.argsort(each, axis=1)[:, 1:8] for each in (table, fit.distances)]
    assert_allclose(fit.neighborhood_preservation(7), [len(set(a) & set(b)) / 7 for a, b in zip(*nearest, strict=True)])


def test_a_wrong_entry_is_the_worst_pair_and_its_objects_the_worst_points():
    table = distances(cloud(15, 2))
    table[2, 9] = table[9, 2] = table[2, 9] + 8
    fit = metric_mds(table, n_init=1)
    assert fit.pairs().loc[0, ["first", "second"]].tolist() == [2, 9]
    assert set(np.argsort(-fit.point_stress)[:2]) == {2, 9}


def test_stress_by_dimension_finds_the_true_one():
    table = mdscore.stress_by_dimension(distances(cloud(20, 3)), "metric", 4, n_shuffles=2, n_init=2)
    assert (table["stress"] < 1e-4).tolist() == [False, False, True, True]
    assert (table["shuffled_low"] > table["stress"] + 0.05).all()


@pytest.mark.parametrize(("method", "error"), [(classical_mds, 1e-9), (metric_mds, 1e-5), (nonmetric_mds, 0.1)])
@pytest.mark.parametrize("factor", [1, 1e160])
def test_new_points_land_where_they_belong_in_a_moved_map(method, error, factor):
    old, new = np.split(cloud(50, 2), [40])
    fit = method(distances(old) * factor).rotated(40).aligned_to(3 * old + 7, scale=True)
    assert_allclose(fit.project(cdist(new, old) * factor), 3 * new + 7, atol=3 * error)


@pytest.mark.parametrize("correction", ["cailliez", "lingoes"])
def test_projection_applies_the_tables_correction_and_matches_labels(eurodist, correction):
    fit = classical_mds(eurodist.corrected(correction))
    assert_allclose(fit.project(eurodist.to_frame().iloc[:, ::-1]), fit.coordinates, atol=1e-6)


@pytest.mark.parametrize("options", [{}, {"power": 2}, {"transform": "interval"}, {"weights": "sammon"}])
def test_a_fitted_object_is_already_at_its_best_place(eurodist, options):
    fit, rows = metric_mds(eurodist, n_init=1, **options), eurodist.to_frame().replace(0, np.nan)
    assert_allclose(fit.project(rows), fit.coordinates, atol=1e-4 * np.abs(fit.coordinates).max())


def test_bad_projections(dogs):
    with pytest.raises(ValueError, match="row of 6"):
        classical_mds(dogs).project([1, 2, 3])
    with pytest.raises(ValueError, match="'skull length' is missing"):
        classical_mds(dogs).project([np.nan, 1, 1, 1, 1, 1])
    with pytest.raises(ValueError, match="at least 3"):
        metric_mds(dogs, n_init=1).project([1, 2] + 4 * [np.nan])


@pytest.mark.parametrize("method", [classical_mds, metric_mds, nonmetric_mds])
def test_new_points_follow_a_map_into_a_wider_target(method):
    table, target = distances(cloud(60, 4)), cloud(50, 3, seed=1)
    fit = method(table[:50, :50])
    move = mdscore.procrustes(fit, target)
    expected = move.scale * fit.project(table[50:, :50]) @ move.rotation[:2] + move.translation
    assert_allclose(fit.aligned_to(target, scale=True).project(table[50:, :50]), expected, atol=1e-9)
