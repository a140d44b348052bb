import numpy as np
import pytest
import scipy.spatial
from helpers import cloud, seeds
from hypothesis import given
from numpy.testing import assert_allclose
from scipy.stats import ortho_group

from mdscore import classical_mds, procrustes


@given(seeds)
def test_recovers_a_known_move(seed):
    source, turn = cloud(10, seed=seed), ortho_group.rvs(3, random_state=seed)
    fit = procrustes(source, 2.5 * source @ turn + [1, 2, 3])
    assert_allclose(fit.rotation, turn, atol=1e-10)
    assert_allclose([fit.scale, *fit.translation], [2.5, 1, 2, 3])
    assert fit.mirrored == (np.linalg.det(turn) < 0)


@given(seeds)
def test_disparity_equals_scipys(seed):
    a, b = np.split(cloud(20, seed=seed), 2)
    assert procrustes(a, b).disparity == pytest.approx(scipy.spatial.procrustes(a, b)[2])


def test_maps_are_matched_by_label_and_keep_their_fit(eurodist):
    fit = classical_mds(eurodist)
    target = (fit.to_frame().iloc[:, ::-1] * 3 + 100).sample(frac=1, random_state=0)
    assert_allclose(fit.aligned_to(target).distances, fit.distances, atol=1e-8)
    resized = fit.aligned_to(target, scale=True)
    assert_allclose(resized.coordinates, target.loc[list(fit.labels)])
    assert (resized.stress, resized.strain) == pytest.approx((fit.stress, fit.strain))


def test_an_absent_label_is_named(eurodist):
    fit = classical_mds(eurodist)
    with pytest.raises(ValueError, match="no entry for 'Rome'"):
        fit.aligned_to(fit.to_frame().drop("Rome"))
