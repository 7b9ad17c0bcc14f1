import { checkRange } from "../errors.js";
import { complete, type Pose, type PoseInit } from "./pose.js";

/** How poses are sent and shown. Times are in milliseconds. Distances are in the game's units, which the defaults take for metres. */
export interface MotionOptions {
  /** Shows where an object should be now, by dead reckoning. Otherwise it is shown where it really was a moment ago. */
  predict?: boolean;
  /** Fixes that moment, at up to 2 s. By default it follows the link. */
  delay?: number;
  /** The step to which positions are rounded; 0.001 by default. */
  precision?: number;
  /** The speed beyond which no acceleration is assumed. */
  topSpeed?: number;
  /** How long an object moves on once an update is overdue: 800 ms, or 2 s with a tolerance. */
  limit?: number;
  /** How long a correction of the usual size takes; 30 ms by default. */
  fade?: number;
  /** Has the owner send only when the others would be off by more than this distance, or by 2°. */
  tolerance?: number;
  /** For a game that moves by a fixed step and sets a pose after each. Its poses are then timed by that step. */
  tick?: number;
  /** Gives the present pose of a carrier that no tracker of the room has. */
  carriers?(id: number): PoseInit | undefined;
}

/** @internal */
export interface MotionSettings extends Required<Omit<MotionOptions, "carriers">> {
  period: number;
  grain: number;
  adaptive: boolean;
  carrier(id: number): Pose | undefined;
}

/** @internal The precision that a packet names by this number. */
export const stepOf = (grain: number): number => +`${[1, 2, 2.5, 5][grain % 4]}e${(grain >> 2) - 6}`;

/** @internal */
export function settle(rate: number, o: MotionOptions): MotionSettings {
  const option = (name: Exclude<keyof MotionOptions, "predict" | "carriers">, most: number, usual = 0, least = 0): number =>
    checkRange(name, o[name] ?? usual, least, most) || usual;
  const tolerance = option("tolerance", Infinity);
  const delay = option("delay", o.predict ? 0 : 2000);
  const wanted = option("precision", 50, 0.001, 1e-6);
  let grain = 31;
  while (stepOf(grain) > wanted * (1 + 1e-6)) grain--;
  return {
    period: 1000 / checkRange("the rate", rate, 1, 241),
    predict: !!o.predict,
    adaptive: !o.predict && !delay,
    delay,
    tolerance,
    grain,
    precision: stepOf(grain),
    topSpeed: option("topSpeed", Infinity, Infinity),
    limit: option("limit", 60000, tolerance ? 2000 : 800),
    fade: option("fade", 60000, 30),
    tick: option("tick", 1000),
    carrier(id) {
      const pose = id ? o.carriers?.(id) : undefined;
      return pose && complete(pose);
    },
  };
}
