"""Lagutin's dogs and wolves, and R's cmdscale and ape."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import squareform

import mdscore
from mdscore import Dissimilarities, additive_constant, classical_mds, datasets

SOLVERS = ["auto", "dense", "lanczos", "power"]


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize(
    ("a", "spectrum", "two_axes", "negative"),
    [
        (0, [3820.5, 1320.6, 316.5, 12.5, 0, -187.2], 97.3, -3.5),
        (11, [4958.2, 2093.9, 662.7, 189.6, 0, -93.3], 90.3, -1.2),
        (17, [5630.6, 2568.2, 903.5, 335.4, 7.3, 0], 86.8, 0),
    ],
)
def test_dogs_spectrum(dogs, solver, a, spectrum, two_axes, negative):
    fit = classical_mds(dogs.shifted(a), 4, solver)
    assert_allclose(fit.eigenvalues, spectrum[:4], atol=0.05)
    assert_allclose(fit.spectrum, spectrum, atol=0.05)
    assert 100 * fit.trace_share[:2].sum() == pytest.approx(two_axes, abs=0.05)
    assert 100 * fit.spectrum[-1] / fit.spectrum.sum() == pytest.approx(negative, abs=0.05)


def test_dogs_shares_in_the_power_methods_order(dogs):
    gram = mdscore.double_center(dogs)
    shares = 100 * mdscore.power_iteration(gram, 6).eigenvalues / np.trace(gram)
    assert_allclose(shares, [72.3, 25.0, 6.0, -3.5, 0.2, 0], atol=0.05)
    assert_allclose(shares.cumsum(), [72.3, 97.3, 103.3, 99.8, 100, 100], atol=0.05)


def test_dogs_map_distances_and_misses(dogs):
    distances = classical_mds(dogs, 2, "power").distances
    assert_array_equal(squareform(distances).round(), [18, 66, 36, 29, 41, 80, 35, 27, 39, 62, 65, 64, 8, 5, 13])
    misses = np.argwhere(np.triu(np.abs(distances - dogs.values) > 8)) + 1
    assert misses.tolist() == [[1, 2], [4, 6], [5, 6]]


def test_dogs_third_axis_parts_6_from_4_and_5(dogs):
    fit = classical_mds(dogs.shifted(11), 3, "power")
    fourth, fifth, sixth = fit.coordinates[3:, 2]
    assert min(abs(sixth - fourth), abs(sixth - fifth)) > 2 * abs(fourth - fifth)
    misses = np.abs(fit.distances - dogs.shifted(11).values)
    assert np.unravel_index(misses.argmax(), misses.shape) == (3, 4)


def test_dogs_constants_and_the_exact_fit(dogs):
    assert additive_constant(dogs) == 11
    assert additive_constant(dogs, "cailliez") == pytest.approx(16.626, abs=5e-4)
    assert classical_mds(dogs.shifted(16)).spectrum[-1] < 0
    assert_array_equal(classical_mds(dogs.shifted(17), 4, "power").distances.round(), dogs.shifted(17).values)


@pytest.mark.parametrize("solver", SOLVERS)
def test_r_eigenvalues(eurodist, dune, solver):
    for table, expected, digits in [
        (eurodist, [19538377.0895, 11856555.3340, 1528844.4680], 1e-4),
        (datasets.uscities(), [9582144.2992, 1686820.1835, 8157.2984], 1e-4),
        (dune, [1.716266188, 1.022398050, 0.461464091], 1e-9),
    ]:
        assert_allclose(classical_mds(table, 3, solver).eigenvalues, expected, rtol=0, atol=digits)


def test_r_constants(eurodist, dune):
    methods = ["triangle", "cailliez", "lingoes"]
    assert_allclose([additive_constant(eurodist, m) for m in methods], [1037, 2132.678495, 2251844.3317], 1e-9)
    assert_allclose([additive_constant(datasets.uscities(), m) for m in methods], [0, 39.125088, 35478.8852], 2e-8)
    assert_allclose([additive_constant(dune, m) for m in methods[1:]], [0.286337992, 0.096785671], 1e-8)


def test_r_goodness_of_fit(eurodist):
    fit = classical_mds(eurodist)
    assert_allclose(fit.goodness_of_fit, [0.753754, 0.867913], atol=1e-6)
    assert -fit.spectrum[-1] > fit.spectrum[2]


def test_great_circles_in_europe_are_nearly_flat_and_roads_less_so(eurodist):
    flights = classical_mds(Dissimilarities.from_features(datasets.european_cities(), "great_circle"))
    assert flights.trace_share.sum() == pytest.approx(1, abs=0.01)
    assert flights.goodness_of_fit[0] > 0.98 > classical_mds(eurodist).goodness_of_fit[1]


def test_industries_are_a_near_simplex():
    shares = (datasets.industry_purchases() / datasets.industry_output()).T
    d = Dissimilarities.from_similarities(shares + shares.T, "range")
    assert np.median(d.condensed()) == pytest.approx(0.996, abs=5e-4)
    assert classical_mds(d, solver="power").trace_share.sum() == pytest.approx(0.07, abs=5e-3)
