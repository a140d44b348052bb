"""Every widget on tables unlike the book's, and the pairing of outside data with their objects."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from helpers import cloud, distances

import mdscore
import mdswidgets as w

POINTS = cloud(12, 3)
NAMES = [f"site {k}" for k in range(12)]
NAMED = mdscore.Dissimilarities(distances(POINTS), NAMES)
KINDS = list("cbacbacbaaaa")
GAPPY = distances(POINTS)
GAPPY[0, 1:6] = GAPPY[1:6, 0] = np.nan
TABLES = {
    "missing": mdscore.Dissimilarities(GAPPY),
    "two": mdscore.Dissimilarities([3]),
    "three": mdscore.Dissimilarities([0, 1, 1]),
    "duplicates": mdscore.Dissimilarities(distances(POINTS[[0] * 7 + [1, 2, 3, 4, 5]])),
    "numbered": mdscore.Dissimilarities(distances(POINTS), range(12, 0, -1)),
}
OF_A_TABLE = [
    "ClassicalScaling", "Descent", "DoubleCentering", "DragStress", "Explorer", "FalseNeighbors", "Globe",
    "HeldOutPairs", "LocalMinima", "NoiseFloor", "PoincareDisc", "PowerMethod", "ShepardDiagram", "SimplexDrift",
    "StretchDistance",
]  # fmt: skip
BUILDERS = {name: getattr(w, name) for name in OF_A_TABLE} | {
    "Comparison": lambda d: w.Comparison({"a": line(d), "b": line(d)}, links=[d.labels[:2]]),
    "LinkMap": lambda d: w.LinkMap(line(d), distances(POINTS[: len(d)])),
    "ShuffledGroups": lambda d: w.ShuffledGroups(d, KINDS[: len(d)]),
    "UnequalSpread": lambda d: w.UnequalSpread(d, KINDS[: len(d)]),
    "TruePositions": lambda d: w.TruePositions(d, POINTS[: len(d), :2]),
    "TurnedAxes": lambda d: w.TurnedAxes(d, POINTS[: len(d)]),
}
CLASSICAL = {"ClassicalScaling", "DoubleCentering", "PowerMethod", "SimplexDrift", "StretchDistance", "TruePositions"}
OF_GROUPS = {"ShuffledGroups", "UnequalSpread"}
FEWEST = {"HeldOutPairs": 12, "NoiseFloor": 7, "TruePositions": 3, "TurnedAxes": 4}


def line(d):
    return mdscore.metric_mds(d, 1, n_init=1)


@pytest.mark.filterwarnings("ignore::mdscore.MDSWarning")
@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("name", BUILDERS)
def test_an_awkward_table_is_drawn_or_refused_by_its_cause(name, table):
    d = TABLES[table]
    if table == "missing" and name in CLASSICAL | OF_GROUPS:
        with pytest.raises(mdscore.InputError, match="'0' to '1' is missing"):
            BUILDERS[name](d)
    elif len(d) < 4 and name in OF_GROUPS:
        with pytest.raises(mdscore.InputError, match="groups of one object"):
            BUILDERS[name](d)
    elif len(d) < FEWEST.get(name, 2):
        with pytest.raises(mdscore.InputError, match="at least"):
            BUILDERS[name](d)
    else:
        assert not re.search(r"\b(nan|inf)\b", json.dumps(BUILDERS[name](d)._scene, allow_nan=False))


@pytest.mark.filterwarnings("ignore::mdscore.DegenerateWarning")
@pytest.mark.parametrize("name", ["Descent", "Explorer", "LocalMinima", "NoiseFloor"])
def test_non_metric_widgets_need_only_ranks(name):
    pairs = mdscore.Dissimilarities(distances(cloud(12, 6))).condensed()
    signed = pairs - np.quantile(pairs, 0.1)
    assert getattr(w, name)(signed, method="nonmetric").data.condensed() == pytest.approx(signed)
    with pytest.raises(mdscore.InputError, match="negative"):
        getattr(w, name)(signed, method="metric")


def with_names_in_a_column(values):
    """As a file gives it when it is read with no index column, and sorted in another way."""
    frame = pd.DataFrame(values).rename(columns="column {}".format)
    frame.insert(0, "name", NAMES)
    return frame.sample(frac=1, random_state=1).reset_index(drop=True)


@pytest.mark.parametrize(
    ("build", "values"),
    [
        (lambda outside: w.ShepardDiagram(line(NAMED), outside), KINDS),
        (lambda outside: w.DragStress(NAMED, facing=outside), POINTS[:, :2]),
        (lambda outside: w.Globe(NAMED, facing=outside), 10 * POINTS[:, :2]),
        (lambda outside: w.TruePositions(NAMED, outside), POINTS[:, :2]),
        (lambda outside: w.TurnedAxes(mdscore.classical_mds(NAMED), outside), POINTS),
        (lambda outside: w.Explorer(NAMED, outside), KINDS),
    ],
    ids=["groups", "facing", "places", "positions", "variables", "metadata"],
)
def test_outside_data_are_matched_by_a_column_of_names_or_refused(build, values):
    frame = with_names_in_a_column(values)
    assert build(frame)._scene == build(frame.set_index("name").loc[NAMES])._scene
    with pytest.raises(mdscore.InputError, match="only row numbers"):
        build(frame.drop(columns="name"))


def kinds_on_show(widget):
    drawn = widget._scene["map"]
    groups = drawn["groups"]
    return groups and {label: groups["names"][k] for label, k in zip(drawn["labels"], groups["codes"], strict=True)}


def test_groups_given_in_order_stay_with_their_objects():
    widget = w.ClassicalScaling(NAMED, KINDS)
    widget.data = NAMED.to_frame().iloc[::-1]
    assert kinds_on_show(widget) == dict(zip(NAMES, KINDS, strict=True))
    assert widget._scene["map"]["groups"]["names"] == ["a", "b", "c"]
    widget.data = TABLES["numbered"]
    assert kinds_on_show(widget) is None


def test_refused_data_leave_a_widget_as_it_was():
    widget = w.TruePositions(NAMED, POINTS[:, :2])
    widget.angle = 12.5
    before = widget._extra
    with pytest.raises(mdscore.InputError, match="no entry for"):
        widget.data = TABLES["numbered"]
    widget.angle = 0
    widget.angle = 12.5
    assert (widget.data, widget._extra) == (NAMED, before)


def test_the_commonest_of_many_groups_do_not_depend_on_the_order_of_the_rows():
    groups = pd.Series([f"g{k % 30}" for k in range(40)], [f"p{k}" for k in range(40)])
    table = mdscore.Dissimilarities(distances(cloud(40)), groups.index).to_frame()
    forward, backward = (w.ShepardDiagram(mdscore.classical_mds(each), groups) for each in (table, table[::-1]))
    assert kinds_on_show(forward) == kinds_on_show(backward)
    assert list(kinds_on_show(forward).values()).count("all others") == 7
