import dataclasses

import numpy as np
import pandas as pd
import pytest
from helpers import arbitrary_table, circle, cloud, distances, grid, seeds, textbook_gram, textbook_spectrum
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist, squareform

import mdscore
from mdscore import DegenerateWarning, classical_mds

solvers = pytest.mark.parametrize("solver", ["dense", "lanczos", "power"])


@given(seeds, st.integers(4, 30))
def test_double_centring_gives_inner_products(seed, n):
    points = cloud(n, seed=seed)
    points -= points.mean(axis=0)
    assert_allclose(mdscore.double_center(distances(points)), points @ points.T, atol=1e-10)


@given(seeds, st.integers(5, 30))
def test_scaling_is_pca(seed, n):
    points = cloud(n, seed=seed)
    fit = classical_mds(distances(points), 3)
    assert_allclose(fit.eigenvalues, n * np.linalg.eigvalsh(np.cov(points.T, bias=True))[::-1])
    assert_allclose(fit.distances, distances(points), atol=1e-10)
    assert fit.stress < 1e-10
    assert fit.strain < 1e-10


@given(seeds, st.integers(8, 60))
def test_solvers_agree_signs_included(seed, n):
    table = arbitrary_table(n, seed)
    dense = classical_mds(table, 3, "dense")
    assert_allclose(dense.eigenvalues, textbook_spectrum(table)[:3])
    for solver in ("lanczos", "power"):
        assert_allclose(classical_mds(table, 3, solver).coordinates, dense.coordinates, atol=1e-6)


@pytest.mark.parametrize(
    "table", [arbitrary_table(600), distances(cloud(600, 40), "cityblock")], ids=["noise", "decay"]
)
def test_auto_is_exact_on_large_tables_without_a_full_decomposition(table, monkeypatch):
    expected, eigh = classical_mds(table, 4, "dense"), np.linalg.eigh
    sizes = []
    monkeypatch.setattr(np.linalg, "eigh", lambda matrix: sizes.append(len(matrix)) or eigh(matrix))
    monkeypatch.setattr(np.linalg, "eigvalsh", lambda matrix: sizes.append(len(matrix)))
    fit = classical_mds(table, 4)
    assert fit.strain == pytest.approx(expected.strain)
    assert max(sizes, default=0) < 200
    assert_allclose(fit.eigenvalues, expected.eigenvalues, rtol=1e-11)
    assert_allclose(fit.coordinates, expected.coordinates, atol=1e-6)


@solvers
@pytest.mark.parametrize("points", [circle(4), circle(13), circle(400), grid(3), grid(20)], ids=len)
@pytest.mark.parametrize("metric", ["euclidean", "cityblock"])
def test_equal_leading_eigenvalues(solver, points, metric):
    table = distances(points, metric)
    if textbook_spectrum(table)[1] - textbook_spectrum(table)[2] < 1e-9:
        table = distances(points)
    fit = classical_mds(table, 2, solver)
    assert_allclose(fit.eigenvalues, textbook_spectrum(table)[:2])
    assert_allclose(fit.coordinates, classical_mds(table, 2, "dense").coordinates, atol=1e-7)


@solvers
def test_an_eigenspace_cut_in_two_warns_and_still_agrees(solver):
    table = distances(grid(6, 3), "cityblock")
    with pytest.warns(DegenerateWarning, match="arbitrary"):
        fit = classical_mds(table, 2, solver)
    assert_allclose(fit.coordinates, classical_mds(table, 3, "dense").coordinates[:, :2], atol=1e-7)


@solvers
@pytest.mark.parametrize("n", [4, 200])
def test_all_equal_dissimilarities(solver, n):
    with pytest.warns(DegenerateWarning, match="arbitrary"):
        assert_allclose(classical_mds(1 - np.eye(n), 2, solver).eigenvalues, 0.5)


@solvers
@pytest.mark.parametrize("table", [[1, 1, 3], distances(np.arange(200)[:, None] ** 1.5)], ids=["1-1-3", "line"])
def test_surplus_axes_are_zero(solver, table):
    with pytest.warns(DegenerateWarning, match="only 1 positive eigenvalue"):
        fit = classical_mds(table, 2, solver)
    assert fit.coordinates[:, 0].any()
    assert not fit.coordinates[:, 1].any()


