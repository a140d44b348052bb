import { distance, fixed } from "../numbers.js";
import { MatrixView } from "./matrix.js";

/** @import { Triangle } from "../scenes" */
/** @import { Scope } from "../scope.js" */

const MOST_AT_ONCE = 25; // a larger table waits until the controls rest

/** The map's distances beside the dissimilarities that they stand for. */
export class DistanceTable {
  /**
   * @param {Scope} scope
   * @param {string[]} labels
   * @param {Triangle} triangle
   */
  constructor(scope, labels, { values, decimals }, onPoint) {
    this.values = values;
    this.decimals = decimals;
    this.total = labels.length;
    this.matrix = new MatrixView((cell) => onPoint(cell && [cell[0], cell[1] + 1]));
    this.element = this.matrix.element;
    const shown = labels.slice(0, values.length + 1);
    const numbered = shown.every((label) => /^\d+$/.test(label));
    const rows = shown.map((label, i) => (numbered ? label : `${i + 1} ${label}`));
    const columns = shown.slice(1).map((label, j) => (numbered ? label : String(j + 2)));
    this.matrix.layOut(rows, columns, (i, j) => j >= i);
    for (const [j, header] of this.element.querySelectorAll("thead th").entries())
      header.setAttribute("title", shown[j + 1]);
    scope.onEnd(() => clearTimeout(this.timer));
  }

  show(points, constant, threshold) {
    clearTimeout(this.timer);
    if (this.values.length <= MOST_AT_ONCE) this.write(points, constant, threshold);
    else this.timer = setTimeout(() => this.write(points, constant, threshold), 450);
  }

  write(points, constant, threshold) {
    let misses = 0;
    this.values.forEach((row, i) => {
      row.forEach((value, k) => {
        const [actual, wanted] = [distance(points[i], points[i + k + 1]), value + constant];
        const missed = Math.abs(actual - wanted) > threshold;
        const cell = this.matrix.cells[i][i + k];
        cell.textContent = `${fixed(actual, this.decimals)} (${fixed(wanted, this.decimals)})`;
        cell.classList.toggle("mds-miss", missed);
        if (missed) misses++;
      });
    });
    const part = this.values.length + 1 < this.total ? ` among the first ${this.values.length + 1} objects` : "";
    const count = misses === 1 ? "1 pair misses" : `${misses || "No"} pairs miss`;
    this.matrix.setTitle(
      `Map distances${part}, with d + a in brackets. ${count} by more than ${threshold}${misses ? " (red, underlined)" : ""}.`,
    );
  }
}
