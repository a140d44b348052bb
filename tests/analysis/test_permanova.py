"""The figures for the dune meadows are those of vegan 2.6-4."""

import pickle

import numpy as np
import pandas as pd
import pytest
from helpers import cloud, distances, textbook_gram
from scipy import stats

from mdscore import Dissimilarities, InputError, pairwise_permanova, permanova


@pytest.mark.parametrize(
    ("terms", "by", "expected"),
    [
        ("Management", "terms", {"Management": (3, 2.76724)}),
        ("A1 + Management", "terms", {"A1": (1, 4.53823), "Management": (3, 2.48276)}),
        (["A1", "Management"], "margin", {"A1": (1, 2.76762), "Management": (3, 2.48276)}),
        ("Management * A1 + Manure", "terms", {"Manure": (1, 1.34140), "Management:A1": (3, 0.99761)}),
        ("Management * A1 + Use", "margin", {"Use": (2, 0.65842), "Management:A1": (3, 1.12585)}),
        ("Management:A1", "terms", {"Management:A1": (4, 2.62080)}),
        ("Management*Use", "terms", {"Management": (3, 2.65080), "Management:Use": (5, 0.85841)}),
    ],
)
def test_f_is_vegans(dune, sites, terms, by, expected):
    table = permanova(dune, sites.sample(frac=1, random_state=0), by, terms=terms, permutations=9)
    for term, values in expected.items():
        assert tuple(table.loc[term, ["df", "F"]]) == pytest.approx(values, abs=1e-5)


@pytest.mark.parametrize("unit", [1, 1e-150, 1e150])
def test_every_form_of_one_grouping_and_any_unit(dune, sites, unit):
    d, groups = Dissimilarities(dune.values * unit, dune.labels), sites["Management"]
    spaced = groups.astype(str) + pd.Series(["", " "] * 10, groups.index)
    for design in (groups, spaced, groups.to_frame(), list(groups), groups.to_dict(), {"m": groups}):
        row = permanova(d, design).iloc[0]
        assert (row["sum_of_squares"] / unit**2, row["r2"], row["p"]) == pytest.approx(
            (1.468592, 0.341611, 0.003), 1e-5
        )


def test_on_a_line_it_is_the_analysis_of_variance():
    values, groups = cloud(30, 1), np.arange(30) % 3
    row = permanova(distances(values), groups.astype(str), permutations=4999).iloc[0]
    usual = stats.f_oneway(*(values[groups == k, 0] for k in range(3)))
    assert row["F"] == pytest.approx(usual.statistic)
    assert row["p"] == pytest.approx(usual.pvalue, abs=0.03)


def textbook_p(table, tested, rest, permutations):
    """Freedman and Lane's test, with whole hat matrices."""
    n, rng = len(table), np.random.default_rng(0)
    reduced, full = (x @ np.linalg.pinv(x, 1e-9) for x in (np.c_[np.ones(n), rest], np.c_[np.ones(n), rest, tested]))
    left = (np.eye(n) - reduced) @ textbook_gram(table) @ (np.eye(n) - reduced)
    orders = [np.arange(n), *(np.argsort(rng.permutation(n)) for _ in range(permutations))]
    f = np.array(
        [np.vdot(full - reduced, g) / np.vdot(np.eye(n) - full, g) for g in (left[np.ix_(o, o)] for o in orders)]
    )
    return np.mean(f >= f[0] - 1e-12)


@pytest.mark.parametrize(("n", "count"), [(40, 3), (199, 2), (210, 2), (210, 5), (60, 30), (210, 35)])
@pytest.mark.parametrize("tied", [False, True])
def test_each_route_counts_as_the_textbook_does(n, count, tied):
    points, groups = cloud(n, 4, seed=n), np.arange(n) % count
    table = distances(points[:, :1] > 0 if tied else points, "cityblock")
    expected = textbook_p(table, np.eye(count)[groups], np.empty((n, 0)), 99)
    assert permanova(table, pd.Categorical(groups), permutations=99)["p"].item() == pytest.approx(expected)


@pytest.mark.parametrize("n", [30, 210])
def test_a_term_is_tested_on_what_the_others_leave(n):
    depth, groups = cloud(n, 1, seed=1), np.arange(n) % 3
    table = distances(cloud(n, 5) + 9 * depth, "cityblock")
    p = permanova(table, {"group": groups.astype(str), "depth": depth[:, 0]}, "margin", permutations=99)["p"]
    assert p.tolist() == pytest.approx([textbook_p(table, np.eye(3)[groups], depth, 99), 0.01])


