import { fill, html } from "../dom.js";
import { saveCsv, saveSvg } from "../explorer/downloads.js";
import { editing } from "../explorer/editing.js";
import { selecting } from "../explorer/selecting.js";
import { settingsMenus } from "../explorer/settings.js";
import { short } from "../numbers.js";
import { BarsView } from "../views/bars.js";
import { ChartView } from "../views/chart.js";
import { button, row, status } from "../views/controls.js";
import { edges } from "../views/layers.js";
import { MapView } from "../views/map.js";
import { ShepardView } from "../views/shepard.js";
import { zooming } from "../views/zooming.js";
import { defineWidget } from "../widget.js";

const WORST_SHOWN = 5;

/** Pointing at an object ties it to its nearest neighbours in the table, wherever the map has put them. */
function showNeighbours(map, neighbours, readout) {
  map.layers.push((_, screen) =>
    edges(
      (neighbours[map.pointed] ?? []).map((j) => [map.pointed, j, "lit"]),
      screen,
    ),
  );
  map.pointListeners.push((i) => {
    map.compared = neighbours[i] ?? [];
    if (i !== null)
      readout.textContent = `Nearest to ${map.labels[i]} in the table: ${map.compared.map((j) => map.labels[j]).join(", ")}.`;
  });
}

function worstPairs(shepard, onChoose) {
  const { chart, disparities, first } = shepard.data;
  return first.slice(0, WORST_SHOWN).map((_, k) => {
    const names = shepard.ends(k).map((i) => shepard.map.labels[i]);
    const miss = chart.cloud.y[k] - disparities[k];
    return button(`${names.join(" – ")}: ${short(Math.abs(miss), 2)} too ${miss > 0 ? "far" : "near"}`, () => {
      shepard.point(k);
      onChoose(names);
    });
  });
}

export default defineWidget((scope, scene) => {
  const [summary, readout] = [status(), status("mds-note mds-steady")];
  const alert = html("p", { class: "mds-miss", role: "alert" });
  const feedback = {
    onBusy: () => summary.replaceChildren("Computing…"),
    onError: (text) => alert.replaceChildren(text),
  };
  const map = new MapView(scope, scene.map);
  const shepard = new ShepardView(scope, map, readout, false);
  const [bars, curve] = [new BarsView(), new ChartView(scope, "Stress at each step of the descent")];
  const worst = html("div", { class: "mds-buttons mds-list", role: "group", "aria-label": "Worst pairs" });
  const settings = settingsMenus(scope, scene, feedback.onBusy);
  const selection = selecting(scope, map);
  const editor = editing(scope, scene, feedback);
  showNeighbours(map, scene.neighbours, readout);
  readout.textContent = "Point at an object to see its nearest neighbours in the table.";

  function refresh() {
    const fit = settings.fit();
    if (!fit || fit.points.length !== map.labels.length) return;
    settings.refresh();
    const [across, up] = settings.axes();
    map.show(fit.points.map((point) => [point[across - 1], point[up - 1] ?? 0]));
    map.setGroups(
      scene.groups[scene.colors.indexOf(scope.get("color"))] ?? (scope.get("color") === null ? null : fit.misfit),
    );
    shepard.show(fit.shepard);
    [bars.element.hidden, curve.element.hidden] = [!fit.bars, !fit.curve];
    if (fit.bars) bars.show(fit.bars, fit.points[0].length);
    else curve.show(fit.curve);
    fill(worst, html("span", { class: "mds-name" }, "Largest residuals"), worstPairs(shepard, editor.choosePair));
    summary.textContent = fit.summary;
    alert.textContent = fit.warning;
  }
  scope.watch(["_fit", "method", "n_components", "correction", "axes", "color"], refresh);
  scope.onMessage("done", ({ error }) => {
    refresh();
    if (error) feedback.onError(error);
  });

  const downloads = html(
    "div",
    { class: "mds-buttons" },
    button("Download SVG", () => saveSvg(map)),
    button("Download CSV", () => saveCsv(map.labels, settings.fit().points, scope.get("_selected"))),
  );
  return [
    settings.element,
    alert,
    summary,
    html("div", { class: "mds-panels" }, map.element),
    row(
      zooming(map, () => !selection.isLassoing()),
      selection.elements,
      downloads,
    ),
    readout,
    html("div", { class: "mds-panels" }, shepard.element, bars.element, curve.element),
    worst,
    editor.element,
  ];
});
