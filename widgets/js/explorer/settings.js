// The menus that choose a fit and a view of it.
import { menu, row } from "../views/controls.js";

const FIT_TRAITS = ["method", "n_components", "correction"];

/** Matches `Explorer._key`. */
function keyOf({ method, n_components, correction }) {
  return [method, n_components, method === "classical" ? correction : "none"].join();
}

export function settingsMenus(scope, scene, onBusy) {
  const current = () => Object.fromEntries(FIT_TRAITS.map((trait) => [trait, scope.get(trait)]));
  const fitFor = (settings) =>
    scope.get("_fit").key === keyOf(settings) ? scope.get("_fit") : scope.get("_prepared")[keyOf(settings)];

  function choose(change) {
    if (!scope.hasKernel) return scope.set(change);
    // Python sets the traits only once the fit has worked, so a failure leaves the last map in place.
    onBusy();
    scope.send("choose", { change });
  }
  const menus = {
    method: menu("Method", (method) => choose({ method })),
    n_components: menu("Dimensions", (n_components) => choose({ n_components })),
    correction: menu("Correction", (correction) => choose({ correction })),
    axes: menu("Axes", (axes) => scope.set({ axes })),
    color: menu("Colour", (color) => scope.set({ color })),
  };

  function axisPairs() {
    const numbers = Array.from({ length: scope.get("n_components") }, (_, k) => k + 1);
    return numbers.flatMap((a) => numbers.filter((b) => b !== a).map((b) => [a, b]));
  }
  const axes = () => (Math.max(...scope.get("axes")) <= scope.get("n_components") ? scope.get("axes") : [1, 2]);

  function refresh() {
    for (const trait of FIT_TRAITS) {
      const offered = trait === "correction" && scope.get("method") !== "classical" ? [] : scene.choices[trait];
      const listed = offered.length && !offered.some(([, value]) => value === scope.get(trait));
      const options = [...offered, ...(listed ? [[String(scope.get(trait)), scope.get(trait)]] : [])].map(
        ([name, value]) => {
          const disabled = !scope.hasKernel && !fitFor({ ...current(), [trait]: value });
          return { name: disabled ? `${name} (needs a kernel)` : name, value, disabled };
        },
      );
      menus[trait].show(options, scope.get(trait));
    }
    menus.axes.show(
      axisPairs().map((value) => ({ name: value.join(" and "), value })),
      axes(),
    );
    menus.color.show(
      [{ name: "none", value: null }, ...scene.colors.map((name) => ({ name, value: name }))],
      scope.get("color"),
    );
  }
  scope.watchKernel(refresh);
  return {
    element: row(Object.values(menus).map(({ element }) => element)),
    refresh,
    axes,
    fit: () => fitFor(current()),
  };
}
