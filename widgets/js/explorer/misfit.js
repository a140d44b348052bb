// Where a map misses its table: the Shepard diagram, the worst pairs and objects, and true neighbours.
import { fill, html } from "../dom.js";
import { short } from "../numbers.js";
import { button } from "../views/controls.js";
import { namesApart, shorten } from "../views/labels.js";
import { edges } from "../views/layers.js";
import { ShepardView } from "../views/shepard.js";

/** @import { ExplorerTraits, Misfit } from "../scenes" */
/** @import { Scope } from "../scope.js" */
/** @import { MapView } from "../views/map.js" */

const WORST_SHOWN = 5;
const LONGEST_NAME = 20;
const HINT =
  "Point at an object for its share of the stress and its nearest neighbours in the table. Click to select it.";

/** The objects from the worst-fitting to the best. An exact map has no worst. */
export function ranking(shares) {
  return shares.some(Boolean) ? [...shares.keys()].sort((i, j) => shares[j] - shares[i]) : [];
}

export class MisfitView {
  /** @type {Misfit | undefined} */
  misfit;
  worstFirst = [];
  pairs = html("div", { class: "mds-list", role: "group", "aria-label": "Largest residuals" });
  objects = html("div", { class: "mds-list", role: "group", "aria-label": "Worst-fitting objects" });

  /**
   * @param {Scope<ExplorerTraits>} scope
   * @param {MapView} map
   * @param {(labels: string[]) => void} onPair
   */
  constructor(scope, map, readout, onPair) {
    this.scope = scope;
    this.map = map;
    this.readout = readout;
    this.onPair = onPair;
    this.names = namesApart(map.labels, LONGEST_NAME).map((name) => shorten(name, LONGEST_NAME));
    this.shepard = new ShepardView(scope, map, readout, () => 180);
    this.element = html("div", {}, this.shepard.element, this.objects, this.pairs);
    // Pointing at an object ties it to its nearest neighbours in the table, wherever the map has put them.
    map.layers.push((_, screen) =>
      edges(
        this.neighbours(map.pointed).map((j) => [map.pointed, j, "lit"]),
        screen,
      ),
    );
    map.pointListeners.push((i) => {
      map.compared = this.neighbours(i);
      if (i !== null) readout.textContent = this.describe(i);
    });
  }

  neighbours(i) {
    return this.scope.get("_scene").neighbours[i] ?? [];
  }

  describe(i) {
    const { labels } = this.map;
    if (!this.misfit) return labels[i];
    const rank = this.worstFirst.indexOf(i) + 1;
    const share = rank ? `${this.share(i)} of the stress, rank ${rank} of ${labels.length}` : "no stress";
    return `${labels[i]}: ${share}. Nearest in the table: ${this.neighbours(i)
      .map((j) => labels[j])
      .join(", ")}.`;
  }

  share(i) {
    return `${short(this.misfit.shares[i], 3)}\u00a0%`;
  }

  /** Let go of the object or pair that was pointed at. */
  release() {
    this.map.point(null);
    this.shepard.point(null);
    this.readout.textContent = this.misfit ? HINT : "";
  }

  /** @param {Misfit} [misfit] */
  show(misfit) {
    this.misfit = misfit;
    this.worstFirst = ranking(misfit?.shares ?? []);
    this.release();
    if (!misfit) return;
    this.shepard.show(misfit.shepard, misfit.uncorrected);
    const objects = this.worstFirst.slice(0, WORST_SHOWN).map((i) => this.objectButton(i));
    const pairs = misfit.shepard.first.slice(0, WORST_SHOWN).map((_, k) => this.pairButton(k));
    for (const [list, buttons] of /** @type {const} */ ([
      [this.objects, objects],
      [this.pairs, pairs],
    ])) {
      fill(list, html("span", { class: "mds-name" }, list.ariaLabel), buttons);
      list.hidden = !objects.length;
    }
  }

  objectButton(i) {
    return this.mapButton(`${this.names[i]}: ${this.share(i)}`, () => this.map.point(i));
  }

  pairButton(k) {
    const { chart, disparities } = this.misfit.shepard;
    const [ends, miss] = [this.shepard.ends(k), chart.cloud.y[k] - disparities[k]];
    const verdict = `${short(Math.abs(miss), 2)} too ${miss > 0 ? "far" : "near"}`;
    return this.mapButton(`${ends.map((i) => this.names[i]).join(" – ")}: ${verdict}`, () => {
      this.shepard.point(k);
      this.onPair(ends.map((i) => this.map.labels[i]));
    });
  }

  /** A button whose effect is on the map, which a narrow screen may have scrolled away. */
  mapButton(name, onPress) {
    return button(name, () => {
      onPress();
      this.map.element.scrollIntoView({ block: "nearest" });
    });
  }
}
