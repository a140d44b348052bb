import numpy as np
import pytest
from numpy.testing import assert_allclose

from mdscore import Dissimilarities

SIMILARITIES = np.array([[1, 0.8, 0.2], [0.8, 1, 0.5], [0.2, 0.5, 1]])


@pytest.mark.parametrize("diagonal", [1, 0, np.nan, 99])
@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [0.2, 0.8, 0.5]),
        ({"method": "reciprocal"}, [1 / 1.8, 1 / 1.2, 1 / 1.5]),
        ({"method": "range"}, [0, 1, 0.5]),
        ({"method": "subtract", "maximum": 7}, [6.2, 6.8, 6.5]),
    ],
)
def test_similarities_ignore_the_diagonal(diagonal, options, expected):
    table = SIMILARITIES.copy()
    np.fill_diagonal(table, diagonal)
    assert_allclose(Dissimilarities.from_similarities(table, **options).condensed(), expected)


def test_correlations():
    assert_allclose(Dissimilarities.from_correlations([1, -1, 0.36]).condensed(), [0, 200, 64])
    assert_allclose(Dissimilarities.from_correlations([1, -1, 0.36], "sqrt").condensed(), [0, 2**0.5, 0.8])


def test_values_off_the_scale_name_their_cell():
    with pytest.raises(ValueError, match=r"row 'a', column 'b' is 8.*from 0 to 1"):
        Dissimilarities.from_similarities(10 * SIMILARITIES, labels="abc")
    with pytest.raises(ValueError, match="covariances"):
        Dissimilarities.from_correlations(10 * SIMILARITIES)
    with pytest.raises(ValueError, match="no range"):
        Dissimilarities.from_similarities([2, 2, 2], "range")


def test_confusions_can_be_averaged_on_purpose():
    confusions = [[0.9, 0.2, 0.1], [0.4, 0.8, 0.3], [0.1, 0.1, 0.7]]
    with pytest.raises(ValueError, match="not symmetric"):
        Dissimilarities.from_similarities(confusions)
    assert_allclose(Dissimilarities.from_similarities(confusions, symmetrize="mean").condensed(), [0.7, 0.9, 0.8])
