import { fill, html } from "../dom.js";
import { editing } from "../explorer/editing.js";
import { Feedback } from "../explorer/feedback.js";
import { loading } from "../explorer/loading.js";
import { ranking } from "../explorer/misfit.js";
import { Picture } from "../explorer/picture.js";
import { fitFor, SETTINGS, settingsMenus } from "../explorer/settings.js";
import { tabs } from "../explorer/tabs.js";
import { BarsView } from "../views/bars.js";
import { ChartView } from "../views/chart.js";
import { status } from "../views/controls.js";
import { defineView } from "../widget.js";

/** @import { DrawnFit, ExplorerTraits } from "../scenes" */
/** @import { Scope } from "../scope.js" */

/** @param {DrawnFit} fit */
function summaryOf(fit, labels) {
  const [worst] = ranking(fit.misfit?.shares ?? []);
  return worst === undefined ? fit.summary : `${fit.summary} The worst-fitting object is ${labels[worst]}.`;
}

/** @param {Scope<ExplorerTraits>} scope */
function draw(scope, root) {
  const places = [];
  const feedback = () => new Feedback(scope.kernel, places);
  const [summary, warning] = [status(), html("p", { class: "mds-miss", role: "status" })];
  const mapSlot = html("div", { class: "mds-main" });
  const [misfitSlot, toolsSlot, downloadsSlot] = [html("div"), html("div"), html("div")];
  const [bars, curve] = [new BarsView(), new ChartView(scope, "Stress at each step of the descent")];
  const fitting = feedback(); // its report lies over the map, so that nothing moves while a fit runs
  const editor = editing(scope, feedback());
  const side = tabs({
    Misfit: misfitSlot,
    Eigenvalues: bars.element,
    Descent: curve.element,
    Edit: editor.element,
    Load: loading(scope, feedback()),
  });
  /** @type {Picture | null} */
  let picture = null;

  /** The picture lasts as long as its objects, so that after an edit the map glides and keeps its zoom. */
  function keepPictureOf(labels) {
    if (JSON.stringify(labels) === JSON.stringify(picture?.map.labels)) return;
    picture?.scope.end();
    picture = labels.length ? new Picture(scope.inner(), editor.choosePair) : null;
    fill(mapSlot, picture?.elements, fitting.report);
    fill(misfitSlot, picture?.misfit.element);
    fill(toolsSlot, picture?.tools);
    fill(downloadsSlot, picture?.downloads);
    mapSlot.hidden = !picture;
  }

  function refresh() {
    const [scene, fit] = [scope.get("_scene"), fitFor(scope)];
    keepPictureOf(scene.map.labels);
    if (picture && fit?.points.length !== scene.map.labels.length) return; // its fit is on the way
    picture?.show(fit);
    if (fit?.bars) bars.show(fit.bars, fit.axisNames.length);
    if (fit?.curve) curve.show(fit.curve);
    const has = { Misfit: fit?.misfit, Eigenvalues: fit?.bars, Descent: fit?.curve, Edit: fit?.misfit, Load: true };
    side.offer(
      Object.keys(has).filter((name) => has[name]),
      { Eigenvalues: "Descent", Descent: "Eigenvalues" },
    );
    summary.textContent = fit ? summaryOf(fit, scene.map.labels) : scene.description;
    warning.textContent = fit?.warning ?? "";
  }
  scope.watch(["_scene", "_fit", "_overlays", ...SETTINGS], refresh);

  root.classList.add("mds-explorer");
  const panels = html("div", { class: "mds-panels" }, mapSlot, side.element);
  fill(root, settingsMenus(scope, fitting, feedback()), summary, warning, toolsSlot, panels, downloadsSlot);
}

export default defineView(draw);