@pytest.mark.parametrize("nuisance", ["none", "term", "strata"])
def test_p_is_uniform_under_a_true_null(nuisance):
    rng, block = np.random.default_rng(0), np.arange(24) // 6
    groups = np.array(list("aaaaabaaaabbaabbbbabbbbb"))
    design = pd.DataFrame({"block": block.astype(str), "group": groups})
    options = {"none": {"terms": "group"}, "term": {}, "strata": {"strata": "block"}}[nuisance]
    shift = 0 if nuisance == "none" else 4 * block[:, None]
    tables = (distances(rng.normal(size=(24, 6)) + shift) for _ in range(150))
    p = [permanova(table, design, permutations=199, rng=rng, **options).loc["group", "p"] for table in tables]
    assert stats.kstest(p, "uniform").pvalue > 0.01


def test_the_summary_names_unequal_spread_only_where_there_is_some():
    groups, points = np.repeat(["<b>wide", "tight"], [10, 40]), cloud(50)
    points[:10] += 6
    assert "spread" not in repr(permanova(distances(points), groups))
    points[:10] *= 4
    table = pickle.loads(pickle.dumps(permanova(distances(points), groups))).round(3)
    assert "Unequal spread may explain" in repr(table)
    assert "centroid in &#x27;&lt;b&gt;wide" in table._repr_html_()


def test_notes_on_numbered_groups_and_on_terms_that_strata_fix(dune, sites):
    assert "'Manure' was taken as a measurement" in repr(permanova(dune, sites["Manure"]))
    table = permanova(dune, dict(sites), strata="Use", terms="Use + A1")
    assert table["p"].isna().tolist() == [True, False]
    assert "'Use' is constant within each stratum" in repr(table)


def test_recurring_text_names_groups_and_other_text_measures(dune):
    codes, depths = (np.arange(20) % 10 + 100).astype(str), (np.arange(20) / 7).astype(str)
    assert permanova(dune, {"subject": codes, "depth": depths})["df"].tolist() == [9, 1]


def test_groups_of_identical_objects_differ_infinitely():
    groups = np.arange(30) % 3
    row = permanova(distances(groups[:, None] * 0.1), groups.astype(str)).iloc[0]
    assert (row["F"], row["p"]) == (np.inf, 0.001)


def test_pairs_of_groups(dune, sites):
    table = pairwise_permanova(dune, sites["Management"])
    assert table.loc[("BF", "NM"), "F"] == pytest.approx(2.71524, abs=1e-5)
    ordered = table.sort_values("p")
    assert ordered["p_adjusted"].tolist() == pytest.approx((ordered["p"] * [6, 5, 4, 3, 2, 1]).cummax().tolist())
    for correction, largest in (("fdr", table["p"].max()), ("bonferroni", 1)):
        assert pairwise_permanova(dune, sites["Management"], correction=correction)["p_adjusted"].max() == largest


@pytest.mark.parametrize(
    ("column", "options", "message"),
    [
        (["a"] * 10 + ["b"] * 9 + ["odd"], {}, "'x' has groups of one object: 'odd'"),
        (["a"] * 20, {}, "'x' is constant"),
        ([2.5] * 20, {}, "'x' is constant"),
        ([None, "not collected"] + ["a", "b"] * 9, {}, "'x' has missing or infinite values for '1', '2'"),
        ([*range(19), np.nan], {}, "'x' has missing or infinite values for '20'"),
        (lambda sites: 3 * sites["A1"] + 1, {}, "'x' is aliased: it adds nothing to 'A1'"),
        (lambda sites: 3 * sites["A1"] + 1, {"by": "margin"}, "aliased"),
        (range(20), {"terms": "A1 + y"}, "no column 'y'"),
        (range(20), {"strata": "y"}, "no column 'y'"),
        (range(20), {"strata": range(20)}, "constant in each"),
        (list("abcdefghij") * 2, {"terms": "x * A1 + x:Moisture"}, "aliased|no residual"),
    ],
)
def test_a_bad_design_is_named(dune, sites, column, options, message):
    with pytest.raises(InputError, match=message):
        permanova(dune, sites.assign(x=column), **{"terms": "A1 + x"} | options)
