import { html } from "../dom.js";
import { status } from "../views/controls.js";
import { MapView } from "../views/map.js";
import { ShepardView } from "../views/shepard.js";
import { zooming } from "../views/zooming.js";
import { defineWidget } from "../widget.js";

/** @import { ShepardScene } from "../scenes" */
/** @import { Scope } from "../scope.js" */

/**
 * @param {Scope} scope
 * @param {ShepardScene} scene
 */
function build(scope, scene) {
  const map = new MapView(scope, scene.map);
  const readout = status();
  const shepard = new ShepardView(scope, map, readout);
  map.show(scene.points);
  shepard.show(scene.shepard);
  readout.textContent = "Point at a dot to find its pair on the map, or at an object to find its dots.";
  const main = html("div", { class: "mds-main" }, map.element, zooming(map));
  return [html("p", {}, scene.description), html("div", { class: "mds-panels" }, main, shepard.element), readout];
}

export default defineWidget(build);
