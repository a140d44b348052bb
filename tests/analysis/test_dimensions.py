"""Choosing the number of axes. The batched fits are checked against fits made one at a time."""

import numpy as np
import pytest
from helpers import cloud, distances
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist

import mdscore
from mdscore import Dissimilarities, InputError, cross_validate
from mdscore._analysis.minima import random_descents
from mdscore._analysis.shuffles import shuffled, shuffled_maps

NOISY = pdist(cloud(30, 3)) * np.random.default_rng(0).lognormal(0, 0.05, 435)


def test_cross_validation_finds_the_true_dimension_where_stress_keeps_falling():
    table = cross_validate(NOISY)
    assert table["held_out"].idxmin() == 3
    assert table["stress"].is_monotonic_decreasing
    assert table.loc[3, "stress"] == pytest.approx(mdscore.metric_mds(NOISY, 3).stress, rel=1e-3)
    assert table.loc[3, "stress"] < 0.05 < table.loc[3, "held_out"] < 0.08


def test_cross_validation_ignores_units_and_the_order_of_rows(eurodist):
    order = np.random.default_rng(0).permutation(21)
    moved = 1e100 * eurodist.to_frame().iloc[order, order]
    assert_allclose(cross_validate(moved, 2), cross_validate(eurodist, 2), rtol=1e-4)


def test_a_fold_that_cuts_an_object_off_is_named():
    table = distances(cloud(12))
    table[0, 2:] = table[2:, 0] = np.nan
    with pytest.raises(InputError, match=r"one fold hides.*\['0'\]"):
        cross_validate(table)


@pytest.mark.parametrize(
    ("method", "options"),
    [
        (mdscore.metric_mds, {}),
        (mdscore.metric_mds, {"transform": "interval", "power": 2}),
        (mdscore.metric_mds, {"weights": "sammon"}),
        (mdscore.nonmetric_mds, {}),
        (mdscore.nonmetric_mds, {"ties": "secondary"}),
    ],
)
def test_each_shuffle_of_a_batch_is_at_a_minimum_of_its_own_table(method, options):
    d, rng = Dissimilarities(np.where(np.arange(435) % 40, NOISY.round(1), np.nan)), np.random.default_rng(0)
    tables = [shuffled(d, rng) for _ in range(3)]
    for table, points, stress in zip(tables, *shuffled_maps(method(d, **options), tables), strict=True):
        assert method(table, init=points, **options).history[0] == pytest.approx(stress, rel=1e-3)
        assert method(table, **options).stress == pytest.approx(stress, rel=0.06)


def test_random_descents_end_in_true_minima(dune):
    points, stresses = random_descents(mdscore.nonmetric_mds(dune), 20)
    assert stresses.min() == pytest.approx(0.118319, abs=1e-6)
    assert_allclose([mdscore.nonmetric_mds(dune, init=each).stress for each in points], stresses, atol=1e-4)
    assert len(set(stresses.round(3))) > 1
