import json
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from gallery import GALLERY, HOSTILE
from helpers import cloud
from numpy.testing import assert_allclose
from pages import choose, lasso, marks, on_page, press, serious_findings, settle
from playwright.sync_api import expect
from scipy.spatial.distance import pdist

import mdscore
from mdswidgets import Explorer


@pytest.fixture(scope="module")
def roads(eurodist):
    return Explorer(eurodist, mdscore.datasets.eurodist_positions())


def assert_shows(page, points):
    ratios = pdist(marks(page)) @ pdist(points) / (pdist(points) @ pdist(points))
    assert_allclose(pdist(marks(page)), ratios * pdist(points), atol=0.3)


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


def download(page, kind):
    with page.expect_download() as saved:
        press(page, f"Download {kind}")
    return saved.value.path()


def test_downloads_keep_labels_as_text(show):
    explorer = GALLERY["Explorer"]()
    page = show(explorer)
    table, picture = pd.read_csv(download(page, "CSV"), index_col=0), download(page, "SVG")
    assert list(table.index) == ["'=1+1" if label == "=1+1" else label for label in HOSTILE]
    assert_allclose(table[["MDS1", "MDS2"]], explorer.embedding.coordinates, atol=1e-6)
    assert set(HOSTILE) <= {element.text for element in ElementTree.parse(picture).iter()}
    assert "var(" not in picture.read_text()


def test_the_csv_reads_back_whole_with_each_objects_share(show):
    labels = ["-20C store", "+4C", "@home", 'the "annex", east', "007", "NA"]
    explorer = Explorer(mdscore.Dissimilarities(pdist(cloud(6, 4)), labels))
    table = mdscore.read_metadata(download(show(explorer), "CSV"))
    assert list(table.index) == labels
    assert_allclose(table["stress_percent"], 100 * explorer.embedding.point_stress, rtol=1e-3)
    assert list(table["stress_rank"]) == list(pd.Series(explorer.embedding.point_stress).rank(ascending=False))


def test_the_worst_objects_are_named_and_ranked(show, roads, eurodist):
    page, shares = show(roads), pd.Series(100 * roads.embedding.point_stress, eurodist.labels).nlargest(5)
    expect(page.locator(".mds-caption")).to_contain_text(f"worst-fitting object is {shares.index[0]}.")
    listed = page.get_by_role("group", name="Worst-fitting objects").get_by_role("button")
    expect(listed).to_have_text([f"{name}: {share:.3g} %" for name, share in shares.items()])
    page.mouse.move(*on_page(page, marks(page)[eurodist.labels.index(shares.index[1])]))
    expect(page.locator(".mds-steady")).to_contain_text(f"{shares.iloc[1]:.3g} % of the stress, rank 2 of 21")


def test_nothing_of_one_fit_stays_beside_the_next(show, roads):
    page = show(roads)
    page.get_by_role("group", name="Largest residuals").get_by_role("button").first.click()
    expect(page.locator(".mds-map .mds-ring")).to_have_count(1)
    press(page, "Eigenvalues")
    expect(page.locator(".mds-bars")).to_be_visible()
    choose(page, "Method", "non-metric")
    expect(page.locator(".mds-bars")).to_be_hidden()
    expect(page.get_by_text("step of the best descent")).to_be_visible()
    expect(page.locator(".mds-map .mds-ring, .mds-edge-lit")).to_have_count(0)
    expect(page.locator(".mds-steady")).not_to_contain_text("drawn at")


def test_a_correction_is_stated_and_told_from_the_table(show, eurodist):
    page = show(Explorer(eurodist, correction="cailliez"))
    expect(page.locator(".mds-caption")).to_contain_text("adds 2132.68 to every")  # R's cmdscale(add = TRUE)$ac
    page.get_by_role("button", name="Athens – Lisbon").click()
    expect(page.locator(".mds-steady")).to_contain_text("dissimilarity 4532, corrected to 6665")


def test_the_svg_has_axes_and_a_titled_legend_and_no_passing_highlight(show, dune):
    page = show(Explorer(dune, mdscore.datasets.dune_environment(), color="Management"))
    plain = download(page, "SVG").read_text()
    texts = {element.text for element in ElementTree.fromstring(plain).iter()}
    # 37.4 % is the share that scikit-bio and QIIME 2 give.
    assert {"MDS1 (37.4\N{NO-BREAK SPACE}% of the positive eigenvalues)", "Management", "BF", "0"} <= texts
    page.get_by_role("group", name="Largest residuals").get_by_role("button").first.click()
    settle(page)
    lit = download(page, "SVG").read_text()
    assert (lit.count("<path"), lit.count('stroke-width="2.4px"')) == (plain.count("<path"), 0)


def test_a_click_selects_and_a_drag_does_not(show, roads):
    page = show(roads)
    for object_, count in [(0, 1), (19, 2), (0, 1)]:
        page.mouse.click(*on_page(page, marks(page)[object_]), delay=80)  # the map is repainted meanwhile
        expect(page.get_by_text(f"{count} selected")).to_be_visible()
    page.mouse.move(*on_page(page, marks(page)[0]))
    page.mouse.down()
    page.mouse.move(*on_page(page, marks(page)[8]))
    page.mouse.up()
    expect(page.get_by_text("1 selected")).to_be_visible()


def test_a_tap_selects(show, roads):
    page = show(roads, 360, has_touch=True)
    page.touchscreen.tap(*on_page(page, marks(page)[0]))
    expect(page.get_by_text("1 selected")).to_be_visible()


@pytest.mark.parametrize("width", [900, 360])
def test_long_names_that_start_alike_stay_apart(show, width):
    stem = "Northern_transect_soil_survey_2019"
    labels = [f"{stem}_{site}_plot_by_the_old_river_bank_{k}_R1" for site in ("east", "west") for k in (1, 12, 13)]
    page = show(Explorer(mdscore.Dissimilarities(pdist(cloud(6, 4)), labels)), width)
    drawn = page.locator(".mds-map .mds-label").all_text_contents()
    listed = page.get_by_role("group", name="Worst-fitting objects").get_by_role("button").all_text_contents()
    assert len(set(drawn)) == len(drawn) > 3
    assert len({text.split(":")[0] for text in listed}) == 5


def test_a_map_with_no_table_is_shown_as_it_is(show):
    points = cloud(12, 3)
    page = show(Explorer(mdscore.Map(coordinates=points, labels=list("abcdefghijkl"))))
    choose(page, "Axes", "3 and 1")
    assert_shows(page, points[:, [2, 0]])
    assert list(pd.read_csv(download(page, "CSV"))) == ["label", "MDS1", "MDS2", "MDS3", "selected"]


def test_an_empty_page_says_what_it_needs(show):
    page = show(Explorer())
    expect(page.get_by_text("Loading a table needs a running Python kernel")).to_be_visible()
    assert serious_findings(page, ".mds") == []


def test_5000_objects_ship_no_table(show):
    explorer = Explorer(mdscore.Dissimilarities.from_features(cloud(5000, 4), "euclidean"))
    assert len(json.dumps(explorer.get_state())) < 5000 * 150
    page = show(explorer)
    assert len(marks(page)) == 5000
    assert page.locator(".mds *").count() < 500
