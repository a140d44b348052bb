"""Reading a widget off the screen."""

import io
import re
from itertools import combinations

import numpy as np
from helpers import ROOT
from PIL import Image

BUILT = ROOT / "_build/html"


def chapter(name):
    return (BUILT / "book" / f"{name}.html").as_uri()


def settle(page):
    """Wait until the widgets are drawn and nothing is moving."""
    page.wait_for_selector(".mds")
    page.evaluate("() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    page.wait_for_function("!document.querySelector('[data-moving]')")


def press(widget, *names):
    for name in names:
        widget.get_by_role("button", name=name, exact=True).click()
    settle(getattr(widget, "page", widget))


def slide(widget, name, position):
    widget.get_by_role("slider", name=name, exact=True).fill(str(position))
    settle(getattr(widget, "page", widget))


def marks(widget, selector=".mds-map .mds-mark"):
    """Screen positions of the points, group by group."""
    paths = "".join(widget.locator(selector).evaluate_all("(all) => all.map((path) => path.getAttribute('d'))"))
    return np.array(re.findall(r"M(-?[\d.]+) (-?[\d.]+)", paths), dtype=float)


def on_page(widget, position, selector=".mds-map > svg"):
    """A position in a drawing as the mouse needs it."""
    drawing = widget.locator(selector).first
    drawing.scroll_into_view_if_needed()
    box = drawing.bounding_box()
    return box["x"] + position[0], box["y"] + position[1]


def overlapping_labels(widget):
    boxes = widget.locator(".mds-label").evaluate_all(
        """(all) => all.map((label) => {
          const box = label.getBBox();
          return [label.textContent, box.x, box.y, box.width, box.height];
        })"""
    )
    return [
        (a[0], b[0])
        for a, b in combinations(boxes, 2)
        if all(min(a[k] + a[k + 2], b[k] + b[k + 2]) - max(a[k], b[k]) > 0.5 for k in (1, 2))
    ]


def brightness(element):
    """The median grey level of an element as it is drawn, from 0 to 255."""
    return np.median(Image.open(io.BytesIO(element.screenshot())).convert("L"))


def serious_findings(page, selector):
    """What axe-core holds against these elements."""
    page.add_script_tag(path=ROOT / "node_modules/axe-core/axe.min.js")
    findings = page.evaluate("(selector) => axe.run(selector)", selector)["violations"]
    return [(f["id"], f["nodes"][0]["html"]) for f in findings if f["impact"] in ("serious", "critical")]


def sideways_scroll(page):
    return page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")


def choose(page, label, option):
    page.get_by_role("combobox", name=label, exact=True).select_option(label=option)
    settle(getattr(page, "page", page))


def lasso(widget, centre, reach=12):
    press(widget, "Lasso")
    mouse = getattr(widget, "page", widget).mouse
    corners = [on_page(widget, centre + reach * np.array(step)) for step in [(-1, -1), (1, -1), (1, 1), (-1, 1)]]
    mouse.move(*corners[0])
    mouse.down()
    for corner in corners[1:]:
        mouse.move(*corner)
    mouse.up()
