// The menus that choose a fit and a view of it.
import { button, menu, row } from "../views/controls.js";

/** @import { Choose, ExplorerTraits, Option } from "../scenes" */
/** @import { Scope } from "../scope.js" */
/** @import { Feedback } from "./feedback.js" */

/** The traits that the menus set. */
export const SETTINGS = /** @type {const} */ ([
  "method",
  "n_components",
  "correction",
  "axes",
  "color",
  "outline",
  "arrows",
]);
const OUTLINES = ["none", "hull", "ellipse"].map((name) => ({ name, value: name }));
const ARROWS = [
  { name: "none", value: false },
  { name: "variables", value: true },
];

/** Agrees with `Choice.key` in Python. */
function keyOf({ method, n_components, correction }) {
  if (method === "given") return "given";
  return [method, n_components, method === "classical" ? correction : "none"].join();
}

/** @param {Scope<ExplorerTraits>} scope */
function settingsOf(scope) {
  return {
    method: scope.get("method"),
    n_components: scope.get("n_components"),
    correction: scope.get("correction"),
    metric: scope.get("_scene").metric,
  };
}

/**
 * The fit for these settings, if the browser has it.
 * @param {Scope<ExplorerTraits>} scope
 */
export function fitFor(scope, settings = settingsOf(scope)) {
  const [latest, key] = [scope.get("_fit"), keyOf(settings)];
  return latest?.key === key ? latest : scope.get("_prepared")[key];
}

/**
 * The two axes on show, counted from 1.
 * @param {Scope<ExplorerTraits>} scope
 */
export function shownAxes(scope) {
  return Math.max(...scope.get("axes")) <= fitFor(scope)?.axisNames.length ? scope.get("axes") : [1, 2];
}

/**
 * Whether the colour is a column of the metadata.
 * @param {Scope<ExplorerTraits>} scope
 */
export function hasGroups(scope) {
  const scene = scope.get("_scene");
  return Boolean(scene.groups[scene.colors.indexOf(scope.get("color"))]);
}

function axisPairs(count) {
  const numbers = Array.from({ length: count }, (_, k) => k + 1);
  return numbers.flatMap((a) => numbers.filter((b) => b !== a).map((b) => ({ name: `${a} and ${b}`, value: [a, b] })));
}

/**
 * @param {Scope<ExplorerTraits>} scope
 * @param {Feedback} fitting
 * @param {Feedback} undoing
 */
export function settingsMenus(scope, fitting, undoing) {
  /** @type {Set<Choose>} what Python has been asked for, which the menus show until it answers */
  const asked = new Set();
  const menus = {
    metric: menu("Metric", (value) => choose("metric", value)),
    method: menu("Method", (value) => choose("method", value)),
    n_components: menu("Dimensions", (value) => choose("n_components", value)),
    correction: menu("Correction", (value) => choose("correction", value)),
    axes: menu("Axes", (axes) => scope.set({ axes })),
    color: menu("Colour", (color) => scope.set({ color })),
    outline: menu("Outline", (outline) => scope.set({ outline })),
    arrows: menu("Arrows", (arrows) => scope.set({ arrows })),
  };
  const undo = button("Undo", () => undoing.ask({ type: "undo" }));

  /** @param {Choose["name"]} name */
  async function choose(name, value) {
    if (!scope.kernel.isPresent) return scope.set({ [name]: value });
    // Python sets the traits only once the fit has worked, so a failure leaves the last map in place.
    /** @type {Choose} */
    const request = { type: "choose", name, value };
    asked.add(request);
    await fitting.ask(request);
    asked.delete(request);
    refresh();
  }

  /**
   * @param {Choose["name"]} name
   * @param {Option[]} listed
   */
  function optionsFor(name, listed, settings) {
    const chosen = settings[name];
    const all = listed.some(({ value }) => value === chosen)
      ? listed
      : [...listed, { name: `${chosen}`, value: chosen }];
    const isAtHand = (value) => (name === "metric" ? value === chosen : fitFor(scope, { ...settings, [name]: value }));
    return all.map((option) =>
      scope.kernel.isPresent || isAtHand(option.value)
        ? option
        : { ...option, name: `${option.name} (needs a kernel)`, disabled: true },
    );
  }

  function refresh() {
    const [scene, fit, settings] = [scope.get("_scene"), fitFor(scope), settingsOf(scope)];
    for (const { name, value } of asked) Object.assign(settings, { [name]: value });
    const applies = {
      metric: settings.metric !== null,
      method: true,
      n_components: settings.method !== "given",
      correction: settings.method === "classical",
    };
    for (const name of /** @type {Choose["name"][]} */ (Object.keys(applies))) {
      menus[name].show(fit && applies[name] ? optionsFor(name, scene.menus[name], settings) : [], settings[name]);
    }
    menus.axes.show(axisPairs(fit?.axisNames.length ?? 0), shownAxes(scope));
    const colors = fit ? scene.colors.map((name) => ({ name, value: name })) : [];
    menus.color.show([{ name: "none", value: null }, ...colors], scope.get("color"));
    menus.outline.show(fit && hasGroups(scope) ? OUTLINES : [], scope.get("outline"));
    menus.arrows.show(fit && scene.groups.length ? ARROWS : [], scope.get("arrows"));
    undo.hidden = !(scope.kernel.isPresent && scope.get("_undoable"));
    undo.title = `Undo ${scope.get("_undoable")}`;
  }
  scope.watch(["_scene", "_fit", "_prepared", "_undoable", ...SETTINGS], refresh);
  scope.watchKernel(refresh);
  const elements = Object.values(menus).map(({ element }) => element);
  return [row(elements, undo, undoing.report), fitting.alert, undoing.alert];
}
