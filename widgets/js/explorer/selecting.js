// Choosing objects: by lasso, by search, or one at a time.
import { html, polyline, svg } from "../dom.js";
import { distance } from "../numbers.js";
import { button, field } from "../views/controls.js";
import { SLIP } from "../views/surface.js";

/** @import { ExplorerTraits } from "../scenes" */
/** @import { Scope } from "../scope.js" */
/** @import { MapView } from "../views/map.js" */

/** A point is inside if a ray from it to the right crosses the outline an odd number of times. */
function encloses(outline, [x, y]) {
  let inside = false;
  outline.forEach(([x1, y1], k) => {
    const [x2, y2] = outline.at(k - 1);
    const spansRay = y1 > y !== y2 > y;
    if (spansRay && x < x1 + ((y - y1) * (x2 - x1)) / (y2 - y1)) inside = !inside;
  });
  return inside;
}

/**
 * @param {Scope<ExplorerTraits>} scope
 * @param {MapView} map
 */
export function selecting(scope, map) {
  let outline = [];
  const select = (objects) => scope.set({ _selected: objects });
  const isLassoing = () => lasso.getAttribute("aria-pressed") === "true";
  const lasso = button(
    "Lasso",
    () => {
      lasso.setAttribute("aria-pressed", String(!isLassoing()));
      map.svg.classList.toggle("mds-lassoing", isLassoing());
    },
    { "aria-pressed": false },
  );
  const count = html("span", { class: "mds-name", role: "status" });
  const clear = button("Clear", () => select([]));
  const search = html("input", { type: "search", size: 9 });
  const lowered = map.labels.map((label) => label.toLowerCase());

  search.addEventListener("input", () => {
    const wanted = search.value.trim().toLowerCase();
    select(wanted ? [...lowered.keys()].filter((i) => lowered[i].includes(wanted)) : []);
  });
  map.layers.push(() => outline.length > 0 && svg("path", { class: "mds-lasso", d: `${polyline(outline)}z` }));
  map.onDrag((start) => {
    if (!isLassoing()) return null;
    outline = [start];
    return {
      move(position) {
        outline.push(position);
        map.repaint();
      },
      end() {
        const isClick = outline.every((position) => distance(position, start) < SLIP);
        if (!isClick) select([...map.screen.keys()].filter((i) => encloses(outline, map.screen[i])));
        outline = [];
        map.repaint();
      },
    };
  });
  function toggle(object) {
    if (object === null) return;
    const selected = scope.get("_selected");
    select(selected.includes(object) ? selected.filter((i) => i !== object) : [...selected, object]);
  }
  map.onClick((position) => toggle(map.objectAt(position)));
  map.onKey("Enter selects or releases the object.", (event) => {
    if (event.key !== "Enter" || map.pointed === null) return false;
    toggle(map.pointed);
    return true;
  });
  scope.watch(["_selected"], () => {
    const selected = scope.get("_selected");
    map.emphasize(selected);
    clear.hidden = !selected.length;
    count.textContent = selected.length || search.value ? `${selected.length} selected` : "";
  });
  return {
    isLassoing,
    elements: [field("Search", search), html("div", { class: "mds-buttons" }, lasso, clear, count)],
  };
}
