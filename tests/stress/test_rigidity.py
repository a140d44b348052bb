"""Maps that fit exactly and still mean little."""

import numpy as np
import pytest
from helpers import cloud, distances, seeds
from hypothesis import given
from scipy.spatial.distance import pdist

from mdscore import DegenerateWarning, Dissimilarities, generalized_mds, metric_mds, nonmetric_mds
from mdscore._stress.problem import pose
from mdscore._stress.rigidity import undetermined
from mdscore.spaces import Sphere


def knowing(n, *blocks, pairs=()):
    known = np.eye(n, dtype=bool)
    for block in blocks:
        known[np.ix_(block, block)] = True
    for i, j in pairs:
        known[i, j] = known[j, i] = True
    return known


def is_loose(known, m=2):
    return bool(undetermined(pose(Dissimilarities(np.where(known, distances(cloud(len(known), m)), np.nan))), m))


HALVES = range(15), range(15, 30)
BRIDGES = [(0, 15), (1, 16), (2, 17), (3, 18)]
LOOSE = {
    "one pair": knowing(30, range(29), pairs=[(0, 29)]),
    "two pairs, so a mirror image": knowing(30, range(29), pairs=[(0, 29), (1, 29)]),
    "a hinge": knowing(30, *HALVES, pairs=BRIDGES[:1]),
    "three bridges": knowing(30, *HALVES, pairs=BRIDGES[:3]),
    "two shared objects": knowing(30, range(16), range(14, 30)),
}
FIXED = {
    "three pairs": knowing(30, range(29), pairs=[(0, 29), (1, 29), (2, 29)]),
    "four bridges": knowing(30, *HALVES, pairs=BRIDGES),
    "three shared objects": knowing(30, range(17), range(14, 30)),
    "two sides": ~knowing(30, *HALVES) | np.eye(30, dtype=bool),
    "a wheel": knowing(30, pairs=[(k, j) for k in range(29) for j in ((k + 1) % 29, 29)]),
}


@pytest.mark.parametrize("known", LOOSE.values(), ids=LOOSE)
def test_a_loose_map_warns_and_is_not_called_exact(known):
    table = distances(cloud(30, 2))
    for options in ({"d": np.where(known, table, np.nan)}, {"d": table, "weights": known}):
        with pytest.warns(DegenerateWarning, match="do not fix the map"):
            fit = metric_mds(**options)
        assert "exact" not in repr(fit)
        assert "caution" in repr(fit)


@given(seeds)
def test_the_verdict_does_not_depend_on_the_order_of_the_objects(seed):
    order = np.random.default_rng(seed).permutation(30)
    verdicts = {name: is_loose(known[np.ix_(order, order)]) for name, known in (LOOSE | FIXED).items()}
    assert verdicts == dict.fromkeys(LOOSE, True) | dict.fromkeys(FIXED, False)


def test_more_axes_need_more_pairs_and_large_tables_are_judged_too():
    assert is_loose(FIXED["three pairs"], m=3)
    assert is_loose(knowing(2600, range(1300), range(1300, 2600), pairs=[(0, 2000), (5, 2001)]))


@pytest.mark.filterwarnings("ignore::mdscore.ConvergenceWarning")
@pytest.mark.parametrize("method", [nonmetric_mds, lambda d: generalized_mds(d, Sphere(), n_init=1)])
def test_the_loose_object_is_named_by_every_method(method):
    with pytest.warns(DegenerateWarning, match="fix the map: '29' could"):
        method(np.where(LOOSE["one pair"], distances(cloud(30, 4)), np.nan))


@pytest.mark.parametrize("sizes", [(2, 2), (8, 8), (3, 20), (6, 6, 6)])
@pytest.mark.parametrize("method", [nonmetric_mds, lambda d: metric_mds(d, transform="interval")])
def test_blocks_that_collapse_are_not_called_exact(method, sizes):
    with pytest.warns(DegenerateWarning, match="collapsed"):
        fit = method(1.0 + (pdist(np.repeat(range(len(sizes)), sizes)[:, None]) > 0))
    assert "exact" not in fit.stopped


def test_real_clusters_behind_a_constant_are_no_collapse():
    points = cloud(20, 2) + np.repeat([[0, 0], [30, 0]], 10, axis=0)
    assert metric_mds(pdist(points) + 3, transform="interval").stopped == "the fit is exact"
