import dask.array as da
import numpy as np
import pytest
from helpers import cloud, distances
from numpy.testing import assert_allclose
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist, pdist
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA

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


@pytest.mark.parametrize("held", [10**7, 0])
def test_the_axes_are_those_of_all_the_objects_not_of_the_landmarks(held, monkeypatch):
    monkeypatch.setattr("mdscore._methods._landmarks.classical._MOST_CELLS_HELD", held)
    digits = load_digits().data
    assert procrustes(landmark_mds(digits), PCA(2).fit_transform(digits)).disparity < 1e-4


@pytest.mark.parametrize("seed", range(3))
def test_a_rare_far_group_gets_its_axis_among_many_features(seed):
    rows = np.random.default_rng(seed).normal(size=(6000, 120))
    rows[:, :2] *= [5, 3]
    rows[:6, 77] += 130
    assert procrustes(landmark_mds(rows, rng=seed), PCA(2).fit_transform(rows)).disparity < 0.02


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
    count = 4 if metric == "mahalanobis" else 2  # it spreads the rows equally in all directions
    fit, expected = (landmark_mds(held, count, metric) for held in (da.from_array(rows, (700, 3)), rows))
    assert_allclose(fit.aligned_to(expected).coordinates, expected.coordinates, atol=1e-8)


@pytest.mark.parametrize("kind", ["nominal", "ordinal"])
def test_gower_learns_every_level_of_a_dask_array_and_skips_masked_cells(kind):
    rng = np.random.default_rng(0)
    rows = np.ma.array(np.column_stack([cloud(900, 3), np.sort(rng.choice([1, 2, 5, 30, 31], 900))]))
    rows[::7, 0], rows[::11, 3] = np.ma.masked, np.ma.masked
    rows.data[rows.mask] = 999
    fits = [
        landmark_mds(held, metric="gower", types={3: kind}) for held in (da.from_array(rows, 100), rows.filled(np.nan))
    ]
    assert_allclose(*(fit.coordinates for fit in fits), atol=1e-9)


def test_a_function_is_asked_for_a_number_of_distances_in_proportion_to_n():
    points, sizes = cloud(10_000, 2), []

    def between(some, others):
        sizes.append(len(some) * len(others))
        return cdist(points[some], points[others])

    assert procrustes(landmark_mds(between, n_objects=len(points)), points, scale=False).disparity < 1e-18
    assert sum(sizes) <= 300 * (len(points) + 300) + 250_000  # and the sample of pairs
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
        ({"features": da.ma.masked_equal(da.from_array(with_row(9), 700), 9)}, "row '2222'"),
        ({"features": np.ma.masked_equal(with_row(9), 9)}, "row '2222'"),
        ({"features": lambda a, b: np.ma.masked_equal(gaps(a, b), 899), "n_objects": 900}, "cannot be compared"),
        ({"features": csr_array(with_row(np.inf))}, "row '2222'"),
        ({"features": csr_array(with_row(-1)), "metric": "braycurtis"}, "row '2222'.*0 or more"),
        ({"features": csr_array(with_row(0)), "metric": "braycurtis"}, "empty.*'2222'"),
        ({"features": csr_array((9000, 9000)), "metric": "canberra"}, "keep it sparse with"),
        ({"features": cloud(9), "method": "stress"}, "'nonmetric'"),
        ({"features": gaps, "n_objects": 10**9, "n_landmarks": 30_001}, "at most 30,000 landmarks"),
        ({"features": gaps, "n_objects": 10**9, "n_landmarks": 12_001, "method": "nonmetric"}, "at most 12,000"),
        ({"features": (rows := da.ones((9, 2)))[rows[:, 0] > 0]}, "compute_chunk_sizes"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        landmark_mds(**arguments)


def test_the_progress_bar_counts_objects(capsys):
    landmark_mds(cloud(5000), progress=True)
    assert "/5000" in capsys.readouterr().err


@pytest.mark.parametrize("n_others", [3, 40])
@pytest.mark.parametrize("held", [np.asarray, da.from_array])
def test_a_few_rows_that_differ_are_found_among_copies(n_others, held):
    rows = np.full((200_000, 2), 7.3)
    rows[-n_others:] += np.random.default_rng(0).normal(size=(n_others, 2)) * [3, 1]
    fit = landmark_mds(held(rows), n_landmarks=20)
    assert_allclose(pdist(fit.coordinates[-50:]), pdist(rows[-50:]), atol=1e-6)
    assert fit.stress < 1e-6


def test_rows_that_are_all_copies_are_refused():
    with pytest.raises(ValueError, match="All dissimilarities are zero"):
        landmark_mds(np.full((3000, 2), 7.3))
