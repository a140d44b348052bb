import json
from xml.etree import ElementTree

import ipywidgets
import numpy as np
import pandas as pd
import pytest
from gallery import GALLERY, HOSTILE
from helpers import cloud
from numpy.testing import assert_allclose
from pages import marks, on_page, press, settle
from playwright.sync_api import expect
from scipy.spatial.distance import pdist

import mdscore
from mdswidgets import Explorer


@pytest.fixture(scope="module")
def roads(eurodist):
    return Explorer(eurodist, mdscore.datasets.eurodist_positions())


def choose(page, label, option):
    page.get_by_role("combobox", name=label, exact=True).select_option(label=option)
    settle(getattr(page, "page", page))


def assert_shows(page, points):
    ratios = pdist(marks(page)) @ pdist(points) / (pdist(points) @ pdist(points))
    assert_allclose(pdist(marks(page)), ratios * pdist(points), atol=0.3)


def lasso(widget, centre, reach=12):
    press(widget, "Lasso")
    mouse = getattr(widget, "page", widget).mouse
    corners = [on_page(widget, centre + reach * np.array(step)) for step in [(-1, -1), (1, -1), (1, 1), (-1, 1)]]
    mouse.move(*corners[0])
    mouse.down()
    for corner in corners[1:]:
        mouse.move(*corner)
    mouse.up()


def test_a_saved_page_switches_method_dimension_correction_and_axes(show, roads, eurodist):
    page = show(roads)
    choose(page, "Correction", "cailliez")
    choose(page, "Dimensions", "3")
    choose(page, "Axes", "1 and 3")
    assert_shows(page, mdscore.classical_mds(eurodist.corrected("cailliez"), 3).coordinates[:, [0, 2]])
    choose(page, "Dimensions", "2")
    choose(page, "Method", "non-metric")
    assert_shows(page, mdscore.nonmetric_mds(eurodist).coordinates)
    expect(page.locator(".mds-caption")).to_contain_text("Stress 0.0580")
    expect(page.locator("option:disabled").first).to_have_text("4 (needs a kernel)")
    choose(page, "Colour", "lat")
    expect(page.locator(".mds-map .mds-legend svg")).to_have_count(5)


def test_neighbours_search_lasso_and_zoom(show, roads, eurodist):
    page = show(roads)
    before = marks(page)
    page.mouse.move(*on_page(page, before[0]))
    nearest = eurodist.to_frame()["Athens"].nsmallest(6).index[1:]
    expect(page.locator(".mds-steady")).to_contain_text(", ".join(nearest))
    page.get_by_role("searchbox").fill("BOURG")
    expect(page.get_by_text("1 selected")).to_be_visible()
    lasso(page, before[[8, 11, 13]].mean(axis=0), 55)
    inside = (np.abs(before - before[[8, 11, 13]].mean(axis=0)) < 55).all(axis=1).sum()
    expect(page.get_by_text(f"{inside} selected")).to_be_visible()
    press(page, "Zoom in")
    assert len(marks(page)) < len(before)


def test_downloads_keep_labels_as_text(show):
    explorer = GALLERY["Explorer"]()
    page, files = show(explorer), {}
    for kind in ("CSV", "SVG"):
        with page.expect_download() as download:
            press(page, f"Download {kind}")
        files[kind] = download.value.path()
    table = pd.read_csv(files["CSV"], index_col=0)
    assert list(table.index) == ["'=1+1" if label == "=1+1" else label for label in HOSTILE]
    assert_allclose(table[["MDS1", "MDS2"]], explorer.embedding.coordinates, atol=1e-6)
    drawing = ElementTree.parse(files["SVG"]).getroot()
    assert set(HOSTILE) <= {element.text for element in drawing.iter()}
    assert "var(" not in files["SVG"].read_text()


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


def test_5000_objects_ship_no_table(show):
    explorer = Explorer(mdscore.Dissimilarities.from_features(cloud(5000, 4), "euclidean"))
    assert len(json.dumps(explorer.get_state())) < 5000 * 150
    page = show(explorer)
    assert len(marks(page)) == 5000
    assert page.locator(".mds *").count() < 500


def test_in_jupyterlab_selecting_editing_pasting_and_uploading(lab, tmp_path):
    notebook = lab(
        "import ipywidgets, mdscore, mdswidgets\nw = mdswidgets.Explorer(mdscore.datasets.eurodist())\n"
        "ipywidgets.VBox([ipywidgets.Label('Roads'), w])",
        "print(w.selection, w.method, round(w.embedding.stress, 4))",
        "print(w.data.values[0, 1], w.selection)",
    )
    widget = notebook.run(0)
    widget.get_by_text("Load or edit the table").click()
    expect(widget.get_by_role("button", name="Set cell")).to_be_enabled()
    choose(widget, "Method", "metric")
    expect(widget.locator(".mds-caption")).to_contain_text("Stress 0.0722")
    settle(widget.page)
    lasso(widget, marks(widget)[0])
    expect(notebook.run(1)).to_contain_text("['Athens'] metric 0.0722")

    widget.get_by_label("New value").fill("-5")
    press(widget, "Set cell")
    expect(widget.get_by_role("alert")).to_contain_text("row 'Athens', column 'Barcelona' is -5")
    expect(widget.locator(".mds-caption")).to_contain_text("Stress 0.0722")
    widget.get_by_label("New value").fill("900,5")
    press(widget, "Set cell")
    expect(widget.locator(".mds-caption")).to_contain_text("Stress 0.1")
    expect(notebook.run(2)).to_contain_text("900.5 ['Athens']")

    widget.get_by_label("Or paste").fill("Ås\nB\t3\nC\t4\t5")
    press(widget, "Use pasted table")
    expect(widget.locator(".mds-map .mds-label")).to_have_text(["Ås", "B", "C"])
    mdscore.datasets.uscities().to_frame().to_excel(tmp_path / "cities.xlsx")
    widget.get_by_label("Upload").set_input_files(tmp_path / "cities.xlsx")
    expect(widget.locator(".mds-map .mds-label")).to_have_count(10)
