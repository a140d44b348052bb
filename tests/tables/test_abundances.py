"""The distances between the first two dune meadows are those of vegan 2.6-4."""

import dask.array
import numpy as np
import pandas as pd
import pytest
from scipy.sparse import coo_matrix

from mdscore import Dissimilarities, InputError, MDSWarning, datasets, landmark_mds, procrustes

COUNTS = datasets.dune()
from_features = Dissimilarities.from_features


@pytest.mark.parametrize(
    ("metric", "options", "expected"),
    [
        ("braycurtis", {"transform": ["sqrt", "wisconsin"]}, 0.501259),
        ("euclidean", {"transform": "hellinger"}, 0.767854),
        ("euclidean", {"transform": ("proportions", "sqrt")}, 0.767854),
        ("euclidean", {"transform": "proportions"}, 0.391391),
        ("euclidean", {"transform": "presence"}, 2.236068),
        ("euclidean", {"transform": "clr", "pseudocount": 1}, 3.305520),
        ("ruzicka", {}, 0.636364),
        ("kulczynski", {}, 0.365079),
        ("horn", {}, 0.408054),
        ("chord", {}, 0.836274),
        ("hellinger", {}, 0.767854),
        ("chi-square", {}, 1.634559),
        ("aitchison", {"pseudocount": 1}, 3.305520),
        ("chebyshev", {"transform": "log"}, np.log(6)),
    ],
)
def test_dense_and_sparse_counts_give_vegans_distance(metric, options, expected):
    d = from_features(COUNTS, metric, **options)
    assert (d.labels[:2], d.values[0, 1]) == ((1, 2), pytest.approx(expected, abs=1e-6))
    np.testing.assert_allclose(from_features(coo_matrix(COUNTS), metric, **options), d, atol=1e-12)
    as_biom_gives_it = from_features(COUNTS.astype(pd.SparseDtype(float, 0)), metric, **options)
    pd.testing.assert_frame_equal(as_biom_gives_it.to_frame(), d.to_frame())


def test_an_absent_species_changes_nothing():
    plain, padded = (from_features(t, "braycurtis", transform="wisconsin") for t in (COUNTS, COUNTS.assign(absent=0)))
    np.testing.assert_allclose(padded, plain)


@pytest.mark.parametrize(
    ("counts", "options", "message"),
    [
        (COUNTS, {"transform": "root"}, "transform must be one of"),
        (COUNTS, {"transform": "clr"}, "pseudocount=1"),
        (COUNTS - 1, {"transform": "sqrt"}, "row '1', column 'Agrostol' is -1"),
        (coo_matrix([[1, 0], [0, np.nan]]), {"transform": "log"}, "row '1', column '1' is nan"),
        (COUNTS, {"transform": ["clr", "sqrt"], "pseudocount": 1}, "'sqrt' needs counts"),
    ],
)
def test_bad_counts_are_named(counts, options, message):
    with pytest.raises(InputError, match=message):
        from_features(counts, "euclidean", **options)


def test_a_table_too_wide_to_be_dense_stays_sparse():
    cells = coo_matrix(COUNTS)
    wide = coo_matrix((cells.data, (cells.row, cells.col * 100_000)), (20, 3_000_000))
    for metric in ("braycurtis", "horn"):
        found, expected = (from_features(table, metric, transform="wisconsin") for table in (wide, COUNTS))
        np.testing.assert_allclose(found, expected, atol=1e-12)


def test_landmarks_weigh_chi_square_by_the_whole_table():
    counts = np.random.default_rng(0).poisson([3, 10, 40], (80, 3))
    exact = counts / counts.sum(axis=1, keepdims=True) / np.sqrt(counts.sum(axis=0))
    for features in (counts, dask.array.from_array(counts, 25)):
        assert procrustes(landmark_mds(features, metric="chisquare"), exact).disparity < 1e-10


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("bray", "braycurtis"), ("Bray-Curtis", "braycurtis"), ("euclidian", "euclidean"), ("manhatan", "cityblock")],
)
def test_a_misspelt_metric_gets_a_suggestion(typed, meant):
    with pytest.raises(InputError, match=f"Did you mean '{meant}'"):
        from_features(COUNTS, typed)


@pytest.mark.parametrize("form", [pd.DataFrame, coo_matrix])
def test_empty_samples_get_a_word(form):
    counts = form([[0, 0], [1, 2], [0, 0], [3, 0]])
    for metric, transform in (("jaccard", None), ("canberra", None), ("euclidean", "hellinger")):
        with pytest.warns(MDSWarning, match="'0', '2' are empty, so they come out identical"):
            from_features(counts, metric, transform=transform)
    with pytest.raises(InputError, match="horn is undefined for them: '0', '2'"):
        from_features(counts, "horn")
    assert from_features(counts, "euclidean").values[0, 2] == 0
