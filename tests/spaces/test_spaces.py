import numpy as np
import pytest
from helpers import cloud, distances, seeds
from hypothesis import given
from numpy.testing import assert_allclose
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import cdist, squareform

from mdscore import Dissimilarities, MDSWarning, datasets, generalized_mds, metric_mds
from mdscore.spaces import Hyperbolic, Minkowski, Space, Sphere


def in_the_disc(a, b):
    room = np.outer(1 - (a**2).sum(axis=1), 1 - (b**2).sum(axis=1))
    return np.arccosh(1 + 2 * cdist(a, b, "sqeuclidean") / room)


@pytest.mark.parametrize("space", [Sphere(), Hyperbolic(), Minkowski(1), Minkowski(3), Minkowski(np.inf)], ids=repr)
@given(seeds)
def test_gradients_against_central_differences(space, seed):
    rng = np.random.default_rng(seed)
    (a, b), slopes = rng.standard_normal((2, 5, space.dimension)), rng.standard_normal((5, 5))
    exact, numeric = (
        kind.gradients(space, a, b, space.distances(a, b), slopes.copy()) for kind in (type(space), Space)
    )
    assert_allclose(exact, numeric, atol=1e-5)


@pytest.mark.parametrize("missing", [0, 0.3])
def test_the_earth_from_its_distances(missing):
    d = Dissimilarities.from_features(datasets.world_cities(), "great_circle")
    known = np.where(np.random.default_rng(0).uniform(size=len(d.condensed())) < missing, np.nan, d.condensed())
    fit = generalized_mds(known, Sphere())
    assert fit.space.radius == pytest.approx(6371.0088, rel=1e-5)
    units = fit.coordinates / fit.space.radius
    assert_allclose(fit.space.radius * np.arccos(np.clip(units @ units.T, -1, 1)), d.values, atol=0.1)


@pytest.mark.parametrize("factor", [1, 1e-160, 1e160])
def test_a_cap_with_a_given_radius_and_new_points(factor):
    d = Dissimilarities.from_features(datasets.european_cities(), "great_circle", radius=factor).values
    fit = generalized_mds(d[:30, :30], Sphere(factor)).rotated(30)
    assert_allclose(
        fit.project(d[30:, :30]) / factor @ (fit.coordinates / factor).T, np.cos(d[30:, :30] / factor), atol=1e-6
    )


def test_hyperbolic_points_and_their_curvature_are_recovered():
    disc = np.random.default_rng(0).uniform(-0.65, 0.65, (30, 2))
    fit = generalized_mds(2 * in_the_disc(disc, disc), Hyperbolic())
    assert fit.space.curvature == pytest.approx(-0.25, rel=1e-4)
    assert_allclose(in_the_disc(fit.coordinates, fit.coordinates), in_the_disc(disc, disc), atol=1e-3)


def test_large_tables_on_curved_spaces():
    disc = np.random.default_rng(1).uniform(-0.6, 0.6, (400, 2))
    assert generalized_mds(
        in_the_disc(disc, disc), Hyperbolic(), n_init=1, progress=False
    ).space.curvature == pytest.approx(-1, rel=1e-3)
    places = Dissimilarities.from_features(disc * 100, "great_circle", radius=3)
    assert generalized_mds(places, Sphere(), n_init=1, progress=False).space.radius == pytest.approx(3, rel=1e-4)


def test_a_tree_has_under_half_the_stress_of_its_flat_map():
    parents = [np.random.default_rng(child).integers(child) for child in range(1, 40)]
    joined = np.zeros((40, 40))
    joined[np.arange(1, 40), parents] = 1
    tree = shortest_path(joined, directed=False)
    fit = generalized_mds(tree, Hyperbolic())
    d, delta = squareform(tree), squareform(in_the_disc(fit.coordinates, fit.coordinates), checks=False)
    assert fit.stress == pytest.approx(np.sqrt(1 - (d @ delta) ** 2 / (d @ d) / (delta @ delta)), abs=1e-6)
    assert fit.stress < metric_mds(tree).stress / 2


def test_city_blocks_are_recovered_and_never_turned():
    table = distances(cloud(20, 2), "cityblock")
    fit = generalized_mds(table, Minkowski(1))
    assert_allclose(distances(fit.coordinates, "cityblock"), table, atol=1e-4)
    with pytest.raises(ValueError, match="would change its distances"):
        fit.rotated(10)


def test_a_space_of_ones_own(eurodist):
    class Plane(Space):
        dimension = 2

        def distances(self, a, b):
            return cdist(a, b)

    assert generalized_mds(eurodist, Plane(), n_init=2).stress == pytest.approx(0.072161, abs=1e-6)


def test_a_space_in_other_units_warns(dogs):
    with pytest.warns(MDSWarning, match="same units"):
        generalized_mds(dogs, Sphere(radius=1))


def test_bad_spaces(dogs):
    for make, cause in [
        (lambda: Sphere(0), "radius"),
        (lambda: Hyperbolic(1), "negative"),
        (lambda: Minkowski(0.5), "at least 1"),
    ]:
        with pytest.raises(ValueError, match=cause):
            make()
    with pytest.raises(ValueError, match="instance"):
        generalized_mds(dogs, Sphere)
