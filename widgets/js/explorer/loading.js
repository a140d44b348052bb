// Bringing in a table or its metadata. The form outlives each table, so its choices stay as they were left.
import { html } from "../dom.js";
import { button, field, kernelForm, menu, row } from "../views/controls.js";

/** @import { ExplorerTraits, Option, ReadingOption } from "../scenes" */
/** @import { Scope } from "../scope.js" */
/** @import { Feedback } from "./feedback.js" */

const MOST_BYTES = 9e6; // Jupyter drops the connection on a message above 10 MB
const TOO_LARGE = "This file is above 9 MB. Compress it, or read it in Python with mdscore.read_matrix.";

/**
 * A menu that remembers its choice, and starts at the first.
 * @param {Option[]} options
 */
function picker(label, options, onChoose = () => {}) {
  let chosen = options[0].value;
  const list = menu(label, (value) => {
    chosen = value;
    onChoose();
  });
  list.show(options, chosen);
  return { element: list.element, value: () => chosen };
}

/**
 * The control for one argument of the reader. Its value is null while the reader is left to find it.
 * @param {ReadingOption} option
 */
function readingControl({ label, choices }) {
  if (choices.length) return picker(label, [{ name: "automatic", value: null }, ...choices]);
  const box = html("input", { type: "text", size: 10, placeholder: "automatic" });
  return { element: field(label, box), value: () => box.value.trim() || null };
}

function filePicker(label, onFile) {
  const input = html("input", { type: "file" });
  input.addEventListener("change", async () => {
    if (input.files.length) await onFile(input.files[0]);
    input.value = ""; // so that the same file can be chosen again once it is mended
  });
  return field(label, input);
}

/**
 * @param {Scope<ExplorerTraits>} scope
 * @param {Feedback} feedback
 */
export function loading(scope, feedback) {
  const { kinds, featuresKind, menus, readingOptions } = scope.get("_scene");
  const showMetric = () => {
    metric.element.hidden = kind.value() !== featuresKind;
  };
  const kind = picker("The table holds", kinds, showMetric);
  const metric = picker("Compare rows by", menus.metric);
  const pasted = html("textarea", { rows: 2, cols: 18 });
  const controls = readingOptions.map((option) => ({ ...option, ...readingControl(option) }));
  const again = button("Read again", () => read(), { hidden: "" });
  const details = html(
    "details",
    {},
    html("summary", {}, "Reading options"),
    html(
      "div",
      { class: "mds-form" },
      controls.map(({ element }) => element),
    ),
  );
  /** @type {{type: "load" | "metadata", name: string, bytes: ArrayBuffer}} */
  let latest;

  /** @param {"load" | "metadata"} type */
  async function take(type, name, blob) {
    if (blob.size > MOST_BYTES) return feedback.show("", TOO_LARGE);
    latest = { type, name, bytes: await blob.arrayBuffer() };
    again.hidden = false;
    read();
  }

  async function read() {
    const { type, name, bytes } = latest;
    const given = controls.filter(({ value }) => value() !== null);
    const options = Object.fromEntries(given.map(({ argument, value }) => [argument, value()]));
    const error = await feedback.ask(
      type === "load" ? { type, name, options, kind: kind.value(), metric: metric.value() } : { type, name, options },
      [bytes],
    );
    for (const { label, element } of controls) {
      const isNamed = error.includes(`“${label}`);
      element.classList.toggle("mds-wanted", isNamed);
      details.open ||= isNamed;
    }
  }

  showMetric();
  // The byte-order mark tells the reader that pasted text is UTF-8.
  const usePasted = () => take("load", "the pasted cells", new Blob(["\ufeff", pasted.value]));
  return kernelForm(scope, "Loading a table", [
    row(kind.element, metric.element),
    row(filePicker("Upload", (file) => take("load", file.name, file))),
    row(field("Or paste", pasted), button("Use pasted table", usePasted)),
    row(filePicker("Metadata", (file) => take("metadata", file.name, file))),
    feedback.report,
    feedback.alert,
    html("div", { class: "mds-options" }, details, again),
  ]);
}
