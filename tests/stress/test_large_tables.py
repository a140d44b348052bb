"""Sizes at which the solvers take their shortcuts, against answers that take none."""

import numpy as np
import pytest
from helpers import cloud, distances, grid, textbook_gram
from numpy.testing import assert_allclose
from scipy.optimize import isotonic_regression
from scipy.sparse.linalg import eigsh
from scipy.spatial.distance import pdist, squareform

from mdscore import ConvergenceWarning, DegenerateWarning, classical_mds, metric_mds, nonmetric_mds
from mdscore._stress import rough


def test_eigenvalues_are_exact_on_a_slowly_decaying_spectrum():
    table = distances(np.random.default_rng(0).standard_normal((2600, 100)) * np.arange(1, 101) ** -0.1, "cityblock")
    values, vectors = eigsh(textbook_gram(table), 3, which="LA", v0=np.cos(np.arange(2600)))
    fit = classical_mds(table, 3)
    assert_allclose(fit.eigenvalues, values[::-1], rtol=1e-10)
    assert_allclose(np.abs(fit.coordinates), np.abs(vectors * np.sqrt(values))[:, ::-1], atol=1e-4)


def test_an_axis_that_only_two_objects_span_is_found():
    points = np.pad(cloud(2600, 10), ((0, 0), (0, 1)))
    points[[5, 2000], -1] = 110, -110
    expected = np.linalg.svd(points - points.mean(axis=0), compute_uv=False)[:2] ** 2
    assert_allclose(classical_mds(distances(points)).eigenvalues, expected, rtol=1e-10)


def test_the_thin_axis_within_two_distant_groups_is_exact_too():
    table = distances(cloud(400, 5) + 1e4 * (np.arange(400) % 2)[:, None], "cityblock")
    assert_allclose(classical_mds(table, 3).eigenvalues, np.linalg.eigvalsh(textbook_gram(table))[:-4:-1], rtol=1e-6)


def test_an_eigenvalue_with_more_copies_than_the_block_has_vectors():
    table = distances(grid(2, 9))
    assert_allclose(classical_mds(table, 9, "lanczos").distances, table, atol=1e-8)
    with pytest.warns(DegenerateWarning, match="arbitrary"):
        assert_allclose(
            classical_mds(table, 6).coordinates, classical_mds(table, 9, "dense").coordinates[:, :6], atol=1e-7
        )


def without_shortcuts(monkeypatch):
    monkeypatch.setattr(rough, "_SINGLE_PRECISION_FROM", np.inf)
    monkeypatch.setattr(rough, "_BANDED_FROM", np.inf)


@pytest.mark.parametrize(("factor", "weights"), [(1, None), (1e-25, None), (1e25, "sammon")])
def test_single_precision_ends_where_double_precision_does(monkeypatch, factor, weights):
    points = cloud(1500, 4)
    points[7] = points[1400]
    table = distances(points, "cityblock") * factor
    fit = metric_mds(table, weights=weights, keep_iterates=True)
    assert fit.converged
    assert fit.history[-1] == pytest.approx(fit.stress, rel=1e-10)
    assert len(fit.iterates) == len(fit.history)
    assert_allclose(fit.coordinates[7], fit.coordinates[1400], rtol=1e-9)
    without_shortcuts(monkeypatch)
    assert fit.stress == pytest.approx(metric_mds(table, weights=weights).stress, rel=1e-5)


@pytest.mark.parametrize("method", [metric_mds, nonmetric_mds])
def test_an_exact_large_table_stays_exact(method):
    assert method(distances(cloud(1500, 2))).stress < 1e-7


NOISY = pdist(cloud(450, 4), "cityblock")
GAPS = np.random.default_rng(0).random(len(NOISY)) < 0.2


@pytest.mark.parametrize("ties", ["primary", "secondary"])
@pytest.mark.parametrize(
    "pairs",
    [NOISY, NOISY.round(2), np.ceil(NOISY / 4), np.minimum(NOISY, 12), np.where(GAPS, np.nan, np.ceil(NOISY))],
    ids=["no ties", "small ties", "large ties", "one huge tie", "gaps"],
)
def test_banding_ends_where_sorting_does(monkeypatch, pairs, ties):
    fit = nonmetric_mds(pairs, ties=ties, n_init=1)
    assert fit.converged
    if ties == "primary":
        known = ~np.isnan(pairs)
        drawn = pdist(fit.coordinates)[known]
        drawn = drawn[np.lexsort([drawn, pairs[known]])]
        assert fit.history[-1] == pytest.approx(
            np.linalg.norm(drawn - isotonic_regression(drawn).x) / np.linalg.norm(drawn)
        )
    without_shortcuts(monkeypatch)
    assert fit.stress == pytest.approx(nonmetric_mds(pairs, ties=ties, n_init=1).stress, rel=1e-5)


def test_one_step_on_a_large_table_reports_its_own_stress():
    with pytest.warns(ConvergenceWarning):
        fit = nonmetric_mds(squareform(NOISY), n_init=1, max_iter=1)
    assert fit.n_iter == 1
    assert fit.history[-1] == pytest.approx(fit.stress)
