"""The Explorer as a program uses it, and the requests that a browser makes of it."""

import re

import ipywidgets
import numpy as np
import pandas as pd
import pytest
from helpers import cloud
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist

import mdscore
from mdscore import datasets
from mdswidgets import Explorer


def ask(explorer, file=None, **request):
    replies = []
    explorer.send = replies.append
    explorer._reply(explorer, {"id": "7", **request}, [memoryview(file or b"")])
    assert [reply["id"] for reply in replies] == ["7"]
    return replies[0]


def load(explorer, text, kind="dissimilarities", **options):
    return ask(explorer, text.encode(), type="load", name="a file", kind=kind, metric="euclidean", options=options)


def test_traits_are_live_and_a_refusal_changes_nothing(eurodist):
    table = eurodist.to_frame()
    table.loc["Paris", "Rome"] = table.loc["Rome", "Paris"] = np.nan
    explorer, slider, seen = Explorer(table), ipywidgets.IntSlider(2), []
    explorer.observe(lambda change: seen.append(change.new.n_components), "embedding")
    ipywidgets.link((slider, "value"), (explorer, "n_components"))
    slider.value, explorer.selection = 3, ["Rome"]
    with pytest.raises(ValueError, match="missing"):
        explorer.method = "classical"
    with pytest.raises(ValueError, match="'Atlantis'"):
        explorer.selection = ["Atlantis"]
    assert (explorer.method, seen, explorer.selection) == ("metric", [3], ["Rome"])
    explorer.data = eurodist.to_frame().iloc[::-1]
    assert (explorer.embedding.labels[0], explorer.selection, explorer._selected) == ("Vienna", ["Rome"], [2])


def test_features_are_compared_by_a_metric_that_can_be_changed():
    counts = datasets.dune()
    explorer = Explorer(counts, datasets.dune_environment(), metric="braycurtis", color="Use", method="metric")
    assert_allclose(explorer.data.condensed(), pdist(counts, "braycurtis"))
    explorer.metric = "cityblock"
    assert_allclose(explorer.data.condensed(), pdist(counts, "cityblock"))
    with pytest.raises(ValueError, match="nonsense"):
        explorer.metric = "nonsense"
    assert (explorer.metric, explorer.method, explorer.color) == ("cityblock", "metric", "Use")
    with pytest.raises(mdscore.InputError, match="metric="):
        Explorer(counts)


def test_a_fitted_map_is_kept_until_its_table_changes(eurodist):
    fit = mdscore.metric_mds(eurodist, 3).rotated(30)
    explorer = Explorer(fit)
    explorer.axes, explorer.method = [1, 3], "classical"
    assert (explorer.embedding.n_components, explorer.axes) == (2, [1, 2])
    explorer.method = "given"
    assert explorer.embedding is fit
    ask(explorer, type="edit", pair=["Rome", "Paris"], value="NA")
    assert explorer.method == "metric"
    ask(explorer, type="undo")
    assert (explorer.embedding, explorer.method) == (fit, "given")
    assert ask(explorer, type="undo")["error"] == "There is nothing to undo."


@pytest.mark.parametrize(
    "fit", [lambda: mdscore.landmark_mds(cloud(300, 4)), lambda: mdscore.procrustes(cloud(9, 2), cloud(9, 2, seed=1))]
)
def test_a_map_with_no_table_cannot_be_fitted_again(fit):
    given = fit()
    explorer = Explorer(given, {"side": given.coordinates[:, 0] > 0}, color="side").prepare()
    assert_allclose(explorer._fit["points"], given.coordinates, atol=1e-6)
    with pytest.raises(mdscore.InputError, match="no table behind it"):
        explorer.method = "metric"


@pytest.mark.parametrize("count", [12, 20])
def test_metadata_does_not_pass_to_other_numbered_objects(dune, count):
    explorer = Explorer(dune, datasets.dune_environment(), color="Management")
    explorer.selection = dune.labels[:2]
    explorer.data = mdscore.Dissimilarities(pdist(cloud(count)), range(1, count + 1))
    assert (explorer.metadata, explorer.color, explorer.selection) == (None, None, [])
    explorer.data = dune
    assert explorer.metadata is None


