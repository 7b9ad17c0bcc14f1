import { checkRange } from "../errors.js";
import { nothing } from "../wire/writer.js";
import { identity, inverse, multiply, type Quat, rotate, unit } from "./rotation.js";
import { add, parts, sub, vec, type Vec3, zero } from "./vector.js";

/** What a model is playing. */
export interface Animation {
  /** The game's number for it, from 0 to 65,535. */
  readonly id: number;
  /** How far it has played, in milliseconds. For one that loops, let it run on. */
  readonly time: number;
  /** How fast `time` advances: 1 is normal. */
  readonly speed: number;
}

/** @internal */
export type Placement = Pick<Pose, "position" | "rotation" | "velocity">;

/** How an object stands and moves at one moment, in the world's coordinates. */
export interface Pose {
  position: Vec3;
  rotation: Quat;
  /** In units a second. If a game gives none, it is worked out from the positions. */
  velocity: Vec3;
  animation: Animation;
  /** The object did not travel here, so nobody blends across the gap. Set it for one frame; a shown pose has it for one too. */
  teleport: boolean;
  /** The id of the object that this one rides on, or 0. The pose travels relative to it. */
  carrier: number;
  /** Up to four of the game's own, such as a throttle. They are blended. */
  numbers: readonly number[];
  /** The game's own too, at most 255 bytes. It is never blended. */
  data: Uint8Array;
}

/** A game gives what it has, and the rest costs nothing. A 2D game leaves out z. */
export type PoseInit = Partial<Omit<Pose, "position" | "velocity"> & { position: Partial<Vec3>; velocity: Partial<Vec3> }>;

/** @internal */
export const still: Animation = { id: 0, time: 0, speed: 0 };

/** @internal */
export const played = (animation: Animation, ms: number): Animation => ({ ...animation, time: animation.time + ms * animation.speed });

/** @internal Fills a pose in. It copies, since games change their vectors in place. */
export function complete({ position: p = zero, velocity: v = zero, rotation = identity, animation, teleport, carrier, numbers, data }: PoseInit): Pose {
  return {
    position: vec(p.x, p.y, p.z),
    velocity: vec(v.x, v.y, v.z),
    rotation: unit(rotation),
    animation: { ...still, ...animation },
    teleport: !!teleport,
    carrier: carrier ?? 0,
    numbers: [0, 1, 2, 3].map((i) => numbers?.[i] ?? 0),
    data: data?.slice() ?? nothing,
  };
}

/** @internal Throws if a pose cannot be packed to a precision. */
export function checkPose(pose: Pose, precision: number): Pose {
  const mostSteps = 2 ** 40;
  const within = (name: string, most: number, numbers: readonly number[], least = -most): void =>
    numbers.forEach((n) => checkRange(`the pose's ${name}`, n, least, most, "bad_value"));
  within("position", mostSteps * precision, parts(pose.position));
  within("velocity", mostSteps * precision, parts(pose.velocity));
  within("rotation", 2, [...parts(pose.rotation), pose.rotation.w]);
  within("number", mostSteps / 1000, pose.numbers);
  within("animation id", 65535, [pose.animation.id], 0);
  within("animation time", mostSteps, [pose.animation.time]);
  within("animation speed", 1000, [pose.animation.speed]);
  checkRange("the size of the pose's data", pose.data.length, 0, 255, "too_large");
  return pose;
}

/** @internal Moves what is relative to a carrier into the world. */
export const toWorld = <T extends Placement>(rider: T, carrier?: Placement): T =>
  carrier
    ? {
        ...rider,
        position: add(carrier.position, rotate(carrier.rotation, rider.position)),
        rotation: multiply(carrier.rotation, rider.rotation),
        velocity: add(carrier.velocity, rotate(carrier.rotation, rider.velocity)),
      }
    : rider;

/** @internal Undoes `toWorld`. The velocity is left to be worked out. */
export function fromWorld<T extends Placement>(rider: T, carrier?: Placement): T {
  if (!carrier) return rider;
  const undo = inverse(carrier.rotation);
  return { ...rider, position: rotate(undo, sub(rider.position, carrier.position)), rotation: multiply(undo, rider.rotation), velocity: zero };
}

/** @internal The share of a correction that is left. It goes quickly at first, and arrives with no speed. */
export const fade = (elapsed: number, duration: number): number => (elapsed < duration ? (1 - Math.max(elapsed, 0) / duration) ** 2 : 0);
