import numpy as np
import pandas as pd
import pytest
from helpers import arbitrary_table, cloud, distances, seeds
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import isotonic_regression, nnls
from scipy.spatial.distance import pdist, squareform

import mdscore
from mdscore import DegenerateWarning, Dissimilarities, datasets, metric_mds, nonmetric_mds, smallest_space_analysis

TABLES = {
    "eurodist": datasets.eurodist(),
    "morse": datasets.morse(),
    "tests": Dissimilarities.from_correlations(datasets.psychological_tests(), "sqrt"),
    "dune": Dissimilarities.from_features(datasets.dune(), "braycurtis"),
}


def fit(d, model, **options):
    if model in ("ratio", "interval"):
        return metric_mds(d, transform=model, **options)
    return nonmetric_mds(d, ties=model, **options)


def stress_1(d, points, model, weights=None):
    """Kruskal's formula, written out from the coordinates."""
    d, delta = squareform(np.asarray(d), checks=False), pdist(points)
    w = np.where(np.isnan(d), 0, 1.0 if weights is None else weights)
    d, delta, w = d[w > 0], delta[w > 0], w[w > 0]
    if model == "primary":
        order = np.lexsort((delta, d))
        delta, w = delta[order], w[order]
        fitted = isotonic_regression(delta, weights=w).x
    elif model == "secondary":
        tie = np.unique(d, return_inverse=True)[1]
        fitted = isotonic_regression(np.bincount(tie, w * delta) / np.bincount(tie, w), weights=np.bincount(tie, w)).x[
            tie
        ]
    else:
        basis = d[:, None] if model == "ratio" else np.column_stack([np.ones(len(d)), d - d.min()])
        fitted = basis @ nnls(basis * np.sqrt(w)[:, None], delta * np.sqrt(w))[0]
    return np.sqrt(w @ (fitted - delta) ** 2 / (w @ delta**2))


@pytest.mark.parametrize(
    ("name", "model", "lowest_known"),  # the best of many starts of R's smacof and vegan
    [
        ("eurodist", "ratio", 0.072161),
        ("eurodist", "interval", 0.071239),
        ("eurodist", "primary", 0.058007),
        ("eurodist", "secondary", 0.059299),
        ("morse", "ratio", 0.283641),
        ("morse", "primary", 0.180026),
        ("morse", "secondary", 0.187196),
        ("tests", "ratio", 0.334365),
        ("tests", "primary", 0.222801),
        ("tests", "secondary", 0.224258),
        ("dune", "primary", 0.118319),
        ("dune", "secondary", 0.120220),
    ],
)
def test_the_default_call_finds_the_lowest_known_stress(name, model, lowest_known):
    result = fit(TABLES[name], model)
    assert result.stress == pytest.approx(stress_1(TABLES[name], result.coordinates, model), abs=1e-9)
    assert result.stress <= lowest_known + 1e-5
    assert result.converged


def test_sammons_criterion(eurodist):
    result, d = metric_mds(eurodist, weights="sammon"), eurodist.condensed()
    raw = ((d - pdist(result.coordinates)) ** 2 / d).sum()
    assert raw / d.sum() == pytest.approx(0.00939816, abs=1e-8)
    assert (result.raw_stress, result.stress**2) == pytest.approx((raw, raw / d.sum()))


@given(seeds, st.sampled_from(["ratio", "interval", "primary", "secondary"]))
def test_weighted_fits_with_gaps_and_ties_are_local_minima_of_the_stated_stress(seed, model):
    rng = np.random.default_rng(seed)
    d, weights = squareform(arbitrary_table(14, seed)).round(), rng.uniform(0.1, 3, 91)
    d[rng.choice(91, 9)] = np.nan
    result = fit(d, model, weights=weights, n_init=1)
    assert result.stress == pytest.approx(stress_1(squareform(d, checks=False), result.coordinates, model, weights))
    assert result.history[-1] == pytest.approx(result.stress)
    nudged = result.coordinates + 1e-3 * rng.standard_normal((14, 2))
    assert stress_1(squareform(d, checks=False), nudged, model, weights) > result.stress - 1e-8


@pytest.mark.parametrize("model", ["ratio", "interval", "primary", "secondary"])
@pytest.mark.parametrize("weights", [None, "sammon"])
def test_majorization_never_goes_uphill(eurodist, model, weights):
    result = fit(
        eurodist, model, weights=weights, init="random", algorithm="majorization", keep_iterates=True, tol=1e-6
    )
    w = weights and 1 / eurodist.condensed()
    assert (np.diff(result.history) <= 1e-12).all()
    assert_allclose(
        result.history[:30], [stress_1(eurodist, points, model, w) for points in result.iterates[:30]], 1e-6
    )
    assert_allclose(result.iterates[-1], result.coordinates, atol=1e-6)


