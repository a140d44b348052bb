import { html } from "../dom.js";
import { button } from "../views/controls.js";

/**
 * Panels, by name, of which one is on show.
 * @param {Record<string, HTMLElement>} panels
 */
export function tabs(panels) {
  const names = Object.keys(panels);
  const buttons = names.map((name) => button(name, () => show(name)));
  const bar = html("div", { class: "mds-buttons mds-tabs", role: "group", "aria-label": "Panel" }, buttons);
  let [offered, open] = [[], null];

  function show(wanted) {
    open = offered.includes(wanted) ? wanted : offered[0];
    bar.hidden = offered.length < 2;
    names.forEach((name, k) => {
      buttons[k].hidden = !offered.includes(name);
      buttons[k].ariaPressed = String(name === open);
      panels[name].hidden = name !== open;
    });
  }

  /** Offer only these. If the open panel goes, `standIns` may name the one to take its place. */
  function offer(available, standIns) {
    offered = available;
    show(offered.includes(open) ? open : standIns[open]);
  }
  return { element: html("div", { class: "mds-side" }, bar, Object.values(panels)), offer };
}
