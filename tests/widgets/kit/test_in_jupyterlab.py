import numpy as np
from pages import brightness, marks, on_page, press, serious_findings, settle
from playwright.sync_api import expect

import mdswidgets

IMPORTS = "import mdscore, mdswidgets\nfrom mdscore import datasets\n"


def test_clicks_reach_python_and_python_reaches_the_picture(lab):
    notebook = lab(
        IMPORTS + "w = mdswidgets.ClassicalScaling(datasets.dogs_and_wolves())\nseen = []\n"
        "w.observe(lambda change: seen.append(change.new), 'constant')\nw",
        "print(seen, w.n_components, w.embedding.eigenvalues.round(1))",
        "w.constant = 16.626",
        "w.data = datasets.uscities()",
    )
    widget = notebook.run(0)
    press(widget, "â = 11", "m = 3")
    expect(notebook.run(1)).to_contain_text("[11.0] 3 [4958.2 2093.9  662.7]")

    notebook.run(2)
    expect(widget.locator(".mds-bars")).to_contain_text("5587.6")
    expect(widget.locator("[aria-pressed=true]")).to_have_text("m = 3")

    widget.get_by_role("spinbutton").fill("0.5")
    widget.get_by_role("spinbutton").press("Enter")
    expect(widget.locator(".mds-bars")).to_contain_text("3869.5")
    expect(widget.locator(".mds-note")).to_be_empty()

    notebook.run(3)
    expect(widget.locator(".mds-bars")).to_contain_text("9582144")
    expect(widget.get_by_role("button", name="a = 40")).to_be_visible()

    notebook.theme("JupyterLab Dark")
    expect(widget.locator(".mds")).to_have_css("background-color", "rgb(17, 17, 17)")
    expect(widget.locator(".mds-negative td").last).to_have_css("color", "rgb(255, 138, 143)")
    notebook.theme("JupyterLab Light")


def test_a_dragged_point_descends_again_when_let_go(lab):
    widget = lab(IMPORTS + "mdswidgets.DragStress(datasets.eurodist())").run(0)
    expect(widget.locator(".mds-note")).to_contain_text("the descent starts again")
    settle(widget.page)
    mouse, athens = widget.page.mouse, marks(widget)[0]
    mouse.move(*on_page(widget, athens))
    mouse.down()
    mouse.move(*on_page(widget, athens + np.array([-60, -60])), steps=3)
    expect(widget.locator(".mds-caption")).not_to_contain_text("Stress 0.0722")
    mouse.up()
    expect(widget.locator(".mds-caption")).to_contain_text("Stress 0.0722")


def run_cleanly(notebook):
    notebook.run_all()
    page = notebook.page
    expect(page.locator(".jp-InputPrompt", has_text="*")).to_have_count(0, timeout=120_000)
    settle(page)
    expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr'], mjx-merror")).to_have_count(0)
    return page


def test_every_widget_is_accessible_in_both_of_labs_themes(lab):
    notebook = lab(chapter="reference/gallery.ipynb")
    page = run_cleanly(notebook)
    expect(page.locator(".mds")).to_have_count(len(mdswidgets.__all__))
    for theme, is_dark in (("JupyterLab Dark", True), ("JupyterLab Light", False)):
        notebook.theme(theme)
        assert serious_findings(page, ".mds") == []
        assert (brightness(page.locator(".mds").first) < 128) == is_dark


def test_a_chapters_plots_follow_labs_theme(lab):
    notebook = lab(chapter="03-power-method.ipynb")
    plot = run_cleanly(notebook).locator(".jp-RenderedImage img").first
    notebook.theme("JupyterLab Dark")
    assert brightness(plot) < 40
    notebook.theme("JupyterLab Light")
    assert brightness(plot) > 240
