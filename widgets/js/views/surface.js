import { html, setAttributes, svg } from "../dom.js";
import { distance } from "../numbers.js";

export const SLIP = 6; // the pixels that a pointer may move during a click

/** An SVG that follows its container's width at one unit per pixel. Subclasses supply `paint`. */
export class Surface {
  constructor(scope, { label, className, heightFor }) {
    this.svg = svg("svg", { role: "img", "aria-label": label, height: heightFor(400) });
    this.element = html("div", { class: `mds-surface ${className}` }, this.svg);
    this.width = 0;
    this.height = 0;
    const observer = new ResizeObserver(([entry]) => {
      const width = Math.floor(entry.contentRect.width);
      if (width === this.width) return;
      this.width = width;
      this.height = Math.round(heightFor(width));
      this.repaint();
    });
    observer.observe(this.element);
    scope.onEnd(() => {
      observer.disconnect();
      cancelAnimationFrame(this.request);
    });
  }

  /** Draw into `svg`, at the time `now`. */
  paint(_now) {}

  /** Paint on the next frame, however often it is asked for until then. */
  repaint() {
    this.request ??= requestAnimationFrame((now) => {
      this.request = undefined;
      if (!this.width) return;
      setAttributes(this.svg, { height: this.height, viewBox: `0 0 ${this.width} ${this.height}` });
      this.paint(now);
    });
  }

  pointerPosition(event) {
    const box = this.svg.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  }

  /** Report where the pointer rests or taps, and null when a mouse leaves. */
  onPointer(handler) {
    const report = (event) => handler(this.pointerPosition(event));
    this.svg.addEventListener("pointerdown", report);
    this.svg.addEventListener("pointermove", (event) => event.buttons || report(event));
    this.svg.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && handler(null));
  }

  /** Report a press that is not a drag. There is no click event if a repaint replaces the mark under the pointer. */
  onClick(handler) {
    let pressed = null;
    this.svg.addEventListener("pointerdown", (event) => {
      pressed = event.button === 0 ? this.pointerPosition(event) : null;
    });
    this.svg.addEventListener("pointerup", (event) => {
      if (pressed && distance(pressed, this.pointerPosition(event)) < SLIP) handler(pressed);
      pressed = null;
    });
  }

  /** `begin(position)` may return `{move(position, change), end()}` to follow the drag. */
  onDrag(begin) {
    this.svg.addEventListener("pointerdown", (down) => {
      let last = this.pointerPosition(down);
      const drag = down.isPrimary && down.button === 0 && begin(last, down);
      if (!drag) return;
      this.svg.setPointerCapture(down.pointerId);
      this.svg.onpointermove = (event) => {
        const position = this.pointerPosition(event);
        drag.move(position, [position[0] - last[0], position[1] - last[1]]);
        last = position;
      };
      this.svg.onlostpointercapture = () => {
        this.svg.onpointermove = null;
        this.svg.onlostpointercapture = null;
        drag.end?.();
      };
    });
  }

  /** Take the focus and the keys. `handler` returns true for a key that it used. */
  onKey(hint, handler) {
    const label = `${this.svg.getAttribute("aria-label")} ${hint}`;
    setAttributes(this.svg, { tabindex: 0, role: "application", "aria-label": label });
    this.svg.addEventListener("keydown", (event) => handler(event) && event.preventDefault());
  }
}

export const ARROW_KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** The item after an arrow key, going round a list of `count`. */
export function stepThrough(current, key, count) {
  const by = ARROW_KEYS[key][0] + ARROW_KEYS[key][1];
  return current === null ? 0 : (current + by + count) % count;
}
