import { html } from "../dom.js";
import { BarsView } from "./bars.js";
import { besideMap, ChartView } from "./chart.js";
import { status } from "./controls.js";
import { curves, edges, ghosts, guides, outlines, polygonOf, vectors } from "./layers.js";
import { MapView } from "./map.js";
import { MatrixView } from "./matrix.js";
import { turning } from "./turning.js";
import { zooming } from "./zooming.js";

/** @import { Frame, MapOptions, SeriesScene } from "../scenes" */

function axesOf(points) {
  const reach = Math.max(...points.map((point) => Math.hypot(...point))) / 2;
  return [0, 1, 2].map((axis) => ({ name: `axis ${axis + 1}`, to: [0, 1, 2].map((k) => (k === axis ? reach : 0)) }));
}

/** The panels that a frame can fill: a map, bars, a chart, matrices and a caption. `sample` says which it needs. */
export class Stage {
  /**
   * @param {SeriesScene} scene
   * @param {Frame} sample
   */
  constructor(scope, scene, sample) {
    this.caption = status();
    this.bars = sample.bars && new BarsView();
    this.chart =
      sample.chart &&
      new ChartView(scope, `${sample.chart.yLabel} against ${sample.chart.xLabel}`, sample.points && besideMap);
    this.matrices = (sample.matrices ?? []).map(() => new MatrixView());
    const panels = [sample.points && this.addMap(scope, scene.map), this.bars?.element, this.chart?.element];
    const tables = this.matrices.map((matrix) => matrix.element);
    this.elements = [
      html("div", { class: "mds-panels" }, panels, tables.length > 0 && html("div", { class: "mds-tables" }, tables)),
      this.caption,
    ];
  }

  /** @param {MapOptions} options */
  addMap(scope, options) {
    this.map = new MapView(scope, options);
    this.turning = turning([this.map]);
    this.map.layers.push((view, screen) => {
      const { frame } = this;
      const strong = (frame.edges ?? []).filter(([, , kind]) => kind === "lit" || kind === "wrong");
      view.lines.push(...strong.map(([i, j]) => [screen[i], screen[j]]));
      return [
        outlines(frame.outlines ?? [], view, this.map.groups),
        guides(frame.guides ?? [], view),
        curves(frame.curves ?? [], view),
        ...ghosts(frame.ghosts ?? [], view, screen),
        edges(frame.edges ?? [], screen),
        vectors(frame.arrows ?? [], view, "mds-arrow"),
        vectors(frame.points[0].length > 2 ? axesOf(frame.points) : [], view, "mds-faint"),
      ];
    });
    return html(
      "div",
      { class: options.tall ? "mds-main mds-wide" : "mds-main" },
      this.map.element,
      this.turning.element,
      options.zoom && zooming(this.map),
    );
  }

  /** @param {Frame} frame */
  show(frame) {
    this.frame = frame;
    this.caption.textContent = frame.caption;
    this.bars?.show(frame.bars, frame.kept);
    this.chart?.show(frame.chart, frame.cursor);
    for (const [k, matrix] of this.matrices.entries()) matrix.show(frame.matrices[k]);
    if (!this.map) return;
    this.map.labelled = frame.labelled ?? null;
    if (frame.codes) this.map.setGroups({ ...this.map.groups, codes: frame.codes });
    if (frame.outlines) this.map.anchors = frame.outlines.flatMap(polygonOf);
    this.map.emphasize(frame.emphasized ?? []);
    this.map.show(frame.points, !(frame.curves || frame.outlines)); // those cannot glide with the points
    this.turning.enable(frame.points[0].length > 2);
  }
}
