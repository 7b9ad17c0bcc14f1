import { sqrt } from "../numbers.js";

/** A place or a direction in space. No axis is special. A three.js Vector3 is one. */
export interface Vec3 {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

export const vec = (x = 0, y = 0, z = 0): Vec3 => ({ x, y, z });
export const zero = vec();
export const parts = (v: Vec3): [number, number, number] => [v.x, v.y, v.z];

/** v + w × k */
export const add = (v: Vec3, w: Vec3, k = 1): Vec3 => vec(v.x + w.x * k, v.y + w.y * k, v.z + w.z * k);
export const sub = (v: Vec3, w: Vec3): Vec3 => add(v, w, -1);
export const scale = (v: Vec3, k: number): Vec3 => add(zero, v, k);
export const lerp = (v: Vec3, w: Vec3, share: number): Vec3 => add(v, sub(w, v), share);
export const dot = (v: Vec3, w: Vec3): number => v.x * w.x + v.y * w.y + v.z * w.z;
export const cross = (v: Vec3, w: Vec3): Vec3 => vec(v.y * w.z - v.z * w.y, v.z * w.x - v.x * w.z, v.x * w.y - v.y * w.x);
export const length = (v: Vec3): number => sqrt(dot(v, v));
export const distance = (v: Vec3, w: Vec3): number => length(sub(v, w));
