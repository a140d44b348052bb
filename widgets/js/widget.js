// What every widget shares: its frame, its link to Python, and cleaning up.
import { html } from "./dom.js";

export const NEEDS_KERNEL = "needs a running Python kernel, as in JupyterLab or Binder.";

/** Everything that one drawing of a widget holds on to. `end` lets all of it go. */
class Scope {
  constructor(model) {
    this.model = model;
    this.cleanups = [];
    this.hasKernel = false;
    this.onMessage("pong", () => {
      this.hasKernel = true;
    });
  }

  onEnd(cleanup) {
    this.cleanups.push(cleanup);
  }

  end() {
    for (const cleanup of this.cleanups.splice(0)) cleanup();
  }

  listen(event, handler) {
    this.model.on(event, handler);
    this.onEnd(() => this.model.off(event, handler));
  }

  onMessage(type, handler) {
    this.listen("msg:custom", (message) => message.type === type && handler(message));
  }

  get(name) {
    return this.model.get(name);
  }

  set(values) {
    for (const [name, value] of Object.entries(values)) this.model.set(name, value);
    this.model.save_changes();
  }

  send(type, content = {}, buffers = []) {
    this.model.send({ type, ...content }, undefined, buffers);
  }

  /** Call `handler` now, and once after each burst of changes to these traits. */
  watch(names, handler) {
    let waiting = false;
    const soon = () => {
      if (waiting) return;
      waiting = true;
      queueMicrotask(() => {
        waiting = false;
        if (this.cleanups.length) handler();
      });
    };
    for (const name of names) this.listen(`change:${name}`, soon);
    handler();
  }

  /** Call `handler` now, and again when a kernel answers. */
  watchKernel(handler) {
    this.onMessage("pong", handler);
    handler();
  }
}

/** An anywidget module from `build(scope, scene)`, which returns the elements and runs again for new data. */
export function defineWidget(build) {
  return {
    render({ model, el }) {
      const outer = new Scope(model);
      let scope;
      outer.watch(["_scene"], () => {
        scope?.end();
        scope = new Scope(model);
        const scene = model.get("_scene");
        const attributes = {
          class: "mds tex2jax_ignore mathjax_ignore",
          role: "group",
          "aria-label": scene.title,
          "data-widget": model.get("_anywidget_id").split(".").pop(),
          "data-lm-suppress-shortcuts": "true", // keeps JupyterLab's hands off the arrow keys
        };
        el.replaceChildren(html("div", attributes, build(scope, scene)));
        scope.send("ping");
      });
      return () => {
        outer.end();
        scope.end();
        el.replaceChildren();
      };
    },
  };
}
