/** @import { AnyModel } from "@anywidget/types" */
/** @import { Kernel } from "./kernel.js" */

/**
 * The traits and the kernel, as one drawing sees them. `end` lets go of everything that the drawing holds on to.
 * @template {Record<string, any>} [Traits=Record<string, any>]
 */
export class Scope {
  controller = new AbortController();
  signal = this.controller.signal;

  /**
   * @param {AnyModel<Traits>} model
   * @param {Kernel} kernel
   * @param {AbortSignal} [outer] ends this scope too
   */
  constructor(model, kernel, outer) {
    this.model = model;
    this.kernel = kernel;
    outer?.addEventListener("abort", () => this.end(), { signal: this.signal });
  }

  /** A scope for a part that may be drawn afresh while the rest stays. */
  inner() {
    return new Scope(this.model, this.kernel, this.signal);
  }

  onEnd(cleanup) {
    this.signal.addEventListener("abort", cleanup);
  }

  end() {
    this.controller.abort();
  }

  listen(event, handler) {
    this.model.on(event, handler);
    this.onEnd(() => this.model.off(event, handler));
  }

  /**
   * @template {keyof Traits} Name
   * @param {Name} name
   */
  get(name) {
    return this.model.get(name);
  }

  /** @param {Partial<Traits>} values */
  set(values) {
    for (const [name, value] of Object.entries(values)) this.model.set(name, value);
    this.model.save_changes();
  }

  /**
   * Call `handler` now, and once after each burst of changes to these traits.
   * @param {(keyof Traits & string)[]} names
   */
  watch(names, handler) {
    let isDue = false;
    const soon = () => {
      if (isDue) return;
      isDue = true;
      queueMicrotask(() => {
        isDue = false;
        if (!this.signal.aborted) handler();
      });
    };
    for (const name of names) this.listen(`change:${name}`, soon);
    handler();
  }

  /** Call `handler` now, and whenever a kernel is found or lost. */
  watchKernel(handler) {
    this.kernel.addEventListener("change", () => handler(), { signal: this.signal });
    handler();
  }
}
