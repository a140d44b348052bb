import dask.array as da
import numpy as np
import pytest
from helpers import cloud, distances
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist

from mdscore import DegenerateWarning, Dissimilarities, InputError, classical_mds, datasets, landmark_mds, procrustes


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


@pytest.mark.parametrize("metric", ["euclidean", "braycurtis", "seuclidean", "mahalanobis", "gower", "correlation"])
def test_a_dask_array_gives_the_map_of_the_same_rows_in_memory(metric):
    rows = np.abs(cloud(3000, 4))
    fit = landmark_mds(da.from_array(rows, (700, 3)), metric=metric)
    assert_allclose(fit.coordinates, landmark_mds(rows, metric=metric).coordinates, atol=1e-8)


def test_a_function_is_asked_for_a_number_of_distances_in_proportion_to_n():
    points, sizes = cloud(10_000, 2), []

    def between(some, others):
        sizes.append(len(some) * len(others))
        return cdist(points[some], points[others])

    assert procrustes(landmark_mds(between, n_objects=len(points)), points, scale=False).disparity < 1e-18
    assert sum(sizes) == 300 * (len(points) + 300)
    assert max(sizes) <= 250_000


def test_exact_even_if_only_rare_objects_span_an_axis():
    points = cloud(20_000, 3) * [1, 0, 0]
    points[[11, 12_345], [1, 2]] = 4, 7
    assert_allclose(procrustes(landmark_mds(points, 3), points, scale=False).coordinates, points, atol=1e-7)


def test_an_axis_that_no_object_spans_is_empty():
    with pytest.warns(DegenerateWarning, match="only 1 positive"):
        assert not landmark_mds(cloud(2000, 1) * [1, 2]).coordinates[:, 1].any()


def with_row(value):
    rows = np.abs(cloud(3000, 3))
    rows[2222] = value
    return rows


def gaps(some, others):
    return np.abs(some[:, None] - others).astype(float)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"features": gaps}, "n_objects, which a function needs"),
        ({"features": gaps, "n_objects": 900, "metric": "cosine"}, "takes no metric"),
        ({"features": cloud(9), "n_objects": 9}, "only for a function"),
        ({"features": lambda a, b: a - b, "n_objects": 900}, r"shape \(300, 300\), not \(300,\)"),
        ({"features": lambda a, b: a[:, None] - b, "n_objects": 900}, "cannot be negative"),
        ({"features": lambda a, b: gaps(a, b) * (1 + (a[:, None] > b)), "n_objects": 900}, "not symmetric"),
        ({"features": lambda a, b: np.where(a[:, None] == 500, np.nan, gaps(a, b)), "n_objects": 900}, "'500' cannot"),
        ({"features": da.from_array(with_row(np.nan), 700)}, "row '2222'"),
        ({"features": da.from_array(with_row(0), 700), "metric": "braycurtis"}, "empty.*'2222'"),
        ({"features": with_row(np.nan), "metric": "gower"}, "'2222' cannot be compared"),
        ({"features": (rows := da.ones((9, 2)))[rows[:, 0] > 0]}, "compute_chunk_sizes"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        landmark_mds(**arguments)


def test_the_progress_bar_counts_objects(capsys):
    landmark_mds(cloud(5000), progress=True)
    assert "/5000" in capsys.readouterr().err
