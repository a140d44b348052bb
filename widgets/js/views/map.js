import { fill, html, line, svg } from "../dom.js";
import { clamp, nearest, roundStep, short } from "../numbers.js";
import { fitView } from "./camera.js";
import { Labeller, namesApart, shorten } from "./labels.js";
import { groupMarks, markRadius, marks, showLegend } from "./marks.js";
import { ARROW_KEYS, Surface, stepThrough } from "./surface.js";

/** @import { Groups, MapOptions } from "../scenes" */
/** @import { Scope } from "../scope.js" */

const GLIDE_MS = 380;
const MOST_LABELLED = 260;

/**
 * Labelled points that glide from one configuration to the next.
 * Each function in `layers` draws beneath the points from `(view, screen)`, and may add to `view.labels`
 * and to `view.lines`, which labels keep off if they can.
 */
export class MapView extends Surface {
  layers = [];
  pointListeners = [];
  markScale = 1;
  holdStill = false; // whether the view holds only the anchors, wherever the points go
  zoom = 1;
  pan = [0, 0];
  angles = { yaw: 0, pitch: 0 }; // where the view is turning to, from `yaw` and `pitch`
  yaw = 0;
  pitch = 0;
  pointed = null;
  emphasized = [];
  compared = [];
  screen = [];
  shortNames = new Map(); // by their length

  /**
   * @param {Scope<any>} scope
   * @param {MapOptions} options
   */
  constructor(
    scope,
    { labels, groups, unit = "", scaleBar = true, tall = false, labelled = null, reach = null, anchors = [] },
    heightFor = (width) => (tall ? clamp(0.85 * width, 340, 560) : clamp(0.72 * width, 280, 380)),
  ) {
    super(scope, { label: `Map of ${labels.length} objects.`, className: "mds-map", heightFor });
    this.labels = labels;
    this.unit = unit;
    this.scaleBar = scaleBar;
    this.labelled = labelled;
    this.reach = reach;
    this.anchors = anchors;
    this.margin = reach ? 12 : 34;
    this.labeller = new Labeller(this.svg);
    this.legend = html("div", { class: "mds-legend" });
    this.spoken = html("span", { class: "mds-spoken", role: "status" });
    this.element.append(this.legend, this.spoken);
    this.setGroups(groups);
    this.onPointer((position) => this.point(position && this.objectAt(position)));
    this.onKey("Arrow keys go through the objects.", (event) => {
      if (event.key === "Escape") this.point(null);
      if (!(event.key in ARROW_KEYS) || event.shiftKey) return false;
      this.point(stepThrough(this.pointed, event.key, this.screen.length));
      this.spoken.textContent = labels[this.pointed];
      return true;
    });
  }

  /** @param {Groups | null} groups */
  setGroups(groups) {
    this.groups = groups;
    showLegend(this.legend, groups);
    this.repaint();
  }

  point(object) {
    if (object === this.pointed) return;
    this.pointed = object;
    for (const listener of this.pointListeners) listener(object);
    this.repaint();
  }

  /** The object within a fingertip of this position, or null. */
  objectAt(position) {
    return nearest(this.screen, position, 22);
  }

  /**
   * The nearest position that lies within the drawing.
   * @param {number[]} position
   */
  inside([x, y]) {
    return [clamp(x, 6, this.width - 6), clamp(y, 6, this.height - 6)];
  }

  /** Ring these objects and give their labels first place. */
  emphasize(objects) {
    this.emphasized = objects;
    this.repaint();
  }

  /** Set "yaw" or "pitch". During a glide the view gets there together with the points. */
  turn(name, radians) {
    this.angles[name] = radians;
    this.repaint();
  }

  show(points, glide = true) {
    const sameObjects = this.view && this.points.length === points.length;
    const moves = glide && sameObjects && !matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.glide = moves ? { from: this.points, yaw: this.yaw, pitch: this.pitch, start: performance.now() } : null;
    this.target = points;
    if (!moves) this.points = points;
    this.svg.toggleAttribute("data-moving", true);
    this.repaint();
  }

  advance(now) {
    const share = this.glide ? clamp((now - this.glide.start) / GLIDE_MS, 0, 1) : 1;
    this.svg.toggleAttribute("data-moving", share < 1);
    [this.points, this.yaw, this.pitch] = [this.target, this.angles.yaw, this.angles.pitch];
    if (share === 1) return;
    const between = (from = 0, to = 0) => to + (1 - share) ** 3 * (from - to);
    for (const name of ["yaw", "pitch"]) this[name] = between(this.glide[name], this[name]);
    this.points = this.target.map((to, i) => [0, 1, 2].map((axis) => between(this.glide.from[i][axis], to[axis])));
    this.repaint();
  }

  paint(now) {
    if (!this.target) return;
    this.advance(now);
    this.view = {
      ...fitView(this.holdStill ? this.anchors : this.points.concat(this.anchors), this),
      labels: [],
      lines: [],
    };
    this.screen = this.points.map(this.view.toScreen);
    const layers = this.layers.map((layer) => svg("g", {}, layer(this.view, this.screen)));
    const inside = (position) =>
      position[0] >= 0 && position[0] <= this.width && position[1] >= 0 && position[1] <= this.height;
    const visible = [...this.screen.keys()].filter((i) => inside(this.screen[i]) && !this.screen[i].hidden);
    const radius = markRadius(visible.length) * this.markScale;
    const ringed = [...new Set([this.pointed, ...this.compared, ...this.emphasized])].filter(
      (i) => this.screen[i] && !this.screen[i].hidden,
    );
    const rings = ringed.map((i) => this.screen[i]);
    fill(
      this.svg,
      layers,
      groupMarks(visible, this.screen, radius, this.groups),
      marks(rings, radius + (rings.length > 50 ? 1 : 3.5), {}, { class: "mds-ring" }),
      this.scaleBar && this.drawScaleBar(),
      this.drawLabels(visible, ringed, radius),
    );
  }

  drawLabels(visible, ringed, radius) {
    const room = Math.floor(this.width / 7.5);
    const length = Math.min(room, visible.length > 40 && this.width < 600 ? 18 : 30);
    const few = visible.length <= MOST_LABELLED;
    const urgent = new Set(ringed.length > 25 ? ringed.filter((i) => i === this.pointed) : ringed);
    const others = (this.labelled ?? (few ? visible : [])).filter((i) => !urgent.has(i) && !this.screen[i].hidden);
    const request = (i) => ({
      key: i,
      text: this.shortName(i, i === this.pointed ? room : length),
      position: this.screen[i],
      urgent: urgent.has(i),
    });
    const requests = [...[...urgent].map(request), ...this.view.labels, ...others.map(request)];
    const reserved = this.scaleBar ? [{ left: 0, right: 90, top: this.height - 26, bottom: this.height }] : [];
    return this.labeller.draw(
      requests,
      few ? visible.map((i) => this.screen[i]) : [],
      radius,
      this,
      reserved,
      this.view.lines,
    );
  }

  shortName(i, length) {
    if (!this.shortNames.has(length)) this.shortNames.set(length, namesApart(this.labels, length));
    return shorten(this.shortNames.get(length)[i], length);
  }

  drawScaleBar() {
    const length = roundStep(80 / this.view.scale);
    const y = this.height - 7;
    return [
      line([8, y], [8 + length * this.view.scale, y], { class: "mds-axis" }),
      svg("text", { class: "mds-tick", x: 8, y: y - 5 }, `${short(length)} ${this.unit}`),
    ];
  }
}
