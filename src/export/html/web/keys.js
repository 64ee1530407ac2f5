// Reads a clip's keyframes, as `Channel::at` does.
import { dot, moved, scaled } from "./matrices.js";
/** @import { Track } from "./data.js" */

const mixed = (from, to, share) => moved(scaled(from, 1 - share), to, share);

/** Turns the shorter way. The result need not have unit length. */
function slerp(from, to, share) {
  const cosine = dot(from, to) + from[3] * to[3];
  const nearer = cosine < 0 ? scaled(to, -1) : to;
  const angle = Math.acos(Math.min(Math.abs(cosine), 1));
  if (angle < 1e-3) return mixed(from, nearer, share);
  return moved(scaled(from, Math.sin((1 - share) * angle)), nearer, Math.sin(share * angle));
}

/**
 * Gives four numbers.
 * @param {{ times: Float32Array, values: Float32Array }} keys
 * @param {Track} track
 * @param {number} time
 */
export function valueAt({ times, values }, { first, count, interpolation }, time, isRotation = false) {
  const timeOf = (key) => times[first.time + key];
  const value = (index) => [...values.subarray(4 * (first.value + index), 4 * (first.value + index + 1))];
  let next = 0;
  while (next < count && timeOf(next) <= time) next++;
  const from = Math.max(next - 1, 0);
  const to = Math.min(next, count - 1);
  const span = timeOf(to) - timeOf(from);
  const t = span > 0 ? (time - timeOf(from)) / span : 0;
  if (interpolation === "step") return value(from);
  if (interpolation === "linear") return (isRotation ? slerp : mixed)(value(from), value(to), t);
  // Each key of a spline has an in-tangent, a value and an out-tangent.
  const eased = mixed(value(3 * from + 1), value(3 * to + 1), t * t * (3 - 2 * t));
  return moved(eased, moved(scaled(value(3 * from + 2), t - 1), value(3 * to), t), span * t * (t - 1));
}
