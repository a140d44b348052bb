import { fill, html, line, polyline, svg } from "../dom.js";
import { clamp, extent, roundStep, short } from "../numbers.js";
import { marks } from "./marks.js";
import { Surface } from "./surface.js";

/** @import { Chart } from "../scenes" */

const MARGIN = { left: 50, right: 14, top: 24, bottom: 36 };
/** The height of a chart that stands beside a map. */
export const besideMap = (width) => clamp(0.95 * width, 240, 360);

const DASHES = ["none", "6 4", "2 3", "9 3 2 3"];

/** Round ticks for about `count` steps over the values, and the function that places a value between two pixels. */
export function axis(values, from, to, { log = false, whole = false, count }) {
  const measure = log ? Math.log10 : (value) => value;
  let [low, high] = extent(values.map(measure));
  if (low === high) high = low + (Math.abs(low) || 1);
  const step = Math.max(roundStep((2 * (high - low)) / count), log || whole ? 1 : 0);
  const ticks = [];
  for (let k = Math.ceil(low / step); k * step <= high + step / 1000; k++)
    ticks.push(log ? 10 ** (k * step) : k * step);
  return { ticks, place: (value) => from + ((measure(value) - low) / (high - low)) * (to - from) };
}

/** The style of the i-th line. A cloud of dots takes the first colour. */
function stroke(i, cloud) {
  const k = cloud ? i + 1 : i;
  return { class: "mds-curve", style: `stroke:var(--mds-c${k % 8})`, "stroke-dasharray": DASHES[i % DASHES.length] };
}

/**
 * Curves on two axes.
 * Each function in `layers` draws on top, given the function from data to the screen.
 */
export class ChartView extends Surface {
  /** @type {Chart} */
  chart;
  cloud = [];

  constructor(scope, label, heightFor = (width) => clamp(0.7 * width, 190, 260)) {
    super(scope, { label, className: "mds-chart", heightFor });
    this.legend = html("div", { class: "mds-legend" });
    this.element.append(this.legend);
    this.layers = [];
  }

  /**
   * @param {Chart} chart
   * @param {[number, number]} [cursor] a place to ring
   */
  show(chart, cursor = null) {
    this.chart = chart;
    this.cursor = cursor;
    const swatch = (k) =>
      svg("svg", { width: 24, height: 10, "aria-hidden": true }, line([0, 5], [24, 5], stroke(k, chart.cloud)));
    fill(
      this.legend,
      chart.lines.map(({ name }, k) => name && html("span", {}, swatch(k), name)),
    );
    this.repaint();
  }

  paint() {
    if (!this.chart) return;
    const { xLabel, yLabel, log, zero, lines, cloud } = this.chart;
    const all = (name) => [...lines, ...(cloud ? [cloud] : [])].flatMap((series) => series[name]);
    const [right, bottom] = [this.width - MARGIN.right, this.height - MARGIN.bottom];
    const across = axis(all("x"), MARGIN.left + 6, right, {
      whole: all("x").every(Number.isInteger),
      count: this.width / 70,
    });
    const up = axis([...all("y"), ...(zero ? [0] : [])], bottom - 6, MARGIN.top + 4, { log, count: 5 });
    const toScreen = (x, y) => [across.place(x), up.place(y)];
    const positions = ({ x, y }) => x.map((value, i) => toScreen(value, y[i]));
    const text = (x, y, anchor, content) => svg("text", { class: "mds-tick", x, y, "text-anchor": anchor }, content);
    this.cloud = cloud ? positions(cloud) : [];
    fill(
      this.svg,
      up.ticks.map((tick) => [
        line([MARGIN.left, up.place(tick)], [right, up.place(tick)], { class: "mds-guide" }),
        text(MARGIN.left - 5, up.place(tick) + 4, "end", short(tick)),
      ]),
      across.ticks.map((tick) => text(across.place(tick), bottom + 14, "middle", short(tick))),
      line([MARGIN.left, bottom], [right, bottom], { class: "mds-axis" }),
      text((MARGIN.left + right) / 2, this.height - 5, "middle", xLabel),
      text(2, 13, "start", yLabel),
      marks(this.cloud, this.cloud.length > 300 ? 1.8 : 2.8, {}, { class: "mds-cloud" }),
      lines.flatMap((series, i) => {
        const k = i + (cloud ? 1 : 0);
        const dots = series.dots ? marks(positions(series), 3, { colour: `var(--mds-c${k % 8})`, shape: k % 7 }) : [];
        return [svg("path", { d: polyline(positions(series)), ...stroke(i, cloud) }), ...dots];
      }),
      this.cursor && marks([toScreen(...this.cursor)], 6, {}, { class: "mds-ring" }),
      this.layers.map((layer) => svg("g", {}, layer(toScreen))),
    );
  }
}
