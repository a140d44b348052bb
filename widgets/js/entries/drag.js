import { html } from "../dom.js";
import { NEEDS_KERNEL } from "../kernel.js";
import { distance } from "../numbers.js";
import { button, row, status } from "../views/controls.js";
import { edges, ghosts } from "../views/layers.js";
import { MapView } from "../views/map.js";
import { ARROW_KEYS } from "../views/surface.js";
import { defineWidget } from "../widget.js";

/** @import { DragScene, Move } from "../scenes" */
/** @import { Scope } from "../scope.js" */

/**
 * Kruskal's stress-1 under the ratio transform.
 * @param {number[][]} points
 * @param {DragScene} scene
 */
function stressOf(points, { pairs, unit }) {
  let [cross, wanted, drawn] = [0, 0, 0];
  for (const [i, j, d] of pairs) {
    const delta = distance(points[i], points[j]) / unit;
    cross += (d / unit) * delta;
    wanted += (d / unit) ** 2;
    drawn += delta ** 2;
  }
  return Math.sqrt(Math.max(0, 1 - cross ** 2 / (wanted * drawn)));
}

/**
 * @param {Scope} scope
 * @param {DragScene} scene
 */
function build(scope, scene) {
  const map = new MapView(scope, scene.map);
  const [caption, note] = [status(), html("p", { class: "mds-note" })];
  let points;
  map.holdStill = true;
  map.svg.classList.add("mds-draggable");

  function show(next, glide) {
    points = next;
    map.show(points, glide);
    caption.textContent = `Stress ${stressOf(points, scene).toFixed(4)}; the best found is ${scene.best}.`;
  }
  const place = (i, position) => show(points.with(i, map.view.toMap(map.inside(position))), false);
  /** @param {Move} request */
  async function tell(request) {
    if (!scope.kernel.isPresent) return;
    const { error } = await scope.kernel.request(request);
    // The trait alone is silent when the map returns to where it was.
    if (error) caption.textContent = error;
    else if (!scope.signal.aborted) show(scope.get("_points"), true);
  }
  const release = () => tell({ type: "release", points });

  map.layers.push((view, screen) => {
    const springs = scene.pairs
      .filter(([i, j]) => map.pointed === i || map.pointed === j)
      .map(([i, j, d]) => [i, j, Math.abs(distance(points[i], points[j]) - d) > scene.unit / 10 ? "wrong" : "plain"]);
    return [...ghosts(scene.home, view, screen), edges(springs, screen)];
  });
  map.onDrag((position) => {
    const held = map.objectAt(position);
    return held !== null && { move: (to) => place(held, to), end: release };
  });
  map.onKey("Shift with an arrow key moves the object; Enter lets go.", (event) => {
    if (event.key === "Enter") release();
    if (!event.shiftKey || !(event.key in ARROW_KEYS) || map.pointed === null) return false;
    const from = map.view.toScreen(points[map.pointed]);
    place(
      map.pointed,
      ARROW_KEYS[event.key].map((step, axis) => from[axis] + 12 * step),
    );
    return true;
  });

  scope.watch(["_points"], () => show(scope.get("_points"), true));
  scope.watchKernel(() => {
    note.textContent = scope.kernel.isPresent
      ? "Drag a point. When you let go, the descent starts again from there."
      : `Drag a point. It stays where you leave it: to descend again from there ${NEEDS_KERNEL}`;
  });
  function jumpTo(layout) {
    show(layout, true);
    tell({ type: "place", points: layout });
  }
  const shuffled = () => points.map((_, i) => points[(i + 1) % points.length]);
  const controls = row(
    button("Reset", () => jumpTo(scene.home)),
    button("Swap places", () => jumpTo(shuffled())),
  );
  return [controls, note, html("div", { class: "mds-panels" }, map.element), caption];
}

export default defineWidget(build);
