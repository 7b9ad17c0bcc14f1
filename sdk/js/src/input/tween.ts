import { Correction } from "../motion/correction.js";
import { complete, type Pose } from "../motion/pose.js";
import { arcTo, slerp } from "../motion/rotation.js";
import { distance, length, lerp, scale, sub } from "../motion/vector.js";
import { clamp, max } from "../numbers.js";

/** Draws a body between the start and the end of a tick. When the body snaps, the model slips after it. */
export class Tween {
  start = 0;
  from = complete({});
  to = this.from;
  slip = new Correction();
  /** When the last cut was. `uncut` is set until a frame has shown it. */
  cutAt?: number;
  uncut = false;
  #cutFrame = NaN;
  readonly #tick: number;
  readonly #fade: number;

  constructor({ tick, fade }: { tick: number; fade: number }) {
    this.#tick = tick;
    this.#fade = fade;
  }

  /** Keeps the model where it is as the body snaps from one pose to another. */
  ease(at: number, from: Pose, to: Pose, least = 0): void {
    if (!distance(from.position, to.position) && !length(arcTo(from.rotation, to.rotation))) return;
    const { slip } = this;
    this.slip = new Correction();
    this.slip.start(at, slip.apply(from, at), to, max(this.#fade, least, slip.duration - max(at - slip.at, 0)));
  }

  cut(): void {
    this.uncut = true;
    this.slip = new Correction();
  }

  /** Replaces the pose at which the tick ends. */
  snap(at: number, pose: Pose, cut: boolean): void {
    this.ease(at, this.to, pose);
    this.to = { ...pose, teleport: pose.teleport || this.to.teleport || cut };
  }

  /** Begins a tick where the last one ended. */
  next(start: number, end: Pose): void {
    [this.start, this.from, this.to] = [start, this.to, end];
    if (!this.from.teleport) return;
    this.cutAt = start;
    this.cut();
  }

  /** The body's own pose at a time in the tick. */
  body(at: number): Pose {
    const { from, to } = this;
    if (to.teleport) return from;
    const share = clamp((at - this.start) / this.#tick, 0, 1);
    const played = to.animation.time - from.animation.time;
    const steady = from.animation.id === to.animation.id && played < 0 === from.animation.speed < 0;
    return {
      ...from,
      position: lerp(from.position, to.position, share),
      velocity: length(from.velocity) || length(to.velocity) ? lerp(from.velocity, to.velocity, share) : scale(sub(to.position, from.position), 1000 / this.#tick),
      rotation: slerp(from.rotation, to.rotation, share),
      animation: { ...from.animation, time: from.animation.time + (steady ? played * share : 0) },
      numbers: from.numbers.map((n, i) => n + (to.numbers[i]! - n) * share),
    };
  }

  /** What the frame at `now` draws for a time in the tick. */
  model(now: number, at: number): Pose {
    if (this.uncut) this.#cutFrame = now;
    this.uncut = false;
    return { ...this.slip.apply(this.body(at), at), teleport: this.#cutFrame === now };
  }
}
