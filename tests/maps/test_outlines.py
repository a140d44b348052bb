"""Ellipses, hulls and smooth surfaces. The figures for the dune meadows are vegan 2.6-4's, on their classical map."""

import numpy as np
import pytest
from matplotlib.path import Path
from numpy.testing import assert_allclose

import mdscore
from mdscore._maps.outlines import group_outlines, hull
from mdscore._maps.smoothing import smooth_surface

SITES = mdscore.datasets.dune_environment()


def area(corners):
    x, y = corners.T
    return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2


@pytest.mark.parametrize(
    ("kind", "areas"),
    [("ellipse", [0.150289, 0.330452, 0.629216, 0.240063]), ("hull", [0.013829, 0.063814, 0.129139, 0.052492])],
)
def test_outlines_have_the_areas_of_vegans(dune, kind, areas):
    outlines = group_outlines(mdscore.classical_mds(dune).coordinates, SITES["Management"].cat.codes.to_numpy(), kind)
    assert_allclose([area(corners) for corners in outlines.values()], areas, rtol=1e-3)


@pytest.mark.parametrize(("n", "level"), [(3, 0.95), (5, 0.95), (40, 0.5)])
def test_a_confidence_region_holds_the_true_centroid_as_often_as_it_says(n, level):
    points = np.random.default_rng(n).normal(size=(1500 * n, 2)) @ [[3, 1], [0, 0.5]]
    regions = group_outlines(points, np.arange(len(points)) // n, "confidence", level)
    covered = np.mean([Path(corners).contains_point((0, 0)) for corners in regions.values()])
    assert covered == pytest.approx(level, abs=3 * np.sqrt(level * (1 - level) / 1500))


def test_a_hull_of_too_few_or_collinear_points_is_a_segment():
    assert hull(np.array([[1.0, 2]])).tolist() == [[1, 2], [1, 2]]
    assert hull(np.array([[0.0, 1], [0, 3], [0, 0], [0, 2]])).tolist() == [[0, 0], [0, 3]]


def test_the_surface_is_close_to_that_of_ordisurf(dune):
    points = mdscore.classical_mds(dune).coordinates
    ordisurf = [0.85, 1.17, 2.38, 2.43, 1.24, 1.07, 1.3, 4.65, 3.24, 1.15]
    ordisurf += [1.03, 4.67, 4.67, 4.86, 5, 5, 2.37, 1.46, 4.33, 5.13]
    assert_allclose(smooth_surface(points, SITES["Moisture"].to_numpy(float), "")(points), ordisurf, atol=0.3)


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_the_surface_finds_a_peak_and_not_the_noise(unit):
    rng = np.random.default_rng(0)
    points, noise = rng.uniform(-1, 1, (300, 2)), rng.normal(0, 0.2, 300)
    peak = np.exp(-3 * np.square(points).sum(axis=1))
    surface = smooth_surface(points * unit, np.where(np.arange(300) < 5, np.nan, peak + noise), "")
    assert np.std(surface(points * unit) - peak) < 0.06
    assert surface.covers(np.array([[0, 0], [1.5, 0]]) * unit).tolist() == [True, False]
    assert smooth_surface(points * unit, noise, "").r2 < 0.05
    assert smooth_surface(points * unit, points[:, 0], "").r2 == pytest.approx(1)
