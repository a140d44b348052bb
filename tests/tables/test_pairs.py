import numpy as np
import pandas as pd
import pytest
from helpers import cloud, distances
from pandas.testing import assert_frame_equal

import mdscore
from mdscore import Dissimilarities, InputError

NAMES = list("DBEAC")
TABLE = pd.DataFrame(distances(cloud(5, 2)), NAMES, NAMES)
STACKED = TABLE.stack()
PAIRS = STACKED.rename_axis(["first", "second"]).rename("value").reset_index()


@pytest.mark.parametrize(
    "pairs",
    [PAIRS, PAIRS.astype({"first": "category"}), STACKED, STACKED.to_dict(), list(PAIRS.itertuples(index=False))],
    ids=range(5),
)
def test_every_form_of_list(pairs):
    assert_frame_equal(Dissimilarities.from_pairs(pairs).to_frame(), TABLE)


def test_order_and_direction_do_not_matter():
    pairs = PAIRS[PAIRS["first"] < PAIRS["second"]].sample(frac=1, random_state=0).assign(other=1)
    assert_frame_equal(Dissimilarities.from_pairs(pairs, "value").to_frame().loc[NAMES, NAMES], TABLE)


def test_numbered_objects_keep_their_numbers():
    assert Dissimilarities.from_pairs(np.array([[7, 3, 0.5], [3, 10, 1.5]])).labels == (7, 3, 10)
    assert Dissimilarities.from_pairs([(7, "3", 0.5), (3, "10", 1.5)]).labels == (7, "3", "10")


def test_unequal_directions_are_an_asymmetry():
    pairs = [("A", "B", 1), ("B", "A", 3), ("B", "C", 4), ("B", "C", 4), ("B", "C", None)]
    with pytest.raises(InputError, match="'A' to 'B' is 1, but 'B' to 'A' is 3"):
        Dissimilarities.from_pairs(pairs)
    np.testing.assert_array_equal(Dissimilarities.from_pairs(pairs, symmetrize="mean").condensed(), [2, np.nan, 4])


@pytest.mark.parametrize(
    ("pairs", "cause"),
    [
        (PAIRS.assign(other=1), "value="),
        ([], "three columns"),
        ("pairs.csv", "read_matrix"),
        ([("A", "B", 1), ("A", "B", 2)], "more than once"),
        ([("A", "B", 1), (None, "B", 2)], "Row '1' lacks a label"),
        ([("A", "B", 1), ("A", "C", "far")], "'far'"),
        ([("A", "B", 1), ("C", "D", 2)], "2 unconnected groups"),
        ([(k, k + 1, 1) for k in range(30_000)], "at most 30,000 objects"),
    ],
    ids=range(8),
)
def test_bad_lists(pairs, cause):
    with pytest.raises(InputError, match=cause):
        Dissimilarities.from_pairs(pairs)


RANKS = np.random.default_rng(0).permuted(np.tile(np.arange(1, 7), (9, 1)), axis=1)


@pytest.mark.parametrize(
    ("make", "remedy"),
    [
        (lambda: PAIRS, "from_pairs"),
        (lambda: STACKED, "from_pairs"),
        (lambda: pd.DataFrame([("A", "B", 1), ("A", "C", 2), ("B", "C", 3)]), "from_pairs"),
        (lambda: np.array([[1, 2, 0.5], [1, 3, 0.7], [2, 3, 0.1], [3, 4, 0.2]]), "from_pairs"),
        (lambda: pd.concat({"Ann": STACKED, "Bo": STACKED}).reset_index(), "read_matrices"),
        (lambda: np.stack([TABLE, TABLE]), "stack of tables.*their mean"),
        (lambda: {"Ann": TABLE, "Bo": TABLE}, "stack of tables.*their mean"),
        (lambda: [Dissimilarities(TABLE), Dissimilarities(TABLE.iloc[:3, :3])], "stack of tables.*their mean"),
        (lambda: pd.DataFrame(RANKS), "as preferences do"),
        (lambda: RANKS[:6], "as preferences do"),
        (lambda: mdscore.classical_mds(TABLE), "fitted map"),
        (lambda: cloud(20, 3), "from_features"),
        (lambda: np.random.default_rng(0).poisson(3, (40, 4)), "from_features"),
    ],
)
def test_other_kinds_of_data_are_pointed_to_their_own_remedy(make, remedy):
    with pytest.raises(InputError, match=remedy):
        mdscore.metric_mds(make())
