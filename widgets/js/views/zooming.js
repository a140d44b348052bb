import { html } from "../dom.js";
import { clamp } from "../numbers.js";
import { button } from "./controls.js";
import { ARROW_KEYS } from "./surface.js";

/** Zoom with buttons, Ctrl and the wheel, or a trackpad pinch; pan by dragging or with Shift and the arrows. */
export function zooming(map, mayDrag = () => true) {
  function place(zoom, pan) {
    Object.assign(map, { zoom, pan: zoom === 1 ? [0, 0] : pan });
    map.svg.classList.toggle("mds-zoomed", zoom > 1);
    map.repaint();
  }
  function zoomBy(factor, fixed = map.screen[map.pointed ?? map.emphasized[0]]) {
    const zoom = clamp(map.zoom * factor, 1, 4096);
    const offset = fixed ? [fixed[0] - map.width / 2, fixed[1] - map.height / 2] : [0, 0];
    place(
      zoom,
      offset.map((gap, axis) => gap + ((map.pan[axis] - gap) * zoom) / map.zoom),
    );
  }
  const panBy = ([dx, dy]) => place(map.zoom, [map.pan[0] + dx, map.pan[1] + dy]);

  map.onDrag(() => map.zoom > 1 && mayDrag() && { move: (_, change) => panBy(change) });
  map.svg.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return; // a plain wheel scrolls the page
    event.preventDefault();
    zoomBy(2 ** clamp(-event.deltaY / 100, -0.5, 0.5), map.pointerPosition(event));
  });
  map.onKey("Shift with an arrow key pans.", (event) => {
    if (!event.shiftKey || !(event.key in ARROW_KEYS)) return false;
    panBy(ARROW_KEYS[event.key].map((step) => -40 * step));
    return true;
  });
  return html(
    "div",
    { class: "mds-buttons" },
    button("Zoom in", () => zoomBy(2)),
    button("Zoom out", () => zoomBy(0.5)),
    button("Whole map", () => place(1)),
  );
}
