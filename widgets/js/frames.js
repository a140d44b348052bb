// Ties controls to traits, and traits to the frames that Python prepared.

import { NEEDS_KERNEL } from "./kernel.js";
import { short } from "./numbers.js";
import { buttonGroup, menu, numberBox, row, slider, status, transport } from "./views/controls.js";

/** @import { Buttons, ExtraFrame, Frame, Names, Scrubber, SeriesScene } from "./scenes" */
/** @import { Scope } from "./scope.js" */

const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** @param {SeriesScene} scene */
function unpack(scene, references) {
  const parts = Object.entries(references).map(([name, part]) => [name, scene.parts[part]]);
  return /** @type {Frame} */ (Object.fromEntries(parts));
}

/** @param {SeriesScene} scene */
export function anyFrame(scene) {
  return unpack(scene, Object.values(scene.frames)[0]);
}

/**
 * The frame for the traits' present values: a prepared one, the one that the kernel made, or none yet.
 * @param {SeriesScene} scene
 */
function currentFrame(scope, scene) {
  const values = scene.stops.map(({ trait }) => scope.get(trait));
  const key = scene.stops.map((stop, k) => stop.values.findIndex((value) => same(value, values[k]))).join();
  if (key in scene.frames) return unpack(scene, scene.frames[key]);
  /** @type {ExtraFrame} */
  const extra = scope.get("_extra");
  return same(extra.values, values) ? extra.frame : null;
}

/**
 * @param {Scope} scope
 * @param {Buttons} control
 */
function buttons(scope, { label, options }) {
  const group = buttonGroup(
    label,
    options.map(({ name }) => name),
    (i) => scope.set(options[i].sets),
  );
  const holds = (i) => Object.entries(options[i].sets).every(([trait, value]) => same(scope.get(trait), value));
  return { elements: group.element, refresh: () => group.press(holds) };
}

/**
 * Buttons that each add a name to a list, or take it out.
 * @param {Scope} scope
 * @param {Names} control
 */
function switches(scope, { label, trait, names }, _, note) {
  const isOn = (i) => scope.get(trait).includes(names[i]);
  const group = buttonGroup(label, names, (pressed) => {
    const chosen = names.filter((_, i) => isOn(i) !== (i === pressed));
    if (chosen.length) scope.set({ [trait]: chosen });
    else note.textContent = "At least one must stay on.";
  });
  return { elements: group.element, refresh: () => group.press(isOn) };
}

/**
 * @param {Scope} scope
 * @param {Names} control
 */
function choices(scope, { label, trait, names }) {
  const list = menu(label, (position) => scope.set({ [trait]: position }));
  const options = names.map((name, value) => ({ name, value }));
  return { elements: list.element, refresh: () => list.show(options, scope.get(trait)) };
}

/**
 * @param {Scope} scope
 * @param {Scrubber} control
 * @param {SeriesScene} scene
 */
function scrubber(scope, { label, trait, suffix, play, typed }, scene, note) {
  const { values } = scene.stops.find((stop) => stop.trait === trait);
  function closest(wanted) {
    const gaps = values.map((value) => Math.abs(value - wanted));
    return gaps.indexOf(Math.min(...gaps));
  }
  const position = () => closest(scope.get(trait));
  const moveTo = (i) => scope.set({ [trait]: values[i] });
  const player = play && transport(scope, values.length - 1, position, moveTo);
  const control = slider(label, 0, values.length - 1, (i) => {
    if (player) player.pause();
    moveTo(i);
  });
  const box = typed && numberBox(`${label}, typed`, enter);
  if (box) control.readout.replaceWith(box);

  function refresh() {
    control.show(position(), short(scope.get(trait)) + suffix);
    if (box) box.valueAsNumber = Number(scope.get(trait).toPrecision(8));
  }
  function enter(wanted) {
    const tell = (message) => queueMicrotask(() => note.replaceChildren(message)); // after a new frame has cleared it
    note.replaceChildren();
    if (!(wanted >= values[0])) tell(`Type a number of at least ${short(values[0])}.`);
    else if (scope.kernel.isPresent || values.includes(wanted)) scope.set({ [trait]: wanted });
    else {
      moveTo(closest(wanted));
      tell(`This is the nearest prepared value; exactly ${short(wanted, 8)} ${NEEDS_KERNEL}`);
    }
    refresh();
  }
  return { elements: [player?.element, control.element], refresh };
}

/**
 * The scene's controls.
 * @param {SeriesScene} scene
 * @param {(frame: Frame) => void} show is called whenever they, or Python, reach another frame
 */
export function frameControls(scope, scene, show) {
  const note = status("mds-note");
  /** @type {Record<SeriesScene["controls"][number]["kind"], Function>} */
  const kinds = { buttons, switches, choices, scrubber };
  const controls = scene.controls.map((control) => kinds[control.kind](scope, control, scene, note));
  function explain() {
    const isStuck = !currentFrame(scope, scene) && !scope.kernel.isPresent;
    note.textContent = isStuck ? `The picture is unchanged: this setting ${NEEDS_KERNEL}` : "";
  }
  scope.watchKernel(explain);
  scope.watch([...scene.stops.map(({ trait }) => trait), "_extra"], () => {
    const frame = currentFrame(scope, scene);
    for (const control of controls) control.refresh();
    explain();
    if (frame) show(frame);
    else scope.kernel.ping(); // it is to make this frame, but may have been restarted
  });
  return [row(controls.map((control) => control.elements)), note];
}
