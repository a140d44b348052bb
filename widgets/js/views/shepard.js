import { nearest, short } from "../numbers.js";
import { besideMap, ChartView } from "./chart.js";
import { edges } from "./layers.js";
import { marks } from "./marks.js";
import { ARROW_KEYS, stepThrough } from "./surface.js";

/** @import { Shepard } from "../scenes" */
/** @import { MapView } from "./map.js" */

/** A Shepard diagram tied to a map both ways: a dot lights its pair, and an object lights its dots. */
export class ShepardView {
  /** @type {Shepard} */
  data;
  pair = null;

  /** @param {MapView} map */
  constructor(scope, map, readout, heightFor = besideMap) {
    this.map = map;
    this.readout = readout;
    this.chart = new ChartView(scope, "Shepard diagram.", heightFor);
    this.element = this.chart.element;
    this.chart.onPointer((position) => this.point(position && nearest(this.chart.cloud, position, 16)));
    this.chart.onKey("Arrow keys go through the pairs, worst first.", (event) => {
      if (!(event.key in ARROW_KEYS)) return false;
      this.point(stepThrough(this.pair, event.key, this.data.first.length));
      return true;
    });
    this.chart.layers.push(() => {
      const positions = this.lit().map((k) => this.chart.cloud[k]);
      return marks(positions, 4.5, {}, { class: "mds-ring" });
    });
    map.layers.push((_, screen) => edges(this.pair === null ? [] : [[...this.ends(this.pair), "lit"]], screen));
    map.pointListeners.push((object) => {
      if (object !== null) this.pair = null;
      this.chart.repaint();
    });
  }

  ends(k) {
    return [this.data.first[k], this.data.second[k]];
  }

  lit() {
    if (this.pair !== null) return [this.pair];
    return [...this.data.first.keys()].filter((k) => this.ends(k).includes(this.map.pointed));
  }

  /**
   * @param {Shepard} data
   * @param {number[]} [uncorrected] the pairs' own dissimilarities, if the chart shows corrected ones
   */
  show(data, uncorrected) {
    this.point(null);
    this.data = data;
    this.uncorrected = uncorrected;
    this.chart.show(data.chart);
  }

  point(pair) {
    if (pair === this.pair) return;
    this.map.point(null);
    this.pair = pair;
    this.map.compared = pair === null ? [] : this.ends(pair);
    this.map.repaint();
    this.chart.repaint();
    if (pair === null) return;
    const { x, y } = this.data.chart.cloud;
    const names = this.map.compared.map((i) => this.map.labels[i]).join(" and ");
    const [d, drawn, fitted] = [x, y, this.data.disparities].map((values) => short(values[pair]));
    const given = this.uncorrected ? `${short(this.uncorrected[pair])}, corrected to ${d}` : d;
    this.readout.textContent = `${names}: dissimilarity ${given}, drawn at ${drawn}, fitted ${fitted}.`;
  }
}
