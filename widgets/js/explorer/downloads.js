import { html, setAttributes, svg } from "../dom.js";
import { legendEntries, marks } from "../views/marks.js";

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

export function saveCsv(labels, points, selected) {
  const chosen = new Set(selected);
  const header = ["label", ...points[0].map((_, axis) => `MDS${axis + 1}`), "selected"];
  const rows = labels.map((label, i) => [textCell(label), ...points[i], chosen.has(i)]);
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

/** The map as it is drawn, with its legend beneath and its styles written into each element. */
export function saveSvg(map) {
  const entries = legendEntries(map.groups);
  const height = map.height + 18 * entries.length;
  const legend = entries.flatMap(({ name, look }, k) => [
    ...marks([[14, map.height + 18 * k + 9]], 5, look),
    svg("text", { class: "mds-label", x: 26, y: map.height + 18 * k + 13 }, name),
  ]);
  const paper = svg("rect", { width: map.width, height, style: "fill:var(--mds-paper)" });
  const copy = svg("svg", {}, paper, [...map.svg.cloneNode(true).children], legend);
  map.element.append(copy); // styles resolve only inside the widget
  const drawn = [...copy.querySelectorAll(":not(g)")].map((element) => {
    const style = getComputedStyle(element);
    return [element, Object.fromEntries(PAINT.map((name) => [name, plainColour(style.getPropertyValue(name))]))];
  });
  copy.remove();
  for (const [element, paint] of drawn) {
    setAttributes(element, { ...paint, style: null, class: null, ...(element.tagName === "text" && { stroke: null }) });
  }
  setAttributes(copy, { width: map.width, height, viewBox: `0 0 ${map.width} ${height}` });
  save("map.svg", "image/svg+xml", new XMLSerializer().serializeToString(copy));
}
