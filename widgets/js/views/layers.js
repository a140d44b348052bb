// Things drawn beneath a map's points. Each returns elements for one paint.
import { line, polyline, setAttributes, svg } from "../dom.js";
import { distance } from "../numbers.js";
import { appearance, marks } from "./marks.js";

/** @import { Arrow, Groups, Outline } from "../scenes" */

/** An arrow whose tip stops `gap` pixels short of `to`. */
export function arrow(from, to, gap, attributes) {
  const length = distance(from.slice(0, 2), to);
  if (length <= gap + 2) return line(from, to, attributes);
  const [dx, dy] = [0, 1].map((axis) => (to[axis] - from[axis]) / length);
  const back = (along, across) => [to[0] - along * dx - across * dy, to[1] - along * dy + across * dx];
  const head = polyline([back(gap + 7, 3.5), back(gap, 0), back(gap + 7, -3.5)]);
  return svg("path", { d: polyline([from, back(gap, 0)]) + head, ...attributes });
}

/** Lines between objects, from [first, second, kind]; the kind names a style, and "arrow" has a head. */
export function edges(list, screen) {
  return list.map(([i, j, kind = "plain"]) => {
    const attributes = { class: `mds-edge mds-edge-${kind}` };
    return kind === "arrow" ? arrow(screen[i], screen[j], 5, attributes) : line(screen[i], screen[j], attributes);
  });
}

/** A hollow mark where each object should be or once was, tied to where it is. */
export function ghosts(places, view, screen) {
  const positions = places.map(view.toScreen);
  return [
    positions.map((position, i) => line(position, screen[i], { class: "mds-leader" })),
    marks(positions, 4, {}, { class: "mds-ghost" }),
  ];
}

/**
 * Named arrows.
 * @param {Arrow[]} list
 */
export function vectors(list, view, className) {
  return list.map(({ name, tail = [0, 0], to }) => {
    const position = view.toScreen(to);
    view.labels.push({ key: name, text: name, position, urgent: true, className });
    return arrow(view.toScreen(tail), position, 0, { class: `mds-edge ${className}` });
  });
}

const ELLIPSE_CORNERS = 72;

/**
 * An outline's polygon, in map coordinates.
 * @param {Outline} outline
 */
export function polygonOf({ corners, round }) {
  if (!round) return corners;
  const [centre, major, minor] = corners;
  return Array.from({ length: ELLIPSE_CORNERS }, (_, k) => {
    const angle = (2 * Math.PI * k) / ELLIPSE_CORNERS;
    return centre.map((c, axis) => c + (major[axis] - c) * Math.cos(angle) + (minor[axis] - c) * Math.sin(angle));
  });
}

/**
 * A tinted hull or ellipse for each group.
 * @param {Outline[]} list
 * @param {Groups | null} groups
 */
export function outlines(list, view, groups) {
  return list.map((outline) => {
    const { colour } = appearance(outline.code, groups);
    const d = `${polyline(polygonOf(outline).map(view.toScreen))}z`;
    return svg("path", { class: "mds-outline", d, style: `fill:${colour};stroke:${colour}` });
  });
}

/** As `guides`, but strong enough to be data, such as the curved edges of a tree. */
export function curves(paths, view) {
  return setAttributes(guides(paths, view), { class: "mds-edge" });
}

/** Lines through map coordinates, such as a grid or the rim of a disc. */
export function guides(paths, view) {
  return svg("path", { class: "mds-guide", d: paths.map((path) => polyline(path.map(view.toScreen))).join("") });
}
