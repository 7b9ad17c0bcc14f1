import { max, min, sqrt } from "../numbers.js";
import type { MotionSettings } from "./options.js";
import { type Animation, complete, type Placement, type Pose } from "./pose.js";
import { turn } from "./rotation.js";
import { add, dot, length, scale, type Vec3, zero } from "./vector.js";

/** How an update's acceleration goes on. */
export const enum Course { Pushed, Falling, Turning }

/** An animation from the moment at which it began. */
export interface Cue {
  at: number;
  animation: Animation;
}

/** What one packet says: the owner's newest pose, how that goes on, and the way there. All is relative to the carrier. */
export interface Update extends Pose {
  at: number;
  /** Counts the teleports, so that any later packet tells of one. */
  cuts: number;
  course: Course;
  acceleration: Vec3;
  /** An axis, as long as the radians a second. */
  spin: Vec3;
  /** The positions at each step before `at`, the latest first. */
  trail: Vec3[];
  step: number;
  cues: Cue[];
  /** How long after `at` the next update should have come. */
  overdue: number;
}

/** A pose's movement at one moment, and the update that it comes from. */
export interface State extends Placement {
  from: Update;
}

export const newUpdate = (at: number, pose = complete({})): Update =>
  ({ ...pose, at, cuts: 0, course: Course.Pushed, velocity: zero, acceleration: zero, spin: zero, trail: [], step: 0, cues: [], overdue: 0 });

export const resting = (u: Update): boolean => !(length(u.velocity) || length(u.acceleration) || length(u.spin));
export const point = (u: Update, back: number): Vec3 => u.trail[back - 1] ?? u.position;
export const pointTime = (u: Update, back: number): number => u.at - back * u.step;
/** Whether the object travelled from one to the other in one frame of reference. */
export const continues = (u: Update, earlier: Update): boolean => u.cuts === earlier.cuts && u.carrier === earlier.carrier;

/** For how many seconds a push is trusted. Players change their minds; gravity and bends last. */
const pushTime = 0.2;

/** Dead reckoning. Time runs on until the next update is overdue by half the limit, and stops in the other half. */
export function reckon(from: Update, at: number, { limit, topSpeed }: MotionSettings): State {
  const slowing = limit / 2;
  const steady = min(at - from.at, from.overdue + slowing);
  const beyond = min(at - from.at - steady, slowing);
  const t = (steady + beyond - (beyond * beyond) / limit) / 1000;
  const [travelled, velocity] = travel(from, t, topSpeed);
  return { from, position: add(from.position, travelled), velocity: scale(velocity, 1 - beyond / slowing), rotation: turn(from.rotation, from.spin, t) };
}

function travel({ velocity: v, acceleration: a, course }: Update, t: number, topSpeed: number): [travelled: Vec3, velocity: Vec3] {
  const speed = length(v);
  const top = max(topSpeed, speed);
  const ahead = scale(v, speed && 1 / speed);
  const along = dot(a, ahead);
  const across = add(a, ahead, -along);
  if (course === Course.Turning && speed) {
    // The arc stays as tight as it was at the start.
    const gaining = speed + along * t > top ? (top - speed) / along : speed + along * t < 0 ? speed / -along : t;
    const way = speed * t + along * gaining * (t - gaining / 2);
    const bend = length(across) / speed ** 2;
    const [angle, inwards, end] = [bend * way, scale(across, bend && 1 / length(across)), speed + along * gaining];
    return [
      bend ? add(scale(ahead, Math.sin(angle) / bend), inwards, (2 * Math.sin(angle / 2) ** 2) / bend) : scale(ahead, way),
      add(scale(ahead, end * Math.cos(angle)), inwards, end * Math.sin(angle)),
    ];
  }
  const falls = course === Course.Falling;
  let push = falls ? t : min(t, pushTime);
  if (length(a) && length(add(v, a, push)) > top) push = (sqrt(max(dot(v, a) ** 2 + dot(a, a) * (top * top - speed * speed), 0)) - dot(v, a)) / dot(a, a);
  const brake = !falls && speed + along * push < 0 ? speed / -along : push;
  return [add(add(scale(v, t), ahead, along * brake * (t - brake / 2)), across, push * (t - push / 2)), add(add(v, ahead, along * brake), across, push)];
}
