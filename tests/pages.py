"""Reading a widget off the screen."""

import re
from itertools import combinations

import numpy as np
from helpers import ROOT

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


def sideways_scroll(page):
    return page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")