@pytest.mark.parametrize("model", ["ratio", "primary"])
def test_tables_of_several_tiles(model):
    d = distances(cloud(800, 4), "cityblock")
    result = fit(d, model)
    assert result.history[-1] == pytest.approx(stress_1(d, result.coordinates, model))
    assert result.stress < stress_1(d, mdscore.classical_mds(d).coordinates, model)


@pytest.mark.parametrize(("n", "seed"), [(20, 0), (30, 1), (80, 2), (700, 3)])
def test_recovers_a_plane_without_its_longest_distances(n, seed):
    points = np.random.default_rng(seed).uniform(size=(n, 2))
    d = pdist(points)
    d[d > np.quantile(d, 0.7)] = np.nan
    result = metric_mds(d)
    assert_allclose(pdist(result.coordinates), pdist(points), atol=1e-5)


def test_the_power_transform():
    points = cloud(15, 2)
    assert_allclose(metric_mds(pdist(points) ** 2, power=0.5).distances, distances(points), atol=1e-6)


def test_only_the_order_counts(dune):
    assert mdscore.procrustes(nonmetric_mds(dune.values**3), nonmetric_mds(dune.values)).disparity < 1e-8


def test_the_map_is_on_its_principal_axes(eurodist):
    points = nonmetric_mds(eurodist, n_init=1).coordinates
    scatter = points.T @ points
    assert_allclose(points.mean(axis=0), 0, atol=1e-8)
    assert abs(scatter[0, 1]) < 1e-9 * scatter[1, 1] < 1e-9 * scatter[0, 0]


def test_smallest_space_analysis_lowers_alienation():
    def alienation(points):
        delta = pdist(points)
        cosine = delta[np.lexsort((delta, TABLES["tests"].condensed()))] @ np.sort(delta) / (delta @ delta)
        return np.sqrt(1 - cosine**2)

    result = smallest_space_analysis(TABLES["tests"])
    assert result.alienation == pytest.approx(alienation(result.coordinates))
    assert result.stress == pytest.approx(stress_1(TABLES["tests"], result.coordinates, "primary"))
    assert result.alienation < alienation(nonmetric_mds(TABLES["tests"]).coordinates)


@pytest.mark.parametrize("method", [nonmetric_mds, smallest_space_analysis])
def test_collapses_are_named(method):
    clusters = cloud(16, 5) + np.repeat([0, 100], 8)[:, None]
    with pytest.warns(DegenerateWarning, match=r"groups, \['0', '1'.*\['8', '9'.*metric_mds"):
        method(distances(clusters))
    sites = pd.concat([datasets.dune(), pd.DataFrame({"Cactus": [3]}, index=["desert"])]).fillna(0)
    with pytest.warns(DegenerateWarning, match="'desert' lies far"):
        method(Dissimilarities.from_features(sites, "braycurtis"))
    with pytest.warns(DegenerateWarning, match="too few"):
        method([3, 4, 5.5, 4.5, 3.5, 2])


def test_the_summary_and_the_progress_bar(eurodist, capsys):
    text = repr(nonmetric_mds(eurodist, n_init=3))
    assert all(part in text for part in ("primary ties", "0.0580", "converged", "of 3 reached"))
    assert capsys.readouterr().err == ""
    metric_mds(eurodist, n_init=3, progress=True)
    assert "Metric scaling" in capsys.readouterr().err


def test_weights_are_matched_by_label_and_checked(eurodist):
    weights = 1 / eurodist.to_frame().replace(0, np.nan)
    assert metric_mds(eurodist, weights=weights.iloc[::-1], n_init=1).stress ** 2 == pytest.approx(0.00939816)
    for bad, cause in [
        (-weights, "negative"),
        (np.ones(3), "for 3 objects"),
        ("samon", "'sammon'"),
        (0 * weights, "groups"),
    ]:
        with pytest.raises(ValueError, match=cause):
            metric_mds(eurodist, weights=bad)


def test_rank_images_are_the_distances_in_the_order_of_the_table(eurodist):
    fit = smallest_space_analysis(eurodist, n_init=1)
    images, drawn = squareform(fit.rank_images), pdist(fit.coordinates)
    assert_allclose(images[np.lexsort([drawn, eurodist.condensed()])], np.sort(drawn))
