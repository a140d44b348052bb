import { html, polyline, svg } from "../dom.js";
import { frameControls } from "../frames.js";
import { status } from "../views/controls.js";
import { MapView } from "../views/map.js";
import { turning } from "../views/turning.js";
import { defineWidget } from "../widget.js";

/** @import { SeriesScene, Side } from "../scenes" */
/** @import { Scope } from "../scope.js" */

function cross(first, second) {
  const [[a, b, c], [x, y, z]] = [first, second];
  return [b * z - c * y, c * x - a * z, a * y - b * x];
}

/**
 * Triangles from back to front, darker as they turn away.
 * @param {Side & {faces: number[][]}} side
 */
function triangles({ vertices, faces, colours }, view) {
  const screen = vertices.map((vertex) => view.toScreen(vertex));
  const drawn = faces.map((face, k) => {
    const corners = face.map((vertex) => screen[vertex]);
    const [x0, y0, depth0] = corners[0];
    const sideTo = ([x, y, depth]) => [x - x0, y - y0, (depth - depth0) * view.scale]; // in pixels, depth too
    const normal = cross(sideTo(corners[1]), sideTo(corners[2]));
    const light = 0.6 + (0.4 * Math.abs(normal[2])) / (Math.hypot(...normal) || 1);
    const colour = `rgb(${colours[k].map((channel) => Math.round(channel * light)).join()})`;
    return { depth: corners[0][2] + corners[1][2] + corners[2][2], d: `${polyline(corners)}z`, colour };
  });
  drawn.sort((a, b) => a.depth - b.depth);
  return drawn.map(({ d, colour }) => svg("path", { d, fill: colour, stroke: colour, "stroke-width": 0.6 }));
}

/**
 * @param {Scope} scope
 * @param {SeriesScene} scene
 */
function build(scope, scene) {
  const caption = status();
  const maps = [0, 1].map(() => new MapView(scope, scene.map));
  const turner = turning(maps);
  let sides;
  maps.forEach((map, side) => {
    map.markScale = 0.5;
    map.layers.push((view) => triangles(sides[side], view));
    map.pointListeners.push((i) => maps[1 - side].point(i));
  });
  const controls = frameControls(scope, scene, (frame) => {
    sides = [
      { ...frame.source, faces: frame.sourceFaces },
      { ...frame.target, faces: frame.targetFaces },
    ];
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
}

export default defineWidget(build);
