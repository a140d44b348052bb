"""What every widget owes every reader, checked on its saved page."""

import re

import pytest
from gallery import GALLERY, widget
from pages import marks, on_page, overlapping_labels, serious_findings, settle, sideways_scroll

import mdswidgets

every_widget = pytest.mark.parametrize("name", GALLERY)


def test_the_gallery_is_complete():
    assert sorted(GALLERY) == sorted(mdswidgets.__all__)


@every_widget
@pytest.mark.parametrize(("scheme", "width"), [("light", 800), ("dark", 360)])
def test_accessible_and_safe(show, name, scheme, width):
    page = show(widget(name), width, color_scheme=scheme)
    assert serious_findings(page, ".mds") == []
    assert sideways_scroll(page) == 0
    assert page.locator("img").count() == 0
    assert all(overlapping_labels(drawing) == [] for drawing in page.locator(".mds-map").all())


@every_widget
def test_every_control_answers_the_keyboard(show, name):
    page = show(widget(name), reduced_motion="reduce")
    controls = page.locator(
        "button:enabled:visible, input[type=range]:visible, .mds-controls:first-child select:visible"
    )
    used = 0
    for control in controls.element_handles():
        # These do nothing visible at the start, or save a file.
        if not control.is_visible() or control.text_content().startswith(("Back", "Download", "Whole map", "Reset")):
            continue
        if control.get_attribute("aria-pressed") == "true" and (name != "GowerColumns" or used):
            continue
        before = page.locator(".mds").inner_html()
        control.focus()
        at_end = control.evaluate("(el) => el.value === el.max || el.selectedIndex === el.length - 1")
        page.keyboard.press("Enter" if control.get_attribute("type") == "button" else "Home" if at_end else "End")
        settle(page)
        assert page.locator(".mds").inner_html() != before, control.text_content()
        used += 1
    assert used > 0


@every_widget
def test_touch_and_reduced_motion(show, name):
    page = show(widget(name), 360, has_touch=True, reduced_motion="reduce")
    before = page.locator(".mds").inner_html()
    control = page.locator("button[aria-pressed=false]:enabled:visible, input[type=range]:visible")
    if control.count():
        control.first.tap(position={"x": control.first.bounding_box()["width"] - 9, "y": 15})
    elif (button := page.get_by_role("button", name=re.compile("Zoom in|Swap|^0$"))).count():
        button.tap()
    else:
        page.touchscreen.tap(*on_page(page, marks(page)[-1]))
    page.evaluate("() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert page.locator("[data-moving]").count() == 0
    assert page.locator(".mds").inner_html() != before


@every_widget
def test_text_stands_in_where_scripts_do_not_run(visit, tmp_path, name):
    widget(name).save_html(tmp_path / "page.html")
    page = visit((tmp_path / "page.html").as_uri(), java_script_enabled=False)
    assert len(page.locator(".mds-fallback").inner_text()) > 80
    assert page.locator("img").count() == 0


@every_widget
def test_a_removed_view_leaves_nothing_behind(show, name):
    """Whether the host aborts a signal or, as anywidget did before 0.11, calls what the hooks return."""
    left = show(widget(name)).evaluate(
        """async () => {
          const state = JSON.parse(document.querySelector("script[type*=widget-state]").textContent).state.widget.state;
          delete state._anywidget_id;
          const widget = await import(URL.createObjectURL(new Blob([state._esm], { type: "text/javascript" })));
          const held = new Set();
          window.ResizeObserver = class extends ResizeObserver {
            observe(element) { held.add(this); super.observe(element); }
            disconnect() { held.delete(this); super.disconnect(); }
          };
          let listeners = 0;
          const model = { get: (name) => state[name], on: () => listeners++, off: () => listeners--, send() {} };
          return [new AbortController(), null].map((controller) => {
            const el = document.body.appendChild(document.createElement("div"));
            const [hooks, signal] = [widget.default(), controller?.signal];
            const cleanups = [hooks.initialize({ model, signal }), hooks.render({ model, el, signal })];
            const drawn = el.children.length;
            if (controller) controller.abort();
            else for (const cleanup of cleanups) cleanup();
            return [drawn, listeners, held.size, el.children.length];
          });
        }"""
    )
    assert left == [[1, 0, 0, 0]] * 2
