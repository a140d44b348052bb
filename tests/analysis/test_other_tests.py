"""The figures for the dune meadows are those of vegan 2.6-4."""

import pickle

import numpy as np
import pytest
from helpers import cloud, distances
from scipy import stats
from scipy.spatial.distance import squareform

from mdscore import (
    Dissimilarities,
    InputError,
    anosim,
    classical_mds,
    datasets,
    dispersion_test,
    mantel,
    procrustes_test,
)


def orders(n, count):
    rng = np.random.default_rng(0)
    return [rng.permutation(n) for _ in range(count)]


@pytest.mark.parametrize(
    ("options", "f"), [({}, 1.95064), ({"center": "centroid"}, 3.86870), ({"adjust_bias": True}, 1.56846)]
)
def test_dispersion_is_vegans(dune, sites, options, f):
    result = pickle.loads(pickle.dumps(dispersion_test(dune, sites["Management"][::-1], **options)))
    assert result.statistic == pytest.approx(f, abs=2e-5)
    assert result.spread.to_dict() == pytest.approx(result.distances.groupby(sites["Management"]).mean().to_dict())


@pytest.mark.parametrize(("center", "name"), [("median", "median"), ("centroid", "mean")])
def test_on_a_line_dispersion_is_levenes_test(center, name):
    values, groups = cloud(33, 1).round(), np.arange(33) % 3
    usual = stats.levene(*(values[groups == k, 0] for k in range(3)), center=name)
    assert dispersion_test(distances(values), groups, center).statistic == pytest.approx(usual.statistic, 1e-6)


def test_anosim_and_mantel_are_vegans(dune, sites):
    assert anosim(dune, sites["Management"]).statistic == pytest.approx(0.257871, abs=1e-6)
    soil = Dissimilarities.from_features(sites["A1"][::-1], "cityblock")
    assert mantel(dune, soil).statistic == pytest.approx(0.237862, abs=1e-6)
    assert mantel(dune, soil, "spearman").statistic == pytest.approx(0.197617, abs=1e-6)


@pytest.mark.parametrize(("n", "count"), [(20, 3), (230, 4), (90, 30)])
def test_each_shuffle_of_anosim(n, count):
    table, groups = distances(cloud(n)).round(), np.arange(n) % count
    ranks = stats.rankdata(squareform(table))
    apart = [squareform(groups[order, None] != groups[order]) for order in orders(n, 5)]
    expected = [(ranks[mask].mean() - ranks[~mask].mean()) / (len(ranks) / 2) for mask in apart]
    assert anosim(table, groups, permutations=5).null == pytest.approx(expected)


@pytest.mark.parametrize("n", [12, 900])
def test_each_shuffle_of_mantel(n):
    x, y, z = (distances(cloud(n, seed=seed) + cloud(n, seed=9)) for seed in range(3))
    own, (first, *seconds) = np.arange(n), orders(n, 3)
    grid = [[x[np.ix_(a, a)], y[np.ix_(b, b)], z[np.ix_(b, b)]] for a in (own, first) for b in (own, *seconds)]
    r = np.array([np.corrcoef(list(map(squareform, tables))) for tables in grid[1:]])
    inverse = np.linalg.inv(r)
    partial = -inverse[:, 0, 1] / np.sqrt(inverse[:, 0, 0] * inverse[:, 1, 1])
    assert mantel(x * 1e150, y, permutations=5).null == pytest.approx(r[:, 0, 1])
    assert mantel(x, y, given=z, permutations=5).null == pytest.approx(partial)


def test_mantels_p_varies_as_with_separate_permutations():
    x, y = distances(cloud(15, seed=1)), distances(cloud(15, seed=2))
    p = np.array([mantel(x, y, permutations=100, rng=seed).p for seed in range(300)])
    assert 0.1 < p.mean() < 0.9
    assert p.std() == pytest.approx(np.sqrt(p.mean() * (1 - p.mean()) / 100), rel=0.12)


def test_the_yanomami_villages():
    villages = datasets.yanomami()
    two = villages["genetic"], villages["anthropometric"]
    assert mantel(*two).statistic == pytest.approx(0.299551, abs=1e-6)
    assert mantel(*two, given=villages["geographic"]).statistic == pytest.approx(-0.281141, abs=1e-6)


def test_the_procrustes_test_is_vegans(dune):
    plain = classical_mds(Dissimilarities.from_features(datasets.dune()[::-1], "euclidean"))
    result = procrustes_test(classical_mds(dune), plain)
    assert (result.statistic, result.p) == pytest.approx((0.933700, 0.001), abs=1e-6)


def test_mantel_looks_in_the_direction_asked():
    near = squareform(distances(cloud(15)))
    p = [mantel(near, 99 - near, alternative=side).p for side in ("greater", "two-sided", "less")]
    assert p == [1, 0.001, 0.001]


def test_objects_stay_within_their_strata():
    blocks = np.arange(24) % 4
    result = mantel(distances(blocks[:, None]), distances(cloud(24)), strata=blocks)
    assert result.null == pytest.approx(result.statistic)
    assert result.p == 1


TESTS = {
    "anosim": lambda d, other, **options: anosim(d, np.arange(40) % 2, **options),
    "median": lambda d, other, **options: dispersion_test(d, np.arange(40) % 2, **options),
    "centroid": lambda d, other, **options: dispersion_test(d, np.arange(40) % 2, "centroid", **options),
    "mantel": mantel,
    "procrustes": lambda d, other, **options: procrustes_test(d[3:, :2], other[3:, :3], **options),
    "partial": lambda d, other, **options: mantel(d, other, given=distances(cloud(40)), **options),
}


@pytest.mark.parametrize("test", TESTS.values(), ids=TESTS)
def test_p_is_uniform_under_a_true_null(test):
    rng = np.random.default_rng(0)
    p = [test(*map(distances, rng.normal(size=(2, 40, 4))), permutations=99, rng=rng).p for _ in range(150)]
    assert stats.kstest(p, "uniform").pvalue > 0.01


def test_a_small_group_is_not_taken_for_a_tight_one():
    rng, groups = np.random.default_rng(0), np.repeat([0, 1], [5, 25])
    p = [dispersion_test(distances(rng.normal(size=(30, 40))), groups, permutations=99, rng=rng).p for _ in range(150)]
    assert np.mean(np.less_equal(p, 0.05)) < 0.1


def test_a_wider_group_is_found():
    groups = np.arange(40) % 2
    assert dispersion_test(distances(cloud(40) * (1 + 2 * groups[:, None])), groups).p < 0.01


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: anosim(d, [1, 1, 1, 2, 2, 3]), "groups of one object: '3'"),
        (lambda d: anosim(d, [1, 1, 1, 2, 2, 2], strata=[1, 1, 1, 2, 2, 2]), "within one group"),
        (lambda d: anosim(np.ones(15), [1, 1, 1, 2, 2, 2]), "are equal"),
        (lambda d: dispersion_test(d, [1, 1, 2, 2, 3, 3]), "groups of two"),
        (lambda d: dispersion_test(d, [1, 1, 2, 2, 2, None]), "missing or infinite values for '5'"),
        (lambda d: mantel(d, np.ones(15)), "'other' are equal"),
        (lambda d: mantel(d, np.arange(10)), "is for 5 objects"),
        (lambda d: mantel(d, np.arange(15), given=2 * d), "perfectly correlated"),
        (lambda d: mantel(d, d, strata=range(6)), "alone in its stratum"),
        (lambda d: mantel(d, d, permutations=0), "permutations must be"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call(distances(cloud(6)))