@solvers
@pytest.mark.parametrize("factor", [1e-160, 1e-5, 7, 1e160])
def test_linearity(eurodist, solver, factor):
    plain, scaled = classical_mds(eurodist, 3), classical_mds(eurodist.values * factor, 3, solver)
    assert_allclose(scaled.coordinates / factor, plain.coordinates, atol=1e-5)
    assert_allclose(scaled.distances / factor, plain.distances, atol=1e-5)
    for diagnostic in ("stress", "strain", "trace_share", "goodness_of_fit", "point_stress"):
        assert_allclose(getattr(scaled, diagnostic), getattr(plain, diagnostic))
    if factor in (1e-5, 7):
        assert_allclose(scaled.eigenvalues, plain.eigenvalues * factor**2)


@solvers
def test_shuffling_a_symmetric_configuration_changes_nothing(solver):
    frame = pd.DataFrame(distances(circle(12)), index=list("abcdefghijkl"), columns=list("abcdefghijkl"))
    shuffled = classical_mds(frame.sample(frac=1, random_state=1), 2, solver).to_frame()
    assert_allclose(shuffled.sort_index(), classical_mds(frame, 2, solver).coordinates, atol=1e-9)


def test_diagnostics_match_their_definitions(eurodist):
    fit, gram, d = classical_mds(eurodist), textbook_gram(eurodist.values), eurodist.condensed()
    delta = pdist(fit.coordinates)
    misses = (d * (d @ delta) / (d @ d) - delta) ** 2
    assert fit.strain == pytest.approx(
        np.linalg.norm(gram - fit.coordinates @ fit.coordinates.T) / np.linalg.norm(gram)
    )
    assert fit.stress == pytest.approx(np.sqrt(misses.sum() / (delta @ delta)))
    assert_allclose(fit.point_stress, squareform(misses).sum(axis=1) / (2 * misses.sum()))
    assert_allclose(fit.trace_share, classical_mds(eurodist, 5).trace_share[:2])


def test_results_are_immutable(dogs):
    fit = classical_mds(dogs)
    with pytest.raises(dataclasses.FrozenInstanceError):
        fit.coordinates = None
    for array in (
        fit.coordinates,
        fit.eigenvalues,
        fit.spectrum,
        fit.distances,
        fit.point_stress,
        dogs.values,
    ):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1


def test_labels_stay_text_in_html():
    html = mdscore.Dissimilarities([1, 2, 3], ["<img src=x>", "$x^$", "c"])._repr_html_()
    assert "&lt;img src=x&gt;" in html
    assert "$x^$" not in html


def test_a_missing_pair_is_named(eurodist):
    table = eurodist.to_frame()
    table.loc["Paris", "Rome"] = table.loc["Rome", "Paris"] = np.nan
    with pytest.raises(ValueError, match=r"'Paris' to 'Rome' is missing.*metric_mds"):
        classical_mds(table)


@pytest.mark.parametrize("n", [110, 111, 400])
@pytest.mark.parametrize(
    "spreads", [[3, 2, 1], [2, 2, 1], [3, 2, 2], [2, 2, 2], [3, 1e-4, 0], [2, 2 - 1e-6, 1]], ids=str
)
@pytest.mark.parametrize("rest", [0, 0.9])
@pytest.mark.filterwarnings("ignore::mdscore.DegenerateWarning")
def test_one_vector_lanczos_misses_no_copy_of_an_eigenvalue(n, spreads, rest):
    spreads = np.append(spreads, rest * min(spreads) * np.linspace(1, 0.3, 60))
    noise = np.random.default_rng(n).standard_normal((n, len(spreads)))
    table = distances(np.linalg.qr(noise - noise.mean(axis=0)).Q * spreads)
    fit = classical_mds(table)
    assert_allclose(fit.eigenvalues, spreads[:2] ** 2, rtol=1e-6)
    assert_allclose(fit.coordinates, classical_mds(table, solver="dense").coordinates, atol=1e-6)


@given(seeds)
def test_a_tie_across_the_last_axis_is_seen_above_a_slow_spectrum(seed):
    rng = np.random.default_rng(seed)
    spreads, noise = np.sort(rng.uniform(size=80))[::-1], rng.standard_normal((150, 80))
    spreads[2] = spreads[1]
    with pytest.warns(DegenerateWarning, match="Eigenvalues 2 and 3 are equal"):
        classical_mds(distances(np.linalg.qr(noise - noise.mean(axis=0)).Q * spreads))
