"""What someone does with the Explorer, step by step, in a real JupyterLab on a laptop's screen."""

import re

import nbformat
import numpy as np
import pandas as pd
from helpers import cloud
from pages import choose, lasso, marks, on_page, press, serious_findings, settle
from playwright.sync_api import expect
from scipy.spatial.distance import pdist

import mdscore

IMPORTS = "import ipywidgets, mdscore, mdswidgets\nfrom mdscore import datasets\n"
LAPTOP = (1280, 800)
# Iterative fits wait for as long as a file is there.
SLOW_FITS = """
import os, time
from mdswidgets._explorer.exploration import Exploration
fit = Exploration._fit
def slow_fit(self, choice):
    while choice.method != "classical" and os.path.exists({gate!r}):
        time.sleep(0.05)
    return fit(self, choice)
Exploration._fit = slow_fit
"""


def opened(notebook):
    """The widget of the first cell, once its kernel has answered."""
    widget = notebook.run(0)
    expect(widget.locator("fieldset:enabled")).to_have_count(2, timeout=30_000)
    return widget


def alert(widget):
    return widget.locator("[role=alert]:not(:empty)")


def shown(widget, label):
    return widget.get_by_role("combobox", name=label, exact=True).locator("option:checked")


def upload(widget, path, label="Upload"):
    widget.get_by_label(label, exact=True).set_input_files(path)


def test_selecting_editing_undoing_and_saving(lab):
    notebook = lab(
        IMPORTS + "w = mdswidgets.Explorer(datasets.eurodist())\nipywidgets.VBox([ipywidgets.Label('Roads'), w])",
        "print(w.selection, w.method, round(w.embedding.stress, 4))",
        "print((w.data.values != datasets.eurodist().values).sum(), w.data.to_frame().loc['Rome', 'Paris'])",
        size=LAPTOP,
    )
    widget, page = opened(notebook), notebook.page
    caption = widget.locator(".mds-caption")
    choose(widget, "Method", "metric")
    expect(caption).to_contain_text("Stress 0.0722")
    settle(page)
    page.mouse.click(*on_page(widget, marks(widget)[0]))
    expect(widget.get_by_text("1 selected")).to_be_visible()
    page.keyboard.type("dd")
    page.keyboard.press("Control+s")
    page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty", timeout=10_000)
    cells = nbformat.read(notebook.path, 4).cells
    assert (len(cells), len(cells[0].outputs)) == (3, 1)
    expect(notebook.run(1)).to_contain_text("['Athens'] metric 0.0722")
    settle(page)
    lasso(widget, marks(widget)[19])
    expect(notebook.run(1)).to_contain_text("['Stockholm']")

    widget.get_by_role("combobox", name="Method").evaluate("(menu) => menu.scrollIntoView()")
    last_residual = widget.get_by_role("group", name="Largest residuals").get_by_role("button").last
    last_residual.click()
    for part in (widget.get_by_role("combobox", name="Method"), widget.locator(".mds-map > svg"), last_residual):
        expect(part).to_be_in_viewport(ratio=0.95)

    press(widget, "Edit")
    assert " – ".join(widget.get_by_label(end, exact=True).input_value() for end in ("From", "To")) in (
        widget.locator(".mds-list button").last.text_content()
    )
    widget.get_by_label("From", exact=True).fill("Rome")
    widget.get_by_label("To", exact=True).fill("Paris")
    widget.get_by_label("New value").fill("-5")
    press(widget, "Set cell")
    expect(alert(widget)).to_contain_text("is -5")
    expect(caption).to_contain_text("Stress 0.0722")
    for typed, report in [("9000", "was 1476, and is now 9000."), ("900,5", "was 9000, and is now 900.5.")]:
        widget.get_by_label("New value").fill(typed)
        widget.get_by_label("New value").press("Enter")
        expect(widget.get_by_text(f"Rome – Paris {report}")).to_be_visible()
    expect(alert(widget)).to_have_count(0)
    expect(notebook.run(2)).to_contain_text("2 900.5")
    press(widget, "Undo")
    expect(widget.get_by_label("New value")).to_have_attribute("placeholder", "now 9000")
    press(widget, "Undo")
    expect(caption).to_contain_text("Stress 0.0722")
    expect(widget.get_by_role("button", name="Undo")).to_be_hidden()
    expect(notebook.run(2)).to_contain_text("0 1476")


