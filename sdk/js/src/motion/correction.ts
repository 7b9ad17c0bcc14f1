import { clamp, max, min } from "../numbers.js";
import { fade, type Placement } from "./pose.js";
import { arcTo, turn } from "./rotation.js";
import { add, length, sub, zero } from "./vector.js";

const briefest = 0.5;
const longest = 3;
/** The turn, in radians, that takes the usual time. */
const flick = 0.15;

/** How far what is shown is from what is known, when news has moved the second. It fades, so that the first does not jump. */
export class Correction {
  at = 0;
  duration = 0;
  #offset = zero;
  #twist = zero;
  /** The mean size of recent ones. */
  #usual = 0;

  start(now: number, shown: Placement, known: Placement, duration: number): void {
    this.#offset = sub(shown.position, known.position);
    this.#twist = arcTo(known.rotation, shown.rotation);
    this.at = now;
    this.duration = duration;
  }

  /** Takes time in proportion to its size, and cuts no earlier correction short. */
  follow(now: number, shown: Placement, known: Placement, usualDuration: number): void {
    const left = this.at + this.duration - now;
    this.start(now, shown, known, 0);
    const size = length(this.#offset);
    this.#usual ||= size;
    this.#usual += (size - this.#usual) / 32;
    const stretch = max(this.#usual ? clamp(size / this.#usual, briefest, longest) : 1, min(length(this.#twist) / flick, longest));
    this.duration = max(usualDuration * stretch, left);
  }

  apply<T extends Placement>(known: T, now: number): T {
    const left = this.duration && fade(now - this.at, this.duration);
    return left ? { ...known, position: add(known.position, this.#offset, left), rotation: turn(known.rotation, this.#twist, left) } : known;
  }
}
