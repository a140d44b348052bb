// Bringing in a table and changing its cells, both of which Python must do.
import { html } from "../dom.js";
import { button, field, row } from "../views/controls.js";
import { NEEDS_KERNEL } from "../widget.js";

const MOST_BYTES = 9e6; // Jupyter drops the connection on a message above 10 MB

// New data redraw the whole widget; the panel should stay as the user left it.
const leftOpen = new WeakSet();

export function editing(scope, scene, { onBusy, onError }) {
  const kind = html(
    "select",
    {},
    scene.kinds.map((name) => html("option", {}, name)),
  );
  const file = html("input", { type: "file" });
  const pasted = html("textarea", { rows: 3, cols: 30 });
  const [first, second] = [0, 1].map((i) => html("input", { type: "text", size: 12, value: scene.map.labels[i] }));
  const value = html("input", { type: "text", inputmode: "decimal", size: 8 });
  const note = html("p", { class: "mds-note" });

  function request(type, content, buffers) {
    onBusy();
    scope.send(type, content, buffers);
  }
  async function load(blob) {
    if (blob.size > MOST_BYTES)
      return onError("This table is above 9 MB. Read it in Python, with mdscore.read_matrix.");
    request("load", { kind: kind.value }, [await blob.arrayBuffer()]);
  }
  const pair = () => ({ first: first.value, second: second.value });
  const lookUp = () => scope.hasKernel && scope.send("cell", pair());

  file.addEventListener("change", async () => {
    if (file.files.length) await load(file.files[0]);
    file.value = ""; // so that the same file can be chosen again once it is mended
  });
  for (const name of [first, second]) name.addEventListener("change", lookUp);
  scope.onMessage("cell", (message) => {
    value.placeholder = message.value;
  });

  const form = html(
    "fieldset",
    {},
    row(field("The table holds", kind), field("Upload", file)),
    row(
      field("Or paste", pasted),
      button("Use pasted table", () => load(new Blob(["\ufeff", pasted.value]))),
    ),
    row(
      field("From", first),
      field("To", second),
      field("New value", value),
      button("Set cell", () => request("edit", { ...pair(), value: value.value })),
    ),
  );
  scope.watchKernel(() => {
    form.disabled = !scope.hasKernel;
    note.textContent = scope.hasKernel
      ? "Type NA to make a pair missing."
      : `Loading or editing a table ${NEEDS_KERNEL}`;
  });
  const element = html("details", {}, html("summary", {}, "Load or edit the table"), note, form);
  element.open = leftOpen.has(scope.model);
  element.addEventListener("toggle", () => {
    if (element.open) leftOpen.add(scope.model);
    else leftOpen.delete(scope.model);
    lookUp();
  });
  return {
    element,
    choosePair(names) {
      [first.value, second.value] = names;
      lookUp();
    },
  };
}
