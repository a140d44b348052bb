import { fill, html } from "../dom.js";
import { extent } from "../numbers.js";
import { LONGEST_HEADER, namesApart } from "./labels.js";

/** @import { Bars } from "../scenes" */

/** Signed horizontal bars with their values, as a table that a screen reader can follow. */
export class BarsView {
  constructor() {
    this.element = html("table", { class: "mds-bars" });
  }

  /**
   * The first `kept` bars are drawn solid.
   * @param {Bars} bars
   */
  show({ title, rows, span, negativeIsBad }, kept = Infinity) {
    const bars = rows.filter((row) => typeof row !== "string");
    const [low, high] = span ?? extent([0, ...bars.map(([, size]) => size)]);
    const names = namesApart(
      bars.map(([name]) => name),
      LONGEST_HEADER,
    );
    const percent = (length) => `${(100 * length) / (high - low)}%`;
    const body = rows.map((row, i) => {
      if (typeof row === "string") return html("tr", {}, html("td", { colspan: 4, class: "mds-gap" }, row));
      const [name, size, ...texts] = row;
      const style = `margin-left:${percent(Math.min(size, 0) - low)};width:${percent(Math.abs(size))}`;
      const zero = html("div", { class: "mds-zero", style: `left:${percent(-low)}` });
      return html(
        "tr",
        { class: negativeIsBad && size < 0 ? "mds-negative" : i < kept ? "mds-kept" : null },
        html("th", { scope: "row", title: name }, names[bars.indexOf(row)]),
        html("td", { class: "mds-track" }, html("div", {}, zero, html("div", { class: "mds-bar", style }))),
        texts.map((text) => html("td", {}, text)),
      );
    });
    fill(this.element, html("caption", {}, title), html("tbody", {}, body));
  }
}
