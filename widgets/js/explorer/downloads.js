import { html, line, setAttributes, svg } from "../dom.js";
import { short } from "../numbers.js";
import { axis } from "../views/chart.js";
import { legendEntries, marks } from "../views/marks.js";
import { ranking } from "./misfit.js";

/** @import { DrawnFit, Groups } from "../scenes" */
/** @import { MapView } from "../views/map.js" */

const MARGIN = { left: 72, right: 24, top: 12, bottom: 46 };
const LINE = 18;
const PAINT = [
  "fill",
  "fill-opacity",
  "stroke",
  "stroke-width",
  "stroke-opacity",
  "stroke-dasharray",
  "font-size",
  "font-family",
];

function save(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10000);
}

/** A quoted cell. A leading apostrophe stops a spreadsheet from running the text as a formula. */
function textCell(text) {
  return `"${(/^\s*[=+\-@]|^[\t\r]/.test(text) ? `'${text}` : text).replaceAll('"', '""')}"`;
}

/**
 * @param {string[]} labels
 * @param {DrawnFit} fit
 */
export function saveCsv(labels, { points, misfit }, selected) {
  const chosen = new Set(selected);
  const ranks = new Map(ranking(misfit?.shares ?? []).map((i, place) => [i, place + 1]));
  const axes = points[0].map((_, axis) => `MDS${axis + 1}`);
  const header = ["label", ...axes, "selected", ...(misfit ? ["stress_percent", "stress_rank"] : [])];
  const rows = labels.map((label, i) => [
    textCell(label),
    ...points[i],
    chosen.has(i),
    ...(misfit ? [misfit.shares[i], ranks.get(i)] : []),
  ]);
  save("map.csv", "text/csv", `\ufeff${[header, ...rows].map((cells) => cells.join()).join("\r\n")}\r\n`);
}

/** Any CSS colour as plain RGB, which is all that drawing programs read. */
function plainColour(colour) {
  if (!/^(oklab|color)\(/.test(colour)) return colour;
  const canvas = document.createElement("canvas").getContext("2d");
  canvas.fillStyle = colour;
  canvas.fillRect(0, 0, 1, 1);
  return `rgb(${canvas.getImageData(0, 0, 1, 1).data.slice(0, 3).join()})`;
}

function text(x, y, content, attributes = {}) {
  return svg("text", { class: "mds-label", x, y, ...attributes }, content);
}

/**
 * A frame around the map, with ticks and the axes' names.
 * @param {MapView} map
 */
function frameOf({ view, width, height }, [acrossName, upName]) {
  const [[left, top], [right, bottom]] = [view.toMap([0, 0]), view.toMap([width, height])];
  const across = axis([left, right], 0, width, { count: width / 90 });
  const up = axis([bottom, top], height, 0, { count: height / 70 });
  const [middle, end] = ["middle", "end"].map((anchor) => ({ "text-anchor": anchor }));
  const acrossTicks = across.ticks.flatMap((tick) => [
    line([across.place(tick), height], [across.place(tick), height + 4], { class: "mds-axis" }),
    text(across.place(tick), height + 17, short(tick), middle),
  ]);
  const upTicks = up.ticks.flatMap((tick) => [
    line([-4, up.place(tick)], [0, up.place(tick)], { class: "mds-axis" }),
    text(-7, up.place(tick) + 4, short(tick), end),
  ]);
  return [
    svg("rect", { class: "mds-axis", width, height, style: "fill:none" }),
    ...acrossTicks,
    text(width / 2, height + 36, acrossName, middle),
    ...(upName
      ? [...upTicks, text(-height / 2, 16 - MARGIN.left, upName, { ...middle, transform: "rotate(-90)" })]
      : []),
  ];
}

/** @param {Groups | null} groups */
function legendLines(groups, top) {
  const title = groups?.title ? [{ name: groups.title, look: null }] : [];
  return [...title, ...legendEntries(groups)].map(({ name, look }, k) => {
    const y = top + LINE * k;
    return svg("g", {}, look && marks([[6, y + 9]], 5, look), text(look ? 18 : 0, y + 13, name));
  });
}

/** Write each element's styles into it. They resolve only inside the widget, so the drawing visits `home`. */
function inlineStyles(drawing, home) {
  home.append(drawing);
  const drawn = [...drawing.querySelectorAll(":not(g, svg)")].map((element) => {
    const style = getComputedStyle(element);
    return [element, Object.fromEntries(PAINT.map((name) => [name, plainColour(style.getPropertyValue(name))]))];
  });
  drawing.remove();
  for (const [element, paint] of drawn) {
    setAttributes(element, { ...paint, style: null, class: null, ...(element.tagName === "text" && { stroke: null }) });
  }
}

/**
 * The map as it is drawn, on its axes and above its legend.
 * @param {MapView} map
 */
export function saveSvg(map, axisNames) {
  map.paint(Infinity); // as at the end of any glide
  const legend = legendLines(map.groups, map.height + MARGIN.bottom);
  const width = MARGIN.left + map.width + MARGIN.right;
  const height = MARGIN.top + map.height + MARGIN.bottom + LINE * legend.length;
  const points = svg("svg", { width: map.width, height: map.height }, [...map.svg.cloneNode(true).childNodes]);
  const drawing = svg(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}` },
    svg("rect", { width, height, style: "fill:var(--mds-paper)" }),
    svg("g", { transform: `translate(${MARGIN.left} ${MARGIN.top})` }, points, frameOf(map, axisNames), legend),
  );
  inlineStyles(drawing, map.element);
  save("map.svg", "image/svg+xml", new XMLSerializer().serializeToString(drawing));
}
