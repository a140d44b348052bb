"""Inputs that mislead other tools, for every method."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from helpers import circle, cloud, distances, grid
from numpy.testing import assert_allclose
from scipy.spatial.distance import squareform

import mdscore
from mdscore import ConvergenceWarning, DegenerateWarning, Dissimilarities

ITERATIVE = {
    "metric": partial(mdscore.metric_mds, n_init=3),
    "nonmetric": partial(mdscore.nonmetric_mds, n_init=3),
    "smallest space": partial(mdscore.smallest_space_analysis, n_init=1, max_iter=12, tol=0.02),
}
METHODS = {"classical": mdscore.classical_mds, **ITERATIVE}
every_method = pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
iterative = pytest.mark.parametrize("method", ITERATIVE.values(), ids=ITERATIVE)

NAMES = list("abcdefghijkl")
TABLE = (7 * distances(cloud(12, 4, seed=1), "cityblock")).round().clip(max=127)
FRAME = pd.DataFrame(TABLE, NAMES, NAMES)
ABOVE = np.triu(np.ones((12, 12), bool), 1)


def changed(*cells, both=True):
    frame = FRAME.astype(object)
    for row, column, value in cells:
        frame.loc[row, column] = value
        if both:
            frame.loc[column, row] = value
    return frame


def read_only():
    table = TABLE.copy()
    table.flags.writeable = False
    return table


SAME = {
    **{kind: TABLE.astype(kind) for kind in ("int8", "uint8", "int32", "float32")},
    "round-off": TABLE * (1 + 1e-14 * ABOVE),
    "columns in another order": FRAME.iloc[:, ::-1],
    "lower triangle": FRAME.mask(ABOVE),
    "upper triangle": FRAME.where(ABOVE),
    "read-only": read_only(),
    "strided": np.repeat(TABLE, 2, axis=1)[:, ::2],
    "condensed": squareform(TABLE),
    "nullable": FRAME.astype("Int64"),
    "masked": np.ma.masked_array(TABLE + 5 * ABOVE, ABOVE),
}


@every_method
@pytest.mark.parametrize("name", SAME)
def test_other_forms_of_a_table_give_the_same_map(method, name):
    assert_allclose(method(SAME[name]).coordinates, method(TABLE).coordinates, atol=2e-3)


@every_method
@pytest.mark.parametrize("factor", [1e-160, 1e-5, 1e160])
def test_units_do_not_matter(method, factor):
    plain, scaled = method(TABLE), method(TABLE * factor)
    assert_allclose(scaled.coordinates / factor, plain.coordinates, atol=2e-3)
    assert scaled.stress == pytest.approx(plain.stress)


@every_method
def test_shuffled_rows_and_a_second_run_give_the_same_map(method):
    first = method(FRAME)
    assert (method(FRAME).coordinates == first.coordinates).all()
    assert_allclose(method(FRAME.sample(frac=1, random_state=0)).to_frame().sort_index(), first.coordinates, atol=2e-3)


@every_method
def test_duplicates_coincide(method):
    rows = [*range(12), 3]
    assert method(TABLE[np.ix_(rows, rows)]).distances[3, 12] < 1e-9


@every_method
def test_the_smallest_tables_are_exact(method):
    assert_allclose(method([5], 1).distances[0, 1], 5)
    assert_allclose(squareform(method([3, 4, 5], 2).distances), [3, 4, 5], atol=1e-6)


@every_method
@pytest.mark.parametrize("points", [circle(12), grid(4)], ids=["circle", "grid"])
def test_both_of_two_equal_axes_are_found(method, points):
    assert_allclose(method(distances(points)).distances, distances(points), atol=1e-5)


@every_method
def test_the_input_is_neither_changed_nor_kept(method):
    table = TABLE.copy()
    result = method(table)
    assert (table == TABLE).all()
    table[:] = 1
    assert result.stress == method(TABLE).stress


@iterative
def test_missing_pairs_take_no_part(method):
    result = method(changed(("a", "b", np.nan)))
    assert np.isnan(result.disparities[0, 1])
    assert len(result.pairs()) == 65
    assert result.stress < 0.2


@iterative
def test_one_step_warns_and_reports_the_stress_of_its_own_map(method):
    with pytest.warns(ConvergenceWarning, match="max_iter=1"):
        result = method(TABLE, max_iter=1, tol=0)
    pairs = result.pairs()
    assert not result.converged
    assert_allclose(result.distances, distances(result.coordinates))
    assert result.stress == pytest.approx(np.linalg.norm(pairs["residual"]) / np.linalg.norm(pairs["distance"]))


@every_method
def test_all_equal_is_solved_with_a_warning(method):
    with pytest.warns(DegenerateWarning, match="arbitrary"):
        assert np.isfinite(method(1 - np.eye(9)).coordinates).all()


@every_method
@pytest.mark.parametrize("table", [[1, 1, 3], distances(np.arange(9)[:, None] ** 1.2)], ids=["1-1-3", "line"])
def test_surplus_axes_are_zero_with_a_warning(method, table):
    with pytest.warns(DegenerateWarning, match="zero beyond axis 1"):
        result = method(table)
    assert result.coordinates[:, 0].any()
    assert not result.coordinates[:, 1].any()


INVALID = {
    "one object": ([[0]], "at least 2"),
    "all zeros": (np.zeros((4, 4)), "All dissimilarities are zero"),
    "asymmetry": (changed(("b", "c", 99), both=False), "'b' to 'c' is 99.*symmetrize='mean'"),
    "zero triangle": (np.tril(TABLE), "triangle.*symmetrize='lower'"),
    "negative": (changed(("b", "c", -1)), "row 'b', column 'c' is -1"),
    "infinite": (changed(("b", "c", np.inf)), "row 'b', column 'c' is infinite"),
    "diagonal": (changed(("c", "c", 2)), "row 'c', column 'c' is 2"),
    "text": (changed(("b", "c", "far")), "row 'b', column 'c' holds 'far'"),
    "similarities": (200 - TABLE, "from_similarities"),
    "correlations": (np.corrcoef(cloud(5, 9)), "from_correlations"),
    "features": (cloud(6, 3), "from_features"),
    "square features": (np.abs(cloud(5, 5)), "from_features"),
    "split": (
        changed(*[(row, column, np.nan) for row in "ab" for column in NAMES[2:]]),
        r"groups: \['a', 'b'\], \['c'",
    ),
    "duplicate labels": (FRAME.rename(index={"b": "a"}, columns={"b": "a"}), "Duplicate labels: 'a'"),
    "other labels": (FRAME.rename(columns={"b": "z"}), "rows have 'b'.*columns have 'z'"),
    "too many": (np.broadcast_to(1.0, (200_000, 200_000)), "GB of memory.*landmark_mds"),
}


@every_method
@pytest.mark.parametrize("name", INVALID)
def test_bad_tables_are_refused_by_their_cause(method, name):
    table, cause = INVALID[name]
    with pytest.raises(mdscore.InputError, match=cause):
        method(table)


@every_method
@pytest.mark.parametrize("n_components", [0, 12, 1.5])
def test_impossible_dimensions(method, n_components):
    with pytest.raises(ValueError, match="from 1 to 11"):
        method(TABLE, n_components)


def test_symmetrizing_on_purpose_and_across_tiles():
    table = distances(cloud(900))
    assert (Dissimilarities(np.tril(table), symmetrize="lower").values == table).all()
    assert_allclose(Dissimilarities(2 * np.triu(table), symmetrize="mean").values, table)
    table[800, 5] += 1
    with pytest.raises(ValueError, match="'5' to '800'"):
        Dissimilarities(table)