def test_from_empty_through_files_of_every_kind(lab, tmp_path):
    notebook = lab(IMPORTS + "w = mdswidgets.Explorer()\nw", "print(w.data.condensed().round(2))", size=LAPTOP)
    widget = opened(notebook)
    labels, legend = widget.locator(".mds-map .mds-label"), widget.locator(".mds-map .mds-legend")
    widget.get_by_label("Or paste").fill("Ås\nB\t3\nC\t4\t5")
    press(widget, "Use pasted table")
    expect(labels).to_have_text(["Ås", "B", "C"])

    with pd.ExcelWriter(tmp_path / "two.xlsx") as book:
        mdscore.datasets.uscities().to_frame().to_excel(book, sheet_name="air")
        mdscore.datasets.dogs_and_wolves().to_frame().to_excel(book, sheet_name="dogs")
    upload(widget, tmp_path / "two.xlsx")
    expect(alert(widget)).to_contain_text("“Sheet")
    for part in (alert(widget), widget.get_by_label("Upload")):
        expect(part).to_be_in_viewport(ratio=0.95)
    assert serious_findings(notebook.page, ".mds") == []
    widget.get_by_label("Sheet").fill("air")
    press(widget, "Read again")
    expect(widget.get_by_text("Read two.xlsx as dissimilarities, for 10 objects.")).to_be_visible()
    widget.get_by_label("Sheet").fill("")

    choose(widget, "The table holds", "similarities from 0 to 1")
    for first, last in [("P", "0.6"), ("Q", "0.7")]:
        (tmp_path / "alike.csv").write_text(f"{first}\nB,0.9\nC,0.75,{last}")
        upload(widget, tmp_path / "alike.csv")
        expect(labels.first).to_have_text(first)
    expect(notebook.run(1)).to_contain_text("[0.1 0.25 0.3 ]")

    choose(widget, "The table holds", "features, a named row per object")
    choose(widget, "Compare rows by", "Bray–Curtis")
    mdscore.datasets.dune().to_csv(tmp_path / "dune.csv")
    mdscore.datasets.dune_environment()[::-1].to_csv(tmp_path / "sites.csv")
    upload(widget, tmp_path / "dune.csv")
    expect(widget.locator(".mds-main")).to_contain_text("MDS1 (37.4 %")
    upload(widget, tmp_path / "sites.csv", "Metadata")
    choose(widget, "Colour", "Management")
    choose(widget, "Metric", "Euclidean")
    expect(widget.locator(".mds-main")).to_contain_text("MDS1 (29.5 % of the trace)")  # as vegan's rda(dune)
    expect(legend).to_have_text("ManagementBFHFNMSF")

    choose(widget, "The table holds", "dissimilarities")
    mdscore.Dissimilarities(pdist(cloud(12)), np.arange(1, 13)).to_frame().to_csv(tmp_path / "twelve.csv")
    upload(widget, tmp_path / "twelve.csv")
    expect(widget.get_by_text("for 12 objects. The last table's metadata is gone.")).to_be_visible()
    expect(legend).to_be_empty()
    press(widget, "Undo")
    expect(legend).to_have_text("ManagementBFHFNMSF")


def test_computing_lasts_as_long_as_the_fit_and_no_longer(lab, tmp_path):
    gate = tmp_path / "gate"
    notebook = lab(
        IMPORTS + SLOW_FITS.format(gate=str(gate)) + "w = mdswidgets.Explorer(datasets.eurodist(), n_components=3)\nw",
        "print(w.method, w.n_components, w.axes, w.color)",
    )
    widget = opened(notebook)
    computing = widget.get_by_text("Computing…")

    gate.touch()
    choose(widget, "Method", "metric")
    choose(widget, "Dimensions", "2")
    choose(widget, "Axes", "1 and 3")
    choose(widget, "Colour", "share of stress (%)")
    expect(computing).to_be_visible()
    expect(shown(widget, "Method")).to_have_text("metric")
    gate.unlink()
    expect(computing).to_be_hidden()
    expect(notebook.run(1)).to_contain_text("metric 2 [1, 2] share of stress (%)")
    expect(shown(widget, "Axes")).to_have_text("1 and 2")

    gate.touch()
    choose(widget, "Method", "non-metric")
    notebook.page.wait_for_timeout(300)
    notebook.tell_kernel("interrupt")
    expect(alert(widget)).to_contain_text("interrupted")
    expect(computing).to_be_hidden()
    expect(shown(widget, "Method")).to_have_text("metric")
    expect(notebook.run(1)).to_contain_text("metric 2")

    choose(widget, "Method", "non-metric")
    expect(computing).to_be_visible()
    notebook.tell_kernel("restart")
    expect(alert(widget)).to_contain_text(re.compile("stopped or restarted"), timeout=20_000)
    expect(computing).to_be_hidden()
    expect(shown(widget, "Method")).to_have_text("metric")
