import { abs } from "../numbers.js";
import { add, cross, dot, length, scale, vec, type Vec3 } from "./vector.js";

/** A rotation, as a unit quaternion. A three.js Quaternion is one. */
export interface Quat extends Vec3 {
  readonly w: number;
}

export const quat = ({ x, y, z }: Vec3, w: number): Quat => ({ x, y, z, w });
export const identity = quat(vec(), 1);

/** The rotation r followed by q. */
export const multiply = (q: Quat, r: Quat): Quat => quat(add(add(cross(q, r), r, q.w), q, r.w), q.w * r.w - dot(q, r));

export const inverse = (q: Quat): Quat => quat(scale(q, -1), q.w);

export function rotate(q: Quat, v: Vec3): Vec3 {
  const across = scale(cross(q, v), 2);
  return add(add(v, across, q.w), cross(q, across));
}

export function unit(q: Quat): Quat {
  const size = Math.hypot(length(q), q.w);
  return size ? quat(scale(q, 1 / size), q.w / size) : identity;
}

/** q, turned about the arc's direction by a share of its length. */
export function turn(q: Quat, arc: Vec3, share = 1): Quat {
  const angle = length(arc);
  return angle ? multiply(quat(scale(arc, Math.sin((angle * share) / 2) / angle), Math.cos((angle * share) / 2)), q) : q;
}

/** The shortest arc that turns q into r. */
export function arcTo(q: Quat, r: Quat): Vec3 {
  const step = multiply(r, inverse(q));
  const sine = length(step);
  return scale(step, sine > 1e-12 ? ((step.w < 0 ? -2 : 2) * Math.atan2(sine, abs(step.w))) / sine : 0);
}

export const slerp = (q: Quat, r: Quat, share: number): Quat => turn(q, arcTo(q, r), share);

/** A 2D game's rotation: so many radians from the X axis towards the Y axis. */
export const fromAngle = (radians: number): Quat => turn(identity, vec(0, 0, radians));

/** The direction in which a rotation points the X axis, from -π to π. It undoes `fromAngle`. */
export function toAngle(rotation: Quat): number {
  const { x, y } = rotate(rotation, vec(1));
  return Math.atan2(y, x);
}
