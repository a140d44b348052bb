"""The widgets of chapter 14, and the Explorer's overlays."""

import re

import numpy as np
import pandas as pd
import pytest
from helpers import cloud, distances
from matplotlib.path import Path
from pages import choose, marks, slide
from playwright.sync_api import expect
from scipy.spatial import ConvexHull

import mdscore
import mdswidgets as w

SITES = mdscore.datasets.dune_environment()
GROUPS = SITES["Management"]


def polygons(page):
    paths = page.locator(".mds-outline").evaluate_all("(all) => all.map((path) => path.getAttribute('d'))")
    return [np.array(re.findall(r"-?[\d.]+", path), dtype=float).reshape(-1, 2) for path in paths]


def marks_by_colour(page):
    styles = page.locator(".mds-outline").evaluate_all("(all) => all.map((path) => path.style.fill)")
    return [marks(page, f'.mds-map .mds-mark[style*="{colour}"]') for colour in styles]


def assert_hulls_fit(page, count):
    assert len(polygons(page)) == count
    for polygon, points in zip(polygons(page), marks_by_colour(page), strict=True):
        corners = points[ConvexHull(points).vertices]
        assert np.sort(polygon, axis=0) == pytest.approx(np.sort(corners, axis=0), abs=0.3)


def test_shuffling_ends_at_the_p_of_permanova(show, dune):
    widget = w.ShuffledGroups(dune, GROUPS[::-1])
    page = show(widget)
    expect(page.locator(".mds-caption")).to_have_text("The real groups have F = 2.77.")
    slide(page, "Shuffles", 3)
    assert_hulls_fit(page, 4)
    shuffled = mdscore.permanova(dune, pd.Categorical(widget._state.codes[3]))
    expect(page.locator(".mds-caption")).to_contain_text(f"Shuffle 3 has F = {shuffled['F'].item():.2f}.")
    slide(page, "Shuffles", 26)
    expect(page.locator(".mds-caption")).to_contain_text(f"p = {mdscore.permanova(dune, GROUPS)['p'].item():.3f}")


def test_stretching_a_group_changes_what_the_tests_say(show):
    points, groups = cloud(24, 5), np.repeat(["few", "many"], [6, 18])
    points -= points.mean(axis=0)
    page = show(w.UnequalSpread(distances(points), groups))
    slide(page, "Stretch", 6)
    stretched = mdscore.permanova(distances(points * np.repeat([4, 1], [6, 18])[:, None]), groups).iloc[0]
    expect(page.locator(".mds-caption")).to_contain_text(f"(F = {stretched['F']:.2f}, p = {stretched['p']:.3f})")
    expect(page.locator(".mds-caption")).to_contain_text("dispersion finds a difference")
    for ellipse, members in zip(polygons(page), marks_by_colour(page), strict=True):
        assert ellipse.mean(axis=0) == pytest.approx(members.mean(axis=0), abs=0.3)
        assert Path(ellipse).contains_points(members).mean() > 0.8


def test_a_saved_explorer_outlines_and_tests_its_groups_on_any_axes(show, dune):
    page = show(w.Explorer(dune, SITES, color="Management"))
    choose(page, "Outline", "hull")
    expect(page.locator(".mds-verdict")).to_contain_text("4 groups: F = 2.77, R² = 0.34")
    assert_hulls_fit(page, 4)
    for menu, option in [("Dimensions", "3"), ("Axes", "3 and 1"), ("Colour", "Use"), ("Arrows", "variables")]:
        choose(page, menu, option)
    assert_hulls_fit(page, 3)
    assert page.locator(".mds-label.mds-arrow").all_text_contents() == ["Moisture", "Manure", "A1"]
    choose(page, "Colour", "none")
    expect(page.locator(".mds-outline")).to_have_count(0)
    expect(page.locator(".mds-verdict")).to_have_text("")


def test_the_explorers_verdict_follows_its_table_and_names_what_stops_it(dune):
    metadata = SITES.assign(gappy=GROUPS.where(GROUPS != "BF"), lone=["a"] + ["b"] * 19)
    explorer = w.Explorer(dune, metadata, color="gappy", outline="ellipse", arrows=True)
    kept = GROUPS[GROUPS != "BF"]
    f = mdscore.permanova(dune.subset(kept.index), kept)["F"].item()
    assert f"3 groups, among the 17 objects with a value: F = {f:.2f}" in explorer._overlays["verdicts"]["gappy"]
    explorer.color = "lone"
    assert explorer._overlays["verdicts"]["lone"].endswith("has groups of one object: 'a'.")
    explorer.color = "Management"
    explorer.metadata = SITES.assign(Management=SITES["Use"])
    assert list(explorer._overlays["verdicts"]) == ["Management"]
    assert "3 groups" in explorer._overlays["verdicts"]["Management"]
    explorer.method = "nonmetric"
    moisture = explorer._overlays["arrows"]["nonmetric,2,none"][0]
    direction = np.subtract(moisture["to"], moisture["tail"])
    fitted = explorer.embedding.fit_variables(SITES["Moisture"]).iloc[0, :2]
    assert direction / np.linalg.norm(direction) == pytest.approx(fitted.to_numpy(), abs=1e-4)


def test_with_a_kernel_the_explorer_makes_its_overlays_on_demand(lab):
    notebook = lab(
        "import mdswidgets\nfrom mdscore import datasets\n"
        "mdswidgets.Explorer(datasets.dune(), datasets.dune_environment(), metric='braycurtis', color='Management')"
    )
    widget = notebook.run(0)
    choose(widget, "Outline", "ellipse")
    expect(widget.locator(".mds-verdict")).to_contain_text("F = 2.77")
    expect(widget.locator(".mds-outline")).to_have_count(4)
    choose(widget, "Arrows", "variables")
    choose(widget, "Metric", "Euclidean")
    expect(widget.locator(".mds-verdict")).to_contain_text("F = 2.84")
    expect(widget.locator(".mds-label.mds-arrow")).to_have_count(3)
