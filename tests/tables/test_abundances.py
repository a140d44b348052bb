"""The distances between the first two dune meadows are those of vegan 2.6-4."""

import numpy as np
import pytest
from scipy.sparse import coo_matrix

from mdscore import Dissimilarities, InputError, datasets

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
        ("chebyshev", {"transform": "log"}, np.log(6)),
    ],
)
def test_dense_and_sparse_counts_give_vegans_distance(metric, options, expected):
    d = from_features(COUNTS, metric, **options)
    assert (d.labels[:2], d.values[0, 1]) == ((1, 2), pytest.approx(expected, abs=1e-6))
    np.testing.assert_allclose(from_features(coo_matrix(COUNTS), metric, **options), d, atol=1e-12)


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
