// A widget as anywidget's front-end specification wants it. Before version 0.11 anywidget passes no `signal`,
// so each hook also returns its cleanup.
import { fill, html } from "./dom.js";
import { Kernel } from "./kernel.js";
import { Scope } from "./scope.js";

/** @import { AnyWidget } from "@anywidget/types" */

const EDITING_KEYS = /^([acvxyz]|..+)$/i; // with Ctrl: the clipboard, undo, and named keys such as the arrows

/** JupyterLab would take the arrow keys and letters for itself. Keep those, but leave it Ctrl+S and its like. */
function shareKeys(root, signal) {
  const decide = (event) => {
    const isForHost = (event.ctrlKey || event.metaKey) && !EDITING_KEYS.test(event.key);
    root.toggleAttribute("data-lm-suppress-shortcuts", !isForHost);
  };
  window.addEventListener("keydown", decide, { capture: true, signal });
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
        shareKeys(root, scope.signal);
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
