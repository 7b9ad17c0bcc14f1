import { abs, min, pushWithin, quantile } from "../numbers.js";

/** Finds the delay that the link from one owner needs. */
export class Gauge {
  wanted?: number;
  /** The delays that would have been just enough. */
  readonly #readings: number[] = [];
  #lastArrival = NaN;

  note(arrived: number, needed: number): void {
    // One packet is one reading, however many objects it holds.
    if (arrived === this.#lastArrival) return;
    this.#lastArrival = arrived;
    pushWithin(this.#readings, needed, 64);
    // For a tenth of the updates the path runs dry, and dead reckoning bridges that. A stall that has cleared counts for little.
    this.wanted = min(quantile(this.#readings, 0.9) + 6, needed + 200);
  }
}

/** About the most that goes unnoticed. */
const briskPace = 0.09;
/** For a delay that is off by more than a gap, how far from normal the speed is. */
const paces = [[1000, 0.5], [30, briskPace], [0, 0.02]] as const;

/** The time being shown. It changes its delay by running a little fast or slow, and never runs backwards. */
export class Playhead {
  constructor(public now: number, public delay: number) {}

  get shown(): number {
    return this.now - this.delay;
  }

  /** Runs slow until now. */
  stretch(now: number): void {
    if (now <= this.now) return;
    this.delay += (now - this.now) * briskPace;
    this.now = now;
  }

  advance(now: number, wanted: number): void {
    let elapsed = now - this.now;
    if (elapsed <= 0) return;
    this.now = now;
    for (const [gap, pace] of paces) {
      const change = min(elapsed * pace, abs(wanted - this.delay) - gap);
      if (change <= 0) continue;
      elapsed -= change / pace;
      this.delay += change * Math.sign(wanted - this.delay);
    }
  }
}
