import { html, polyline, svg } from "../dom.js";
import { status } from "../views/controls.js";
import { edges } from "../views/layers.js";
import { MapView } from "../views/map.js";
import { turning } from "../views/turning.js";
import { defineWidget } from "../widget.js";

/** @import { GlobeScene } from "../scenes" */
/** @import { Scope } from "../scope.js" */

/** Hide what lies on the far side, and draw the rim and the near half of the grid. */
function ball(radius, grid) {
  return (view, screen) => {
    for (const position of screen) position.hidden = position[2] < 0;
    const [cx, cy] = view.toScreen([0, 0, 0]);
    const visible = grid.map((ends) => ends.map(view.toScreen)).filter((ends) => ends.every((end) => end[2] >= 0));
    return [
      svg("circle", { class: "mds-guide", cx, cy, r: radius * view.scale }),
      svg("path", { class: "mds-guide", d: visible.map(polyline).join("") }),
    ];
  };
}

/**
 * @param {Scope} scope
 * @param {GlobeScene} scene
 */
function build(scope, scene) {
  const globe = new MapView(scope, { ...scene.map, scaleBar: false, reach: 1 });
  const flat = new MapView(scope, scene.map);
  const [turner, readout] = [turning([globe]), status("mds-note mds-steady")];
  globe.layers.push(ball(1, scene.grid));
  flat.layers.push((_, screen) =>
    edges(flat.pointed === null ? [] : [[flat.pointed, scene.worst[flat.pointed][0], "wrong"]], screen),
  );
  globe.show(scene.sphere);
  flat.show(scene.flat);
  turner.enable(true, [0, 20]);
  globe.pointListeners.push((i) => flat.point(i));
  flat.pointListeners.push((i) => {
    globe.point(i);
    flat.compared = i === null ? [] : [scene.worst[i][0]];
    if (i !== null) readout.textContent = scene.worst[i][1];
  });
  readout.textContent = "Point at an object to see the pair that the flat map gets most wrong for it.";
  return [
    turner.element,
    html("div", { class: "mds-panels" }, globe.element, flat.element),
    html("p", {}, scene.description),
    readout,
  ];
}

export default defineWidget(build);
