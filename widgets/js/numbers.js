// Measuring and printing what is on screen.

export function distance(a, b) {
  return Math.hypot(...a.map((value, axis) => value - b[axis]));
}

export function extent(values) {
  let low = Infinity;
  let high = -Infinity;
  for (const value of values) {
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return [low, high];
}

export function clamp(value, low, high) {
  return Math.min(high, Math.max(low, value));
}

/** The index of the screen position nearest to (x, y), or null if none is within reach. */
export function nearest(positions, [x, y], reach) {
  let best = null;
  let least = reach * reach;
  positions.forEach((position, i) => {
    const gap = (position[0] - x) ** 2 + (position[1] - y) ** 2;
    if (gap < least && !position.hidden) [best, least] = [i, gap];
  });
  return best;
}

/** The largest of 1, 2 or 5 times a power of ten that does not exceed `limit`. */
export function roundStep(limit) {
  const power = 10 ** Math.floor(Math.log10(limit));
  return power * ([5, 2].find((factor) => factor * power <= limit) ?? 1);
}

export function short(value, digits = 4) {
  const rounded = Number(value.toPrecision(digits));
  const plain = rounded === 0 || (Math.abs(rounded) >= 1e-4 && Math.abs(rounded) < 1e6);
  return (plain ? String(rounded) : rounded.toExponential()).replaceAll("-", "−");
}

/** `decimals` is null for values so large or small that they need an exponent. */
export function fixed(value, decimals) {
  return decimals === null ? short(value, 3) : value.toFixed(decimals).replace("-", "−");
}
