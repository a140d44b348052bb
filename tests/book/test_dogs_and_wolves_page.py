"""The scaling widget in the built book, opened from disk with no kernel."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pages import chapter, marks, overlapping_labels, press, settle, slide
from playwright.sync_api import expect
from scipy.spatial.distance import pdist

import mdscore


@pytest.fixture
def widget(visit):
    page = visit(chapter("06-dogs-and-wolves"))
    settle(page)
    return page.locator("[data-widget=ClassicalScaling]")


def cells(widget, kind=""):
    return widget.locator(f"td[data-row]{kind}").all_text_contents()


@pytest.mark.parametrize(
    ("name", "spectrum", "share", "verdict"),
    [
        (
            "a = 0",
            "3820.5 1320.6 316.5 12.5 0.0 −187.2",
            "97.3",
            "not positive semi-definite: 1 eigenvalue is negative (−3.5",
        ),
        (
            "â = 11",
            "4958.2 2093.9 662.7 189.6 0.0 −93.3",
            "90.3",
            "not positive semi-definite: 1 eigenvalue is negative (−1.2",
        ),
        ("a = 17", "5630.6 2568.2 903.5 335.4 7.3 0.0", "86.8", "G is positive semi-definite"),
    ],
)
def test_buttons_show_the_published_spectra(widget, name, spectrum, share, verdict):
    press(widget, name)
    assert widget.locator("[aria-pressed=true]").all_text_contents() == [name, "m = 2"]
    assert widget.locator(".mds-bars td:nth-child(3)").all_text_contents() == spectrum.split()
    assert widget.locator(".mds-negative").count() == spectrum.count("−")
    expect(widget.locator(".mds-caption")).to_contain_text(verdict)
    expect(widget.locator(".mds-caption")).to_contain_text(f"The 2 axes carry {share}")


def test_the_table_of_distances(widget, dogs):
    assert " ".join(cell.split()[0] for cell in cells(widget)) == "18 66 36 29 41 80 35 27 39 62 65 64 8 5 13"
    assert cells(widget, ".mds-miss") == ["18 (4)", "5 (24)", "13 (21)"]
    expect(widget.locator(".mds-miss").first).to_have_css("color", "rgb(192, 28, 40)")
    press(widget, "â = 11", "m = 3")
    assert cells(widget, ".mds-miss") == ["13 (22)"]
    press(widget, "a = 17", "m = 4")
    assert cells(widget) == [f"{value:.0f} ({value:.0f})" for value in dogs.condensed() + 17]


def test_the_map_is_true_to_scale_and_tells_skull_from_teeth(widget, dogs):
    ratios = pdist(marks(widget)) / pdist(mdscore.classical_mds(dogs).coordinates)
    assert_allclose(ratios, ratios.mean(), rtol=0.01)
    skull, teeth = widget.locator(".mds-mark").all()
    assert skull.get_attribute("style") != teeth.get_attribute("style")
    assert ("a" in skull.get_attribute("d"), "a" in teeth.get_attribute("d")) == (True, False)
    for m in range(1, 5):
        press(widget, f"m = {m}")
        assert set(dogs.labels) <= set(widget.locator(".mds-label").all_text_contents())
        assert overlapping_labels(widget) == []


def test_pointing_at_a_cell_lights_its_edge(widget):
    widget.locator(".mds-miss").nth(1).hover()
    edge = widget.locator(".mds-edge-lit")
    ends = [float(edge.get_attribute(name)) for name in ("x1", "y1", "x2", "y2")]
    assert_allclose(ends, marks(widget)[[3, 5]].ravel(), atol=0.1)


def test_the_map_glides(widget):
    seen = widget.evaluate(
        """async (widget) => {
          [...widget.querySelectorAll("button")].find((button) => button.textContent === "a = 17").click();
          const shapes = new Set();
          for (let frame = 0; frame < 20; frame++) {
            await new Promise(requestAnimationFrame);
            shapes.add(widget.querySelector(".mds-mark").getAttribute("d"));
          }
          return shapes.size;
        }"""
    )
    assert seen > 2


def test_the_slider_runs_to_a_near_simplex_without_a_flip(widget):
    widget.page.emulate_media(reduced_motion="reduce")
    previous = marks(widget)
    for position in range(1, int(widget.get_by_role("slider", name="a", exact=True).get_attribute("max")) + 1):
        slide(widget, "a", position)
        current = marks(widget)
        assert np.abs(current - previous).max() < 25
        previous = current
    shares = [float(text[:-2]) for text in widget.locator(".mds-bars td:nth-child(4)").all_text_contents()]
    assert_allclose(shares[:5], 20, atol=2)


def test_three_axes_can_be_turned(widget):
    expect(widget.get_by_role("slider", name="Turn")).to_be_hidden()
    press(widget, "â = 11", "m = 3")
    slide(widget, "Tilt", 0)
    slide(widget, "Turn", 90)
    fourth, fifth, sixth = marks(widget)[3:, 0]
    assert (sixth - fifth) / (fifth - fourth) == pytest.approx((19.0 + 6.2) / (15.5 - 6.2), rel=0.02)


def test_a_value_between_frames_says_that_it_needs_a_kernel(widget):
    widget.get_by_role("spinbutton").fill("12.4")
    widget.get_by_role("spinbutton").press("Enter")
    expect(widget.locator(".mds-note")).to_contain_text("12.4 needs a running Python kernel")
    expect(widget.get_by_role("spinbutton")).to_have_value("12")
