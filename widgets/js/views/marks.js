// The shapes and colours of points. Groups differ in shape, and values in size, as well as in colour.
import { fill, html, svg } from "../dom.js";

/** @import { Groups } from "../scenes" */

const COLOURS = 8;
const POLYGONS = [
  null,
  [0, -1.3, 1.2, 0.9, -1.2, 0.9],
  [-0.9, -0.9, 0.9, -0.9, 0.9, 0.9, -0.9, 0.9],
  [0, -1.3, 1.3, 0, 0, 1.3, -1.3, 0],
  [0, 1.3, 1.2, -0.9, -1.2, -0.9],
  [0, -1.5, 0.45, -0.45, 1.5, 0, 0.45, 0.45, 0, 1.5, -0.45, 0.45, -1.5, 0, -0.45, -0.45],
  [1.3, 0, -0.9, 1.2, -0.9, -1.2],
];
// One path for many points is far cheaper than an element each, but a huge path is slow to fill.
const POINTS_PER_PATH = 100;

/** A path that draws the shape around the present position. */
function outline(shape, radius) {
  const size = (value) => Number((value * radius).toFixed(1));
  const corners = POLYGONS[shape];
  if (corners) return `m${corners.map((value, k) => size(value - (corners[k - 2] ?? 0))).join(" ")}z`;
  const r = size(1);
  return `m${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
}

/** @param {Groups | null} groups */
export function appearance(code, groups) {
  if (code < 0) return { colour: "var(--mds-muted)", shape: 5, size: 0.8 };
  if (!groups?.ordered) return { colour: `var(--mds-c${code % COLOURS})`, shape: code % POLYGONS.length, size: 1 };
  const share = code / Math.max(1, groups.names.length - 1);
  const colour = `color-mix(in oklab, var(--mds-c1) ${Math.round(100 * share)}%, var(--mds-c0))`;
  return { colour, shape: 0, size: 0.65 + 0.8 * share };
}

export function markRadius(count) {
  return Math.max(1.8, Math.min(5, 11 / count ** 0.25));
}

export function marks(positions, radius, { colour = null, shape = 0, size = 1 }, attributes = {}) {
  const glyph = outline(shape, radius * size);
  const paths = [];
  for (let start = 0; start < positions.length; start += POINTS_PER_PATH) {
    const batch = positions.slice(start, start + POINTS_PER_PATH);
    const d = batch.map(([x, y]) => `M${Math.round(10 * x) / 10} ${Math.round(10 * y) / 10}${glyph}`).join("");
    paths.push(svg("path", { d, style: colour && `fill:${colour}`, ...attributes }));
  }
  return paths;
}

/**
 * Marks for these objects.
 * @param {Groups | null} groups
 */
export function groupMarks(objects, screen, radius, groups) {
  const members = new Map();
  for (const i of objects) {
    const code = groups ? groups.codes[i] : 0;
    if (!members.has(code)) members.set(code, []);
    members.get(code).push(screen[i]);
  }
  return [...members].flatMap(([code, positions]) =>
    marks(positions, radius, appearance(code, groups), { class: "mds-mark" }),
  );
}

/** @param {Groups | null} groups */
export function legendEntries(groups) {
  if (!groups) return [];
  const entries = groups.names.map((name, code) => ({ name, look: appearance(code, groups) }));
  return groups.codes.includes(-1) ? [...entries, { name: "no value", look: appearance(-1, groups) }] : entries;
}

/** @param {Groups | null} groups */
export function showLegend(element, groups) {
  const entries = legendEntries(groups).map(({ name, look }) =>
    html("span", {}, svg("svg", { width: 16, height: 16, "aria-hidden": true }, marks([[8, 8]], 5, look)), name),
  );
  fill(element, groups?.title && html("span", { class: "mds-name" }, groups.title), entries);
}
