// Labels that never overlap: each takes the first free place around its point, or is left out.
import { line, svg } from "../dom.js";

export const LONGEST_HEADER = 16; // the letters that a table's header can show on a phone
const HEAD = 3; // the letters kept before a middle that is left out
const SHORTEST_CUT = 6;
const HEIGHT = 15;
const DIRECTIONS = [0, 180, 270, 90, 315, 225, 45, 135].map((degrees) => [
  Math.cos((degrees * Math.PI) / 180),
  Math.sin((degrees * Math.PI) / 180),
]);

export function shorten(text, most) {
  const letters = [...text];
  if (letters.length <= most) return text;
  const kept = letters.slice(0, most - 1).join("");
  return `${kept.trimEnd()}…`;
}

/** How many letters these names share at their start, counted back to the start of a short word or number. */
function sharedStart(names) {
  const [first, ...others] = names;
  const end = first.findIndex((letter, k) => others.some((other) => other[k] !== letter));
  const shared = first.slice(0, end < 0 ? first.length : end).join("");
  return [...shared.replace(/(?<![\p{L}\p{N}])[\p{L}\p{N}]{1,6}$|\p{N}+$/u, "")].length;
}

/** The names, with the middle left out of any that would look the same when shortened to `most` letters. */
export function namesApart(names, most) {
  if (most < SHORTEST_CUT) return names;
  const alike = new Map();
  names.forEach((name, i) => {
    const cut = shorten(name, most);
    if (!alike.has(cut)) alike.set(cut, []);
    alike.get(cut).push(i);
  });
  const apart = [...names];
  for (const members of alike.values()) {
    const spelt = members.map((i) => [...names[i]]);
    const shared = members.length > 1 ? sharedStart(spelt) : 0;
    if (shared <= HEAD) continue;
    const rests = namesApart(
      spelt.map((letters) => letters.slice(shared).join("")),
      most - HEAD - 1,
    );
    members.forEach((i, k) => {
      apart[i] = `${spelt[k].slice(0, HEAD).join("")}…${rests[k]}`;
    });
  }
  return apart;
}

function overlap(a, b) {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

function boxAt(position, side, gap, width) {
  const [[x, y], [dx, dy]] = [position, side];
  const left = x + dx * gap + ((Math.round(dx) - 1) * width) / 2;
  const top = y + dy * gap + ((Math.round(dy) - 1) * HEIGHT) / 2;
  return { left, top, right: left + width, bottom: top + HEIGHT, anchor: [x + dx * gap, y + dy * gap], gap };
}

/** A line as a row of tiny boxes. */
function dotsAlong(ends) {
  const [from, to] = ends;
  const count = Math.min(200, Math.ceil(Math.hypot(to[0] - from[0], to[1] - from[1]) / 6));
  return Array.from({ length: count }, (_, k) => {
    const [x, y] = [0, 1].map((axis) => from[axis] + ((to[axis] - from[axis]) * k) / count);
    return { left: x, right: x + 1, top: y, bottom: y + 1 };
  });
}

export class Labeller {
  constructor(element) {
    this.element = element;
    this.ruler = document.createElement("canvas").getContext("2d");
    this.widths = new Map();
    this.lastDirection = new Map();
  }

  width(text) {
    if (!this.widths.size) this.ruler.font = `12px ${getComputedStyle(this.element).fontFamily}`;
    if (!this.widths.has(text)) this.widths.set(text, this.ruler.measureText(text).width + 3);
    return this.widths.get(text);
  }

  /** Elements for `requests`, most important first; an `urgent` one may cover points, and any may cover `lines`. */
  draw(requests, obstacles, radius, { width, height }, reserved, lines) {
    const crossed = lines.flatMap(dotsAlong);
    const pad = radius + 1;
    const points = obstacles.map(([x, y]) => ({ left: x - pad, right: x + pad, top: y - pad, bottom: y + pad }));
    const taken = [...reserved];
    const near = radius + 4;
    const gaps = requests.length > 40 ? [near, near + 12] : [near, near + 12, near + 26, near + 42, near + 60];
    const fits = (box, others) =>
      box.left >= 0 &&
      box.top >= 0 &&
      box.right <= width &&
      box.bottom <= height &&
      !others.some((other) => overlap(box, other));

    return requests.flatMap(({ key, text, position, urgent, className = "" }) => {
      const size = this.width(text);
      // Keeping last frame's side stops labels from hopping while the map moves.
      const sides = [this.lastDirection.get(key) ?? DIRECTIONS[0], ...DIRECTIONS];
      const places = gaps.flatMap((gap) => sides.map((side) => ({ side, ...boxAt(position, side, gap, size) })));
      const isFree = (place) => fits(place, taken) && fits(place, points);
      const box =
        places.find((place) => isFree(place) && fits(place, crossed)) ??
        places.find(isFree) ??
        (urgent && places.find((place) => fits(place, taken)));
      if (!box) return [];
      taken.push(box);
      this.lastDirection.set(key, box.side);
      return [
        box.gap > near && line(position, box.anchor, { class: "mds-leader" }),
        svg(
          "text",
          { class: `mds-label ${className}`, x: box.left + 1.5, y: box.bottom - 3.5, "data-object": key },
          text,
        ),
      ];
    });
  }
}
