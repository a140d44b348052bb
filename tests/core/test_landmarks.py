import numpy as np
from helpers import cloud, distances
from numpy.testing import assert_allclose

from mdscore import Dissimilarities, classical_mds, datasets, landmark_mds, procrustes


def test_exact_on_euclidean_data_of_full_rank():
    points = cloud(20_000, 3)
    assert_allclose(
        procrustes(landmark_mds(points, 3, n_landmarks=50), points, scale=False).coordinates, points, atol=1e-9
    )


def test_close_to_the_exact_map_otherwise():
    points = cloud(1500, 6) * np.array([3, 2, 1, 1, 1, 1])
    assert (
        procrustes(landmark_mds(points, metric="cityblock"), classical_mds(distances(points, "cityblock"))).disparity
        < 0.01
    )


def test_with_every_row_a_landmark_it_is_classical_scaling():
    flowers = datasets.flowers()
    fit, exact = (
        landmark_mds(flowers, metric="gower").to_frame(),
        classical_mds(Dissimilarities.from_features(flowers)).to_frame(),
    )
    assert list(fit.index) == list(exact.index)
    assert_allclose(fit, exact, atol=1e-10)
