// Requests to Python. Each gets exactly one reply, even if the kernel goes away.
/** @import { AnyModel } from "@anywidget/types" */
/** @import { Reply } from "./scenes" */

export const NEEDS_KERNEL = "needs a running Python kernel, as in JupyterLab or Binder.";

const GONE = "The kernel has stopped or restarted. Run the widget's cell again.";
const LOST = "The kernel did not finish this. Try again.";
const PING_MS = 1000;

/** The link that all views of one widget share. It sends a "change" event when a kernel is found or lost. */
export class Kernel extends EventTarget {
  isPresent = false;
  /** @type {Map<string, (reply: Reply) => void>} */
  waiting = new Map();
  // Replies go to every browser that shows the widget, so ids must differ between them.
  prefix = Math.random().toString(36).slice(2);
  count = 0;

  /** @param {AnyModel} model */
  constructor(model) {
    super();
    this.model = model;
  }

  /** Find out whether a kernel is there. */
  ping() {
    this.send({ type: "ping" }, []);
  }

  /** Ask for something, and keep checking on the kernel until it replies. */
  async request(message, buffers = []) {
    const timer = setInterval(() => this.ping(), PING_MS);
    const reply = await this.send(message, buffers);
    clearInterval(timer);
    return reply;
  }

  /** @returns {Promise<Reply>} */
  send(message, buffers) {
    const id = `${this.prefix}-${this.count++}`;
    return new Promise((resolve) => {
      this.waiting.set(id, resolve);
      try {
        this.model.send({ ...message, id }, undefined, buffers);
      } catch {
        this.lose(); // Jupyter refuses to send once the widget's kernel has ended
      }
    });
  }

  /** @param {Reply} reply */
  receive(reply) {
    if (!this.waiting.has(reply.id)) return;
    this.setPresent(true);
    // Python replies in order, so an earlier request that is still waiting will never be answered.
    for (const [id, resolve] of this.waiting) {
      this.waiting.delete(id);
      resolve(id === reply.id ? reply : { id, error: LOST, answer: null });
      if (id === reply.id) return;
    }
  }

  lose() {
    this.setPresent(false);
    for (const [id, resolve] of this.waiting) resolve({ id, error: GONE, answer: null });
    this.waiting.clear();
  }

  setPresent(isPresent) {
    if (isPresent === this.isPresent) return;
    this.isPresent = isPresent;
    this.dispatchEvent(new Event("change"));
  }
}
