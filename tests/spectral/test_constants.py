import numpy as np
import pytest
from helpers import arbitrary_table, circle, cloud, distances, seeds, textbook_spectrum
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist

from mdscore import Dissimilarities, additive_constant, classical_mds, regular_simplex

LARGE = {
    "noise": arbitrary_table(200),
    "city block": distances(cloud(200, 8), "cityblock"),
    "rounded": distances(cloud(200, 2)).round(2),
    "single precision": distances(cloud(200, 5)).astype(np.float32).astype(float),
    "squared": distances(cloud(200, 2), "sqeuclidean"),
    "ring": distances(circle(200), "cityblock"),
    "ties": distances(cloud(200, 12) > 0, "hamming"),
}


def lowest_share(table):
    spectrum = textbook_spectrum(table.values)
    return spectrum[-1] / spectrum[0]


@given(seeds, st.integers(3, 80))
def test_triangle_constant_against_all_triples(seed, n):
    d = arbitrary_table(n, seed)
    assert additive_constant(d) == pytest.approx((d[:, None, :] - d[:, :, None] - d[None]).max())


@given(seeds, st.integers(6, 30), st.sampled_from(["cailliez", "lingoes"]))
def test_corrections_make_any_table_euclidean(seed, n, method):
    assert lowest_share(Dissimilarities(arbitrary_table(n, seed)).corrected(method)) > -1e-10


@pytest.mark.parametrize("name", LARGE)
def test_large_tables_get_the_least_constant(name):
    d = Dissimilarities(LARGE[name])
    constant = additive_constant(d, "cailliez")
    assert lowest_share(d.shifted(constant)) > -1e-12
    assert lowest_share(d.shifted(0.99 * constant)) < -1e-13
    assert additive_constant(d, "lingoes") == pytest.approx(-textbook_spectrum(d.values)[-1], rel=1e-5)


@pytest.mark.parametrize("method", ["triangle", "cailliez", "lingoes"])
@pytest.mark.parametrize(("n", "dimensions"), [(2, 1), (9, 1), (9, 20), (200, 3), (200, 300)])
def test_euclidean_tables_need_nothing(method, n, dimensions):
    assert additive_constant(distances(cloud(n, dimensions)), method) == 0


@pytest.mark.parametrize("method", ["triangle", "cailliez", "lingoes"])
@pytest.mark.parametrize("factor", [1e-160, 1e160])
def test_corrections_follow_the_units(dogs, method, factor):
    scaled = Dissimilarities(dogs.values * factor).corrected(method)
    assert_allclose(scaled.values / factor, dogs.corrected(method).values)


def test_bad_shifts_and_methods(dogs):
    with pytest.raises(ValueError, match="smallest dissimilarity, 4, negative"):
        dogs.shifted(-5)
    with pytest.raises(ValueError, match="'triangle', 'cailliez', 'lingoes'"):
        dogs.corrected("caillez")


@given(st.integers(1, 40), st.floats(0.01, 100))
def test_regular_simplex(k, edge):
    vertices = regular_simplex(k, edge)
    assert vertices.shape == (k + 1, k)
    assert_allclose(pdist(vertices), edge)
    assert vertices[1, 0] == pytest.approx(edge * (np.sqrt(k + 1) + k - 1) / (k * np.sqrt(2)))


def test_a_large_constant_flattens_the_spectrum(dogs):
    assert_allclose(classical_mds(dogs.shifted(1e6), 5, "power").trace_share, 0.2, atol=1e-4)
