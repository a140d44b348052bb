// Changing one cell of the table.
import { fill, html } from "../dom.js";
import { button, field, kernelForm, onEnter, row } from "../views/controls.js";

/** @import { ExplorerTraits, LookUp } from "../scenes" */
/** @import { Scope } from "../scope.js" */
/** @import { Feedback } from "./feedback.js" */

const MOST_SUGGESTED = 300;

/**
 * @param {Scope<ExplorerTraits>} scope
 * @param {Feedback} feedback
 */
export function editing(scope, feedback) {
  const names = html("datalist", { id: `mds-${Math.random().toString(36).slice(2)}` });
  const [first, second] = [0, 1].map(() => html("input", { type: "text", list: names.id, onchange: lookUp }));
  const value = html("input", { type: "text", size: 10 });
  /** @returns {[string, string]} */
  const pair = () => [first.value, second.value];
  const setCell = () => feedback.ask({ type: "edit", pair: pair(), value: value.value });
  onEnter(value, setCell);

  async function lookUp() {
    value.placeholder = "";
    if (!scope.kernel.isPresent || !first.value) return;
    /** @type {LookUp} */
    const request = { type: "cell", pair: pair() };
    const { answer } = await scope.kernel.request(request);
    value.placeholder = answer ? `now ${answer}` : "";
  }

  function choosePair(labels) {
    [first.value = "", second.value = ""] = labels;
    value.value = "";
    lookUp();
  }

  scope.watch(["_scene", "_fit"], () => {
    const { labels } = scope.get("_scene").map;
    fill(names, labels.length <= MOST_SUGGESTED && labels.map((label) => html("option", { value: label })));
    if (pair().every((label) => labels.includes(label.trim()))) lookUp();
    else choosePair(labels);
  });
  scope.watchKernel(lookUp);

  const element = kernelForm(scope, "Editing the table", [
    html("p", { class: "mds-note" }, "Name two objects, or choose a residual under Misfit. NA makes a pair missing."),
    row(field("From", first), field("To", second), names),
    row(field("New value", value), button("Set cell", setCell)),
  ]);
  element.append(feedback.report, feedback.alert);
  return { element, choosePair };
}
