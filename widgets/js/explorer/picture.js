// The map of one set of objects, with everything that is tied to it.
import { fill, html } from "../dom.js";
import { clamp } from "../numbers.js";
import { button, row, status } from "../views/controls.js";
import { MapView } from "../views/map.js";
import { zooming } from "../views/zooming.js";
import { saveCsv, saveSvg } from "./downloads.js";
import { MisfitView } from "./misfit.js";
import { OverlayView } from "./overlays.js";
import { selecting } from "./selecting.js";
import { shownAxes } from "./settings.js";

/** @import { DrawnFit, ExplorerTraits } from "../scenes" */
/** @import { Scope } from "../scope.js" */

const ARROWS = ["→", "↑"];

export class Picture {
  /** @type {DrawnFit} */
  fit;
  axisNames = [];
  axesLine = html("div", { class: "mds-legend mds-name" });

  /** @param {Scope<ExplorerTraits>} scope */
  constructor(scope, onPair) {
    const readout = status("mds-note mds-steady");
    // Low enough for the menus, the map and its tools to share a laptop's screen.
    const map = new MapView(scope, scope.get("_scene").map, (width) => clamp(0.8 * width, 300, 390));
    const selection = selecting(scope, map);
    this.scope = scope;
    this.map = map;
    this.misfit = new MisfitView(scope, map, readout, onPair);
    this.overlays = new OverlayView(scope, map);
    const downloads = [
      button("Download SVG", () => {
        this.misfit.release();
        saveSvg(map, this.axisNames);
      }),
      button("Download CSV", () => saveCsv(map.labels, this.fit, scope.get("_selected"))),
    ];
    this.elements = [map.element, this.axesLine, this.overlays.element, readout];
    this.tools = row(
      zooming(map, () => !selection.isLassoing()),
      selection.elements,
    );
    this.downloads = html("div", { class: "mds-buttons mds-downloads" }, downloads);
  }

  /** @param {DrawnFit} fit */
  show(fit) {
    const [scene, color] = [this.scope.get("_scene"), this.scope.get("color")];
    const [across, up] = shownAxes(this.scope).map((axis) => axis - 1);
    this.map.show(fit.points.map((point) => [point[across], point[up] ?? 0]));
    this.map.setGroups(color === null ? null : (scene.groups[scene.colors.indexOf(color)] ?? fit.misfit?.groups));
    this.overlays.show();
    this.axisNames = [fit.axisNames[across], fit.axisNames[up]].filter(Boolean);
    fill(
      this.axesLine,
      this.axisNames.map((name, k) => html("span", {}, `${ARROWS[k]} ${name}`)),
    );
    if (fit !== this.fit) this.misfit.show(fit.misfit);
    this.fit = fit;
  }
}
