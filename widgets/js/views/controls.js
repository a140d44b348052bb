// Buttons, sliders and menus. Each is a native element, so keyboard and touch come with it.
import { html } from "../dom.js";
import { NEEDS_KERNEL } from "../kernel.js";

export function button(name, onclick, attributes = {}) {
  return html("button", { type: "button", onclick, ...attributes }, name);
}

export function row(...controls) {
  return html("div", { class: "mds-controls" }, ...controls);
}

/** A line that screen readers announce when it changes. */
export function status(className = "mds-caption") {
  return html("p", { class: className, role: "status" });
}

export function buttonGroup(label, names, onPress) {
  const buttons = names.map((name, i) => button(name, () => onPress(i), { "aria-pressed": false }));
  return {
    element: html(
      "div",
      { class: "mds-buttons", role: "group", "aria-label": label },
      html("span", { class: "mds-name", "aria-hidden": true }, label),
      buttons,
    ),
    press(isPressed) {
      for (const [i, each] of buttons.entries()) each.setAttribute("aria-pressed", isPressed(i));
    },
  };
}

export function slider(label, min, max, onInput) {
  const input = html("input", { type: "range", min, max, step: 1, "aria-label": label });
  input.addEventListener("input", () => onInput(input.valueAsNumber));
  const readout = html("span", { class: "mds-readout", "aria-hidden": true });
  return {
    readout,
    element: html("div", { class: "mds-slider" }, html("span", { class: "mds-name" }, label), input, readout),
    show(position, text) {
      input.value = position;
      input.setAttribute("aria-valuetext", text);
      readout.textContent = text;
    },
  };
}

export function onEnter(input, handler) {
  input.addEventListener("keydown", (event) => event.key === "Enter" && handler());
}

export function numberBox(label, onChange) {
  const box = html("input", { type: "number", step: "any", "aria-label": label });
  box.addEventListener("change", () => onChange(box.valueAsNumber));
  // JupyterLab cancels the change event that Enter would cause.
  onEnter(box, () => {
    box.blur();
    box.focus();
  });
  return box;
}

/** Play and step buttons over positions 0 to `last`. */
export function transport(scope, last, position, moveTo) {
  let timer = null;
  const play = button("Play", () => (timer ? pause() : start()));
  function pause() {
    clearInterval(timer);
    timer = null;
    play.textContent = "Play";
  }
  function start() {
    if (position() >= last) moveTo(0);
    play.textContent = "Pause";
    timer = setInterval(
      () => (position() < last ? moveTo(position() + 1) : pause()),
      Math.max(120, 8000 / (last + 12)),
    );
  }
  function step(by) {
    pause();
    if (position() + by >= 0 && position() + by <= last) moveTo(position() + by);
  }
  scope.onEnd(pause);
  const buttons = [play, button("Back", () => step(-1)), button("Step", () => step(1))];
  return { element: html("div", { class: "mds-buttons" }, buttons), pause };
}

export function field(label, control) {
  return html("label", { class: "mds-field" }, html("span", { class: "mds-name" }, label), control);
}

/** A menu of {name, value, disabled}. */
export function menu(label, onChoose) {
  let values = [];
  const select = html("select", { "aria-label": label, onchange: () => onChoose(values[select.selectedIndex]) });
  const element = field(label, select);
  return {
    element,
    show(options, chosen) {
      values = options.map(({ value }) => value);
      select.replaceChildren(
        ...options.map(({ name, disabled }) => html("option", { disabled: disabled ? "" : null }, name)),
      );
      select.selectedIndex = values.findIndex((value) => JSON.stringify(value) === JSON.stringify(chosen));
      element.hidden = options.length < 2;
    },
  };
}

/** Controls that work only with a kernel, and say so when there is none. */
export function kernelForm(scope, job, controls) {
  const [note, form] = [html("p", { class: "mds-note" }), html("fieldset", {}, controls)];
  scope.watchKernel(() => {
    form.disabled = !scope.kernel.isPresent;
    note.textContent = form.disabled ? `${job} ${NEEDS_KERNEL}` : "";
  });
  return html("div", {}, note, form);
}
