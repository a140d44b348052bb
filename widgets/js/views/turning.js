import { clamp } from "../numbers.js";
import { row, slider } from "./controls.js";

/** Turn these maps together in three dimensions, by dragging or with two sliders. */
export function turning(maps) {
  const degrees = { yaw: 0, pitch: 0 };
  const sliders = {
    yaw: slider("Turn", -180, 180, (yaw) => turnTo(yaw, degrees.pitch)),
    pitch: slider("Tilt", -90, 90, (pitch) => turnTo(degrees.yaw, pitch)),
  };
  const element = row(sliders.yaw.element, sliders.pitch.element);

  function turnTo(yaw, pitch) {
    Object.assign(degrees, { yaw: ((yaw + 540) % 360) - 180, pitch: clamp(pitch, -90, 90) });
    if (yaw === 180) degrees.yaw = 180;
    for (const [name, angle] of Object.entries(degrees)) {
      sliders[name].show(angle, `${Math.round(angle)}°`.replace("-", "−"));
      for (const map of maps) map.turn(name, (angle * Math.PI) / 180);
    }
  }

  /** Allow turning, from this view, or go back to face-on. */
  function enable(enabled, [yaw, pitch] = [30, 20]) {
    if (element.hidden === !enabled) return;
    element.hidden = !enabled;
    for (const map of maps) map.svg.classList.toggle("mds-turnable", enabled);
    turnTo(enabled ? yaw : 0, enabled ? pitch : 0);
  }

  for (const map of maps) {
    map.onDrag(
      () => !element.hidden && { move: (_, [dx, dy]) => turnTo(degrees.yaw + dx / 2, degrees.pitch + dy / 2) },
    );
  }
  element.hidden = true;
  return { element, enable };
}
