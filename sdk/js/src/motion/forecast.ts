import { clamp, floor, max, min, round } from "../numbers.js";
import { axesOf, wholeOf } from "./bits.js";
import type { History } from "./history.js";
import { velocitySteps } from "./packet.js";
import { arcTo, identity, rotate, turn } from "./rotation.js";
import { Course, type Update } from "./update.js";
import { add, cross, distance, dot, length, lerp, parts, scale, sub, vec, type Vec3, zero } from "./vector.js";

/** Just under a frame at 70 a second. Over less, noise swamps acceleration. */
export const leastStride = 14;
/** Frames that are further apart are taken at their word. */
const sparseStride = 80;
export const mostStrides = 13;
/** In radians a second. Beyond it, it is a swerve and will not last. */
const sharpestBend = 6;

/** Along each axis, the lesser of two accelerations, or none if they are opposed. It keeps gravity, and drops a kick. */
const agreed = (a: Vec3, b: Vec3): Vec3 => vec(...parts(a).map((n, i) => clamp(0, min(n, parts(b)[i]!), max(n, parts(b)[i]!))));

/** The owner's half of dead reckoning: it knows every frame, so it works out how the movement goes on. */
export class Forecaster {
  /** The last acceleration that carried the object through a stop. */
  #gravity = zero;

  /** Fills in the update's velocity, acceleration, course and spin. `given` says that the game gives velocities. */
  forecast(u: Update, history: History, given: boolean, precision: number): void {
    const stride = history.stride(leastStride);
    const seconds = stride / 1000;
    const sparse = stride >= sparseStride;
    u.velocity = history.back(0).velocity;
    if (!stride) return;
    const frames = Array.from({ length: min(floor(history.stride() / stride + 1 / 8), mostStrides) + 1 }, (_, i) => history.back(i * stride));
    const went = frames.slice(1).map(({ position }, i) => scale(sub(frames[i]!.position, position), 1 / seconds));
    // A runner against a wall does not keep to its velocity, nor one on a conveyor.
    const before = frames[1]!.velocity;
    given &&= sparse || distance(went[0]!, lerp(u.velocity, before, 0.5)) <= distance(u.velocity, before) / 2 + length(went[0]!) / 20;
    const velocities = given ? frames.map(({ velocity }) => velocity) : went;
    const latest = velocities[0]!;

    /** The mean acceleration over so many strides, which end some strides ago. */
    function change(ago: number, strides = 1): Vec3 {
      strides = min(strides, velocities.length - 1 - ago);
      return strides > 0 ? scale(sub(velocities[ago]!, velocities[ago + strides]!), 1 / (seconds * strides)) : zero;
    }

    const tenth = max(round(100 / stride), 1);
    const [steady, lately, earlier] = [agreed(change(0), change(1)), change(0, tenth), change(tenth, tenth)];
    // Along an axis on which it has stopped, as on landing, what came before says nothing.
    const moving = axesOf(wholeOf(latest, precision * velocitySteps));
    u.acceleration = vec(...parts(sparse ? change(0) : lerp(lately, steady, 0.5)).map((n, i) => n * ((moving >> i) & 1)));
    u.velocity = add(latest, u.acceleration, given ? 0 : seconds / 2);
    u.spin = spinOf(history);

    if (dot(latest, steady) > 0 && dot(velocities[1]!, steady) <= 0 && distance(change(0), change(1)) < length(steady) / 20) this.#gravity = steady;
    if (distance(steady, this.#gravity) < length(this.#gravity) / 20) {
      u.course = Course.Falling;
      u.acceleration = steady;
    } else if (length(earlier) && length(cross(latest, lately)) < sharpestBend * dot(latest, latest)) {
      // In a bend, the acceleration has turned as the velocity has.
      const axis = cross(velocities[tenth]!, latest);
      const bend = scale(axis, Math.atan2(length(axis), dot(velocities[tenth]!, latest)) / (length(axis) || 1));
      if (distance(lately, rotate(turn(identity, bend), earlier)) >= distance(lately, earlier) / 2) return;
      u.course = Course.Turning;
      u.acceleration = rotate(turn(identity, bend, 0.5), lately);
    }
  }
}

/** The turn rate that two stretches agree on, so that a character who turns about in one frame is not sent spinning. */
function spinOf(history: History): Vec3 {
  const stride = history.stride(2 * leastStride);
  const rate = (ago: number): Vec3 => scale(arcTo(history.back(ago + stride).rotation, history.back(ago).rotation), 1000 / stride);
  const spin = rate(0);
  return stride >= sparseStride ? spin : scale(spin, clamp((2 * dot(spin, rate(stride))) / dot(spin, spin) || 0, 0, 1));
}
