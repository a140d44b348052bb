import { fill, html } from "../dom.js";
import { extent } from "../numbers.js";

/** Signed horizontal bars with their values, as a table that a screen reader can follow. */
export class BarsView {
  constructor() {
    this.element = html("table", { class: "mds-bars" });
  }

  /** Rows are [name, size, ...texts], or a string for a gap; the first `kept` are drawn solid. */
  show({ title, rows, span, negativeIsBad }, kept = Infinity) {
    const [low, high] = span ?? extent([0, ...rows.filter(Array.isArray).map((row) => row[1])]);
    const percent = (length) => `${(100 * length) / (high - low)}%`;
    const body = rows.map((row, i) => {
      if (!Array.isArray(row)) return html("tr", {}, html("td", { colspan: 4, class: "mds-gap" }, row));
      const [name, size, ...texts] = row;
      const style = `margin-left:${percent(Math.min(size, 0) - low)};width:${percent(Math.abs(size))}`;
      const zero = html("div", { class: "mds-zero", style: `left:${percent(-low)}` });
      return html(
        "tr",
        { class: negativeIsBad && size < 0 ? "mds-negative" : i < kept ? "mds-kept" : null },
        html("th", { scope: "row", title: name }, name),
        html("td", { class: "mds-track" }, html("div", {}, zero, html("div", { class: "mds-bar", style }))),
        texts.map((text) => html("td", {}, text)),
      );
    });
    fill(this.element, html("caption", {}, title), html("tbody", {}, body));
  }
}
