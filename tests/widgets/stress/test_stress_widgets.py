import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pages import marks, on_page, press, settle
from playwright.sync_api import expect
from scipy.spatial.distance import pdist

import mdscore
import mdswidgets as w


def stress_on_screen(page, d):
    delta = pdist(marks(page))
    return np.sqrt(1 - (delta @ d.condensed()) ** 2 / (delta @ delta) / (d.condensed() @ d.condensed()))


def stress_in_caption(page):
    return float(re.search(r"[Ss]tress (0\.\d+)", page.locator(".mds-caption").inner_text())[1])


def test_a_descent_steps_downhill_and_shows_what_it_says(show, eurodist):
    page, seen = show(w.Descent(eurodist), reduced_motion="reduce"), []
    for _ in range(4):
        seen.append(stress_in_caption(page))
        assert seen[-1] == pytest.approx(stress_on_screen(page, eurodist), abs=1e-3)
        press(page, "Step")
    assert (np.diff(seen) < 0).all()


def test_each_minimum_has_the_stress_on_its_button(show, eurodist):
    page = show(w.LocalMinima(eurodist), reduced_motion="reduce")
    names = page.locator("[aria-pressed]").all_text_contents()
    assert names[0] == "0.0722" < names[-1]
    for name in names:
        press(page, name)
        assert stress_on_screen(page, eurodist) == pytest.approx(float(name), abs=1e-3)


def test_dragging_measures_stress_as_mdscore_does(show, eurodist):
    page = show(w.DragStress(eurodist))
    assert stress_in_caption(page) == round(mdscore.metric_mds(eurodist).stress, 4)
    page.mouse.move(*on_page(page, marks(page)[17]))
    page.mouse.down()
    page.mouse.move(*on_page(page, (60, 60)), steps=3)
    page.mouse.up()
    settle(page)
    assert_allclose(marks(page)[17], 60, atol=1)
    assert 0.1 < stress_in_caption(page) == pytest.approx(stress_on_screen(page, eurodist), abs=1e-3)
    expect(page.locator(".mds-note")).to_contain_text("needs a running Python kernel")


def test_the_shepard_diagram_is_linked_both_ways(show, eurodist):
    fit = mdscore.nonmetric_mds(eurodist, n_init=1)
    page, worst = show(w.ShepardDiagram(fit)), fit.pairs().iloc[0]
    page.mouse.move(*on_page(page, marks(page, ".mds-cloud")[0], ".mds-chart > svg"))
    expect(page.locator(".mds-caption")).to_contain_text(f"{worst['first']} and {worst['second']}")
    expect(page.locator(".mds-edge-lit")).to_have_count(1)
    page.mouse.move(*on_page(page, marks(page)[0]))
    settle(page)
    assert len(marks(page, ".mds-chart .mds-ring")) == 20
    corners = np.array(re.findall(r"([\d.]+) ([\d.]+)", page.locator("path.mds-curve").get_attribute("d")), dtype=float)
    moves = np.diff(corners, axis=0) * [1, -1]
    assert (moves >= 0).all()
    assert (moves.min(axis=1) == 0).all()


def test_gowers_columns_switch_off_and_on(show):
    flowers = mdscore.datasets.flowers()
    page = show(w.GowerColumns(flowers), reduced_motion="reduce")
    press(page, *flowers.columns.drop("height"))
    assert abs(np.corrcoef(pdist(marks(page)), pdist(flowers[["height"]]))[0, 1]) > 0.9999
    press(page, "height")
    expect(page.locator(".mds-note")).to_have_text("At least one must stay on.")
