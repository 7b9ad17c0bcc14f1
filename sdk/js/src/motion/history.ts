import type { Placement } from "./pose.js";
import { slerp } from "./rotation.js";
import { lerp } from "./vector.js";

interface Frame extends Placement {
  at: number;
}

/** Bounds a history at any frame rate. */
const closestFrames = 4;

/** The poses that an owner has set since the last cut, the latest first. */
export class History {
  readonly frames: Frame[] = [];

  /** Keeps what is needed to look back so far. */
  add(frame: Frame, keep: number): void {
    const { frames } = this;
    if (frames[0] && (frames[0].at === frame.at || (frames[1] && frames[0].at - frames[1].at < closestFrames))) frames.shift();
    frames.unshift(frame);
    while (frames.length > 4 && frame.at - frames.at(-2)!.at > keep) frames.pop();
  }

  /** The age of the newest frame that is at least so old, or else of the oldest. With steady frames, its multiples fall on frames too. */
  stride(least = Infinity): number {
    const { at } = this.frames[0]!;
    return at - (this.frames.find((frame) => at - frame.at >= least) ?? this.frames.at(-1)!).at;
  }

  /** Reads in straight lines between frames. */
  back(age: number): Placement {
    const at = this.frames[0]!.at - age;
    const i = this.frames.findIndex((frame) => frame.at < at);
    const [newer, older] = [this.frames[i - 1], this.frames.at(i)!];
    if (!newer) return older;
    const share = (at - older.at) / (newer.at - older.at);
    return { position: lerp(older.position, newer.position, share), velocity: lerp(older.velocity, newer.velocity, share), rotation: slerp(older.rotation, newer.rotation, share) };
  }
}
