import { fill, html } from "../dom.js";
import { LONGEST_HEADER, namesApart } from "./labels.js";
import { ARROW_KEYS } from "./surface.js";

/** @import { Matrix } from "../scenes" */

/** A table of numbers. With `onPoint`, a cell can be pointed at with the mouse, a finger or the arrow keys. */
export class MatrixView {
  constructor(onPoint = null) {
    this.title = html("p", { class: "mds-title" });
    this.table = html("table", { class: "mds-matrix", role: onPoint && "grid" });
    this.scroller = html("div", { class: "mds-scroll", role: "group", tabindex: onPoint ? null : 0 }, this.table);
    this.element = html("div", { class: "mds-table" }, this.title, this.scroller);
    if (onPoint) this.listen(onPoint);
  }

  /** Lay out empty cells, in `this.cells[row][column]`, wherever `has(row, column)`. */
  layOut(rows, columns, has = (_row, _column) => true) {
    const cell = (i, j) => html("td", has(i, j) ? { "data-row": i, "data-column": j } : {});
    this.cells = rows.map((_, i) => columns.map((_, j) => cell(i, j)));
    const headers = (scope, names) =>
      namesApart(names, LONGEST_HEADER).map((name, k) => html("th", { scope, title: names[k] }, name));
    fill(
      this.table,
      html("thead", {}, html("tr", {}, html("td"), headers("col", columns))),
      html(
        "tbody",
        {},
        headers("row", rows).map((header, i) => html("tr", {}, header, this.cells[i])),
      ),
    );
    if (this.table.role) this.table.querySelector("[data-row]").setAttribute("tabindex", "0");
  }

  setTitle(title) {
    this.title.textContent = title;
    for (const element of [this.table, this.scroller]) element.setAttribute("aria-label", title);
  }

  /** @param {Matrix} matrix */
  show({ title, rows, columns, texts, shades }) {
    this.setTitle(title);
    this.layOut(rows, columns);
    this.cells.forEach((cells, i) => {
      cells.forEach((cell, j) => {
        const shade = shades[i][j];
        cell.textContent = texts[i][j];
        cell.style.background = `color-mix(in srgb, var(--mds-c${shade < 0 ? 1 : 0}) ${32 * Math.abs(shade)}%, transparent)`;
        cell.classList.toggle("mds-margin", shade === null);
      });
    });
  }

  listen(onPoint) {
    function place(event) {
      const { row, column } = event.target.dataset;
      return row ? [Number(row), Number(column)] : null;
    }
    for (const type of ["pointerover", "focusin"]) this.table.addEventListener(type, (event) => onPoint(place(event)));
    this.table.addEventListener("focusout", () => onPoint(null));
    this.table.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && onPoint(null));
    this.table.addEventListener("keydown", (event) => {
      if (!(event.key in ARROW_KEYS)) return;
      event.preventDefault();
      const [[i, j], [across, down]] = [place(event), ARROW_KEYS[event.key]];
      const next = this.cells[i + down]?.[j + across];
      if (!next?.dataset.row) return;
      this.cells[i][j].removeAttribute("tabindex");
      next.tabIndex = 0;
      next.focus();
    });
  }
}