def test_metadata_waits_for_a_table_and_follows_its_named_objects(eurodist):
    places = datasets.eurodist_positions()
    explorer = Explorer(metadata=places.reset_index()[::-1], color="lat")
    explorer.data = eurodist
    explorer.data = eurodist.to_frame().iloc[::-1]
    assert explorer.color == "lat"
    assert list(explorer.metadata["lat"]) == list(places["lat"][::-1])


def test_waiting_metadata_that_does_not_match_keeps_no_table_out():
    explorer = Explorer(metadata=datasets.eurodist_positions())
    assert "without the metadata. The metadata has no entry for 'A'" in load(explorer, "A\nB,3\nC,4,5")["answer"]
    assert (len(explorer.data), explorer.metadata) == (3, None)


def test_any_kind_of_column_can_colour(eurodist):
    columns = {
        "day": pd.date_range("2020-01-01", periods=21).astype(str),
        "mixed": [*map(str, range(20)), "lost"],
        "blank": np.nan,
        "rare": [0] * 12 + [*range(1, 10)],
    }
    day, mixed, blank, rare = Explorer(eurodist, pd.DataFrame(columns, eurodist.labels))._scene["groups"]
    assert (day["names"][0], day["codes"][-1]) == ("2020-01-01 to 2020-01-05", 4)
    assert (len(mixed["names"]), set(blank["codes"])) == (21, {-1})
    assert rare["codes"][0] == 0 < rare["codes"][-1]


@pytest.mark.parametrize(
    ("text", "control", "options", "pairs"),
    [
        ("A\nB\t1,326\nC\t817\t900", "“Decimal mark: point”", {"decimal": "."}, [1326, 817, 900]),
        (",A,B,C\nA,0,1,4\nB,3,0,5\nC,4,5,0", "“Unequal triangles: average”", {"symmetrize": "mean"}, [2, 4, 5]),
        (",A,B,C\nA,0,0,0\nB,3,0,0\nC,4,5,0", "“Unequal triangles: use the lower”", {"symmetrize": "lower"}, [3, 4, 5]),
        ("from,to,km,hours\nA,B,30,3\nA,C,40,4\nB,C,50,5", "“Value column”", {"value": "hours"}, [3, 4, 5]),
        (
            ",A,B,C\nA,100,97,96\nB,97,100,95\nC,96,95,100",
            "“The table holds: similarities”",
            {"kind": "similarities in percent"},
            [3, 4, 5],
        ),
        (
            "site,x,y\nA,0,0\nB,3,0\nC,0,4\nD,3,4",
            "“The table holds: features”",
            {"kind": "features, a named row per object"},
            [3, 4, 5, 5, 4, 3],
        ),
    ],
)
def test_an_error_names_the_control_that_settles_it(dogs, text, control, options, pairs):
    explorer = Explorer(dogs)
    error = load(explorer, text)["error"]
    assert control in error
    assert not re.search("=|mdscore|Dissimilarities", error)
    assert explorer.data is dogs
    assert load(explorer, text, **options)["error"] == ""
    assert_allclose(explorer.data.condensed(), pairs)


def test_percent_identities_warn_only_until_they_are_converted():
    explorer, identities = Explorer(), "A\nB,97\nC,96,95\nD,94,98,93"
    assert "inside out" in load(explorer, identities)["answer"]
    assert "inside out" not in load(explorer, identities, "similarities in percent")["answer"]
    assert_allclose(explorer.data.condensed(), [3, 4, 6, 5, 2, 7])


def test_a_refused_trait_from_the_browser_is_put_right(eurodist):
    explorer, sent = Explorer(eurodist), []
    explorer._send = lambda message, buffers=None: sent.append(message)
    explorer.set_state({"axes": [1, 3]})
    assert (sent[-1]["method"], sent[-1]["state"]) == ("update", {"axes": [1, 2]})


def test_an_interrupted_fit_changes_nothing(eurodist, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    explorer = Explorer(eurodist)
    monkeypatch.setattr("mdswidgets._explorer.exploration.Exploration._fit", interrupted)
    assert "interrupted" in ask(explorer, type="choose", name="method", value="metric")["error"]
    assert "interrupted" in ask(explorer, type="edit", pair=["Rome", "Paris"], value="1")["error"]
    assert (explorer.method, explorer.data, explorer._undoable) == ("classical", eurodist, "")
