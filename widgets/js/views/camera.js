// From map coordinates to the screen, always at equal aspect.
import { extent } from "../numbers.js";

/** The point seen after turning about the vertical, then tilting: [right, up, towards the reader]. */
function turned([x, y = 0, z = 0], yaw, pitch) {
  if (!yaw && !pitch) return [x, y, z];
  const depth = z * Math.cos(yaw) - x * Math.sin(yaw);
  return [
    x * Math.cos(yaw) + z * Math.sin(yaw),
    y * Math.cos(pitch) - depth * Math.sin(pitch),
    y * Math.sin(pitch) + depth * Math.cos(pitch),
  ];
}

/** A view that holds all of `points`, then is magnified by `zoom` and moved by `pan` pixels. */
export function fitView(points, { width, height, margin, zoom, pan, yaw, pitch, reach }) {
  // With a `reach`, the view holds a ball about the origin, and so keeps its size while it turns.
  const seen = reach ? [-reach, reach].map((end) => [end, end]) : points.map((point) => turned(point, yaw, pitch));
  const [left, right] = extent(seen.map((point) => point[0]));
  const [bottom, top] = extent(seen.map((point) => point[1]));
  const fitting = Math.min((width - 2 * margin) / (right - left), (height - 2 * margin) / (top - bottom));
  const scale = zoom * (Number.isFinite(fitting) ? fitting : 1);
  const originX = width / 2 + pan[0] - (scale * (left + right)) / 2;
  const originY = height / 2 + pan[1] + (scale * (bottom + top)) / 2;
  return {
    scale,
    toScreen(point) {
      const [x, y, depth] = turned(point, yaw, pitch);
      return [originX + scale * x, originY - scale * y, depth];
    },
    toMap: (position) => [(position[0] - originX) / scale, (originY - position[1]) / scale],
  };
}
