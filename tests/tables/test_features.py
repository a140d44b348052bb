from functools import partial

import dask.array as da
import numpy as np
import pandas as pd
import pytest
from helpers import cloud
from numpy.testing import assert_allclose
from scipy.sparse import csr_array
from scipy.spatial import distance
from scipy.spatial.distance import pdist

from mdscore import Dissimilarities, MDSWarning, datasets


def pairs(*arguments, **options):
    return Dissimilarities.from_features(*arguments, **options).condensed()


def test_gower_equals_r_daisy_on_every_type_with_gaps_and_weights():
    table = pd.DataFrame(
        {
            "a": [1, 4, np.nan, 2.5, 9],
            "b": ["u", "v", "u", None, "w"],
            "c": pd.Categorical([1, 4, 2, 4, None], categories=range(1, 6), ordered=True),
            "d": [1, 0, 0, 0, 1],
            "e": pd.array([False, True, True, None, False], dtype="boolean"),
        }
    )
    daisy = [0.8529412, 0.6923077, 0.75, 0.4285714, 0.5714286, 0.1071429, 0.8928571, 0.6666667, 1, 0.925]
    for frame in (table, table.convert_dtypes()):
        assert_allclose(pairs(frame, types={"d": "asymmetric"}, weights={"a": 2, "c": 1.5, "d": 3}), daisy, atol=1e-7)


def test_gower_equals_r_daisy_on_the_flowers():
    d = pairs(datasets.flowers())
    assert_allclose([d.sum(), d @ d, *d[:3]], [74.43958, 39.32066, 0.8875409, 0.5272467, 0.3517974], rtol=1e-6)


def test_gower_on_categories_and_on_a_constant_column():
    assert_allclose(pairs(pd.DataFrame([["x", "u"], ["x", "v"], ["y", "v"]])), [0.5, 1, 0.5])
    assert_allclose(pairs([[1, 0], [1, 1], [1, 2]]), [0.25, 0.5, 0.25])
    assert_allclose(pairs(np.array([[-100], [0], [100]], dtype=np.int8)), [0.5, 1, 0.5])
    assert_allclose(pairs(pd.Series(pd.to_datetime(["2020-01-01", "2020-01-02", "2020-01-05"]))), [0.25, 1, 0.75])


def test_a_pair_with_no_column_in_common_is_missing():
    assert np.isnan(pairs([[1, np.nan], [np.nan, 2], [3, 4]])).tolist() == [True, False, False]


def test_gower_notices_stray_text_and_labels_left_in_a_column():
    with pytest.raises(ValueError, match="row '2', column 'height' is 'tall'"):
        pairs(pd.DataFrame({"height": ["1", "2", "tall", "4"]}))
    with pytest.warns(MDSWarning, match="make it the index"):
        pairs(pd.DataFrame({"name": list("abcdefghij"), "height": range(10)}))


@pytest.mark.parametrize("metric", ["euclidean", "cityblock", "braycurtis", "cosine", "seuclidean", "mahalanobis"])
def test_scipys_metrics_across_tiles(metric):
    rows = np.abs(cloud(800, 4))
    assert_allclose(pairs(rows, metric), pdist(rows, metric), atol=1e-12)


def seuclidean(u, v, V):
    """SciPy gives variances to any function of this name."""
    return np.sqrt((np.square(u - v) / V).sum())


@pytest.mark.parametrize(
    "metric",
    ["SEuclidean", "se", "s", "MAHAL", "test_seuclidean", distance.mahalanobis, distance.seuclidean, seuclidean],
)
def test_variances_are_the_whole_tables_however_the_metric_is_given(metric):
    rows = cloud(270, 3)
    rows[:256, 1] *= 5
    assert_allclose(pairs(rows, metric), pdist(rows, "mahalanobis" if "mahal" in str(metric).lower() else "seuclidean"))


def test_every_name_that_scipy_knows_means_the_same_here():
    rows = np.abs(cloud(300, 3)) * np.linspace(1, 9, 300)[:, None] ** [0, 1, 2]
    for name, info in distance._METRIC_ALIAS.items():
        if info.types[0] == "double" and info.canonical_name != "jaccard":
            assert_allclose(pairs(rows, name), pdist(rows, name), atol=1e-9, err_msg=name)


def test_scipys_functions_keep_their_options():
    rows = np.abs(cloud(9, 3))
    assert_allclose(pairs(rows, partial(distance.minkowski, p=1)), pdist(rows, "cityblock"))
    assert_allclose(pairs(rows, distance.jensenshannon, base=2), pdist(rows, "jensenshannon") / np.sqrt(np.log(2)))
    assert_allclose(pairs(rows, "seuclidean", V=None), pdist(rows, "seuclidean"))


@pytest.mark.parametrize("holder", [np.ma.array, list, partial(da.from_array, chunks=2, asarray=False)])
def test_a_masked_cell_is_a_gap(holder):
    rows = np.ma.masked_equal([[0, 0], [1, 999], [2, 4]], 999)
    assert_allclose(pairs(holder(rows)), [0.5, 1, 0.5])
    with pytest.raises(ValueError, match=r"row '1', column '1'.*every value"):
        pairs(holder(rows), "euclidean")


def test_a_sparse_table_is_made_dense_only_if_it_is_small():
    assert_allclose(pairs(csr_array([[0, 3], [4, 0]]), "euclidean"), [5])
    with pytest.raises(ValueError, match="keep it sparse"):
        pairs(csr_array((1000, 10**6)), "chebyshev")


def test_great_circles():
    places = pd.DataFrame({"Longitude": [0, 90, 180, 0], "Latitude": [0, 0, 0, 90]})
    assert_allclose(pairs(places, "great_circle", radius=2 / np.pi), [1, 2, 1, 1, 1, 1])
    with pytest.raises(ValueError, match="latitude, then longitude"):
        pairs(places.to_numpy(), "great_circle")


@pytest.mark.parametrize(
    ("rows", "metric", "cause"),
    [
        ([[1, 2], [0, 0], [3, 1]], "braycurtis", "empty.*'b'"),
        ([[1, 2], [0, 0], [3, 1]], distance.braycurtis, "empty.*'b'"),
        ([[1, 2], [0, 0], [3, 1]], "Cos", "empty.*'b'"),
        ([[1, 2], [-1, 0], [3, 1]], "js", "row 'b'.*-1"),
        ([[1, 2], [-1, 0], [3, 1]], "braycurtis", "row 'b'.*-1"),
        ([[1, 2], [np.nan, 0], [3, 1]], "euclidean", "row 'b'.*gower"),
        ([[1, 2], [1, 0], [3, 1]], "bray", "metric='bray'"),
    ],
)
def test_bad_features(rows, metric, cause):
    with pytest.raises(ValueError, match=cause):
        pairs(pd.DataFrame(rows, index=list("abc")), metric)
