import { html, polyline, svg } from "../dom.js";
import { frameControls } from "../frames.js";
import { status } from "../views/controls.js";
import { MapView } from "../views/map.js";
import { turning } from "../views/turning.js";
import { defineWidget } from "../widget.js";

/** Triangles from back to front, darker as they turn away. */
function triangles({ vertices, faces }, colours, view) {
  const screen = vertices.map((vertex) => view.toScreen(vertex));
  const drawn = faces.map((face, k) => {
    const corners = face.map((vertex) => screen[vertex]);
    const [u, v] = [1, 2].map((i) =>
      corners[i].map((value, axis) => (value - corners[0][axis]) * (axis === 2 ? view.scale : 1)),
    );
    const normal = [0, 1, 2].map(
      (axis) => u[(axis + 1) % 3] * v[(axis + 2) % 3] - u[(axis + 2) % 3] * v[(axis + 1) % 3],
    );
    const light = 0.6 + (0.4 * Math.abs(normal[2])) / (Math.hypot(...normal) || 1);
    const colour = `rgb(${colours[k].map((channel) => Math.round(channel * light)).join()})`;
    return { depth: corners[0][2] + corners[1][2] + corners[2][2], d: `${polyline(corners)}z`, colour };
  });
  drawn.sort((a, b) => a.depth - b.depth);
  return drawn.map(({ d, colour }) => svg("path", { d, fill: colour, stroke: colour, "stroke-width": 0.6 }));
}

export default defineWidget((scope, scene) => {
  const caption = status();
  const maps = [0, 1].map(() => new MapView(scope, { ...scene.map, scaleBar: false, reach: scene.reach }));
  const turner = turning(maps);
  let sides;
  maps.forEach((map, side) => {
    map.markScale = 0.5;
    map.layers.push((view) => triangles(sides[side], sides[side].colours, view));
    map.pointListeners.push((i) => maps[1 - side].point(i));
  });
  const controls = frameControls(scope, scene, (frame) => {
    sides = ["source", "target"].map((name) => ({ ...frame[name], faces: frame[`${name}Faces`] }));
    for (const [side, map] of maps.entries()) map.show(sides[side].samples, false);
    caption.textContent = frame.caption;
  });
  turner.enable(true, [20, 30]);
  return [
    controls,
    turner.element,
    html(
      "div",
      { class: "mds-panels" },
      maps.map((map) => map.element),
    ),
    caption,
  ];
});
