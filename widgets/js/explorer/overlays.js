// Outlines of the groups, their test, and arrows for the variables. Python's `Overlayer` makes them.
import { NEEDS_KERNEL } from "../kernel.js";
import { status } from "../views/controls.js";
import { outlines, polygonOf, vectors } from "../views/layers.js";
import { fitFor, hasGroups, shownAxes } from "./settings.js";

/** @import { Arrow, ExplorerTraits, Outline } from "../scenes" */
/** @import { Scope } from "../scope.js" */
/** @import { MapView } from "../views/map.js" */

export class OverlayView {
  /** @type {Outline[]} */
  outlines = [];
  /** @type {Arrow[]} */
  arrows = [];
  element = status("mds-note mds-verdict");

  /**
   * @param {Scope<ExplorerTraits>} scope
   * @param {MapView} map
   */
  constructor(scope, map) {
    this.scope = scope;
    this.map = map;
    map.layers.unshift((view) => [outlines(this.outlines, view, map.groups), vectors(this.arrows, view, "mds-arrow")]);
  }

  show() {
    const { scope } = this;
    const [made, { key }, color, kind] = [
      scope.get("_overlays"),
      fitFor(scope),
      scope.get("color"),
      scope.get("outline"),
    ];
    const [across, up] = shownAxes(scope);
    const outlined = kind !== "none" && hasGroups(scope);
    const byAxes = outlined ? made.outlines[`${key}|${kind}|${color}`] : {};
    const arrows = scope.get("arrows") ? made.arrows[key] : [];

    const inOrder = (corner) => (across < up ? corner : [corner[1], corner[0]]);
    const onAxes = (point) => [point[across - 1], point[up - 1] ?? 0];
    this.outlines = (byAxes?.[`${Math.min(across, up)},${Math.max(across, up)}`] ?? []).map((outline) => ({
      ...outline,
      corners: outline.corners.map(inOrder),
    }));
    this.arrows = (arrows ?? []).map(({ name, tail, to }) => ({ name, tail: onAxes(tail), to: onAxes(to) }));
    this.map.anchors = [...this.outlines.flatMap(polygonOf), ...this.arrows.map(({ to }) => to)];
    this.map.repaint();

    const awaited = scope.kernel.isPresent ? "Computing…" : `Drawing this ${NEEDS_KERNEL}`;
    const notes = [
      outlined && made.verdicts[color],
      scope.get("arrows") && arrows?.length === 0 && "No column of the metadata holds numbers to draw as an arrow.",
      !(byAxes && arrows) && awaited,
    ];
    this.element.textContent = notes.filter(Boolean).join(" ");
  }
}
