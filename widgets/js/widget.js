// A widget as anywidget's front-end specification wants it. Before version 0.11 anywidget passes no `signal`,
// so each hook also returns its cleanup.
import { fill, html } from "./dom.js";
import { Kernel } from "./kernel.js";
import { Scope } from "./scope.js";

/** @import { AnyWidget } from "@anywidget/types" */

/** Whether the notebook should hear of a key: Ctrl+S and its like, or Shift+Enter, but none that edits a field. */
function isForHost({ key, ctrlKey, metaKey, shiftKey, target }) {
  const isCommand = ctrlKey || metaKey;
  if (target.matches("input, textarea")) return isCommand && key.toLowerCase() === "s";
  return isCommand || (shiftKey && key === "Enter");
}

/**
 * A widget whose `draw(scope, root)` fills the root element once for each view.
 * @param {(scope: Scope<any>, root: HTMLElement) => void} draw
 * @returns {AnyWidget}
 */
export function defineView(draw) {
  return () => {
    let kernel;
    return {
      initialize({ model, signal }) {
        kernel = new Kernel(model);
        const scope = new Scope(model, kernel, signal);
        scope.listen("msg:custom", (reply) => kernel.receive(reply));
        scope.onEnd(() => kernel.lose());
        return () => scope.end();
      },
      render({ model, el, signal }) {
        const scope = new Scope(model, kernel, signal);
        const root = html("div", {
          class: "mds tex2jax_ignore mathjax_ignore",
          role: "group",
          "data-widget": model.get("_name"),
        });
        // In JupyterLab a plain key is a command: an arrow leaves the widget, and D twice deletes its cell.
        root.addEventListener("keydown", (event) => isForHost(event) || event.stopPropagation());
        scope.watch(["_scene"], () => root.setAttribute("aria-label", model.get("_scene").title));
        draw(scope, root);
        el.replaceChildren(root);
        scope.onEnd(() => root.remove());
        kernel.ping();
        return () => scope.end();
      },
    };
  };
}

/**
 * A widget whose `build(scope, scene)` returns its elements, and runs again for each new scene.
 * @param {(scope: Scope<any>, scene: any) => any[]} build
 */
export function defineWidget(build) {
  return defineView((view, root) => {
    let scope;
    view.watch(["_scene"], () => {
      scope?.end();
      scope = view.inner();
      fill(root, build(scope, view.get("_scene")));
    });
  });
}
