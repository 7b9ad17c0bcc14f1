import { checkRange } from "../errors.js";
import { complete, type Pose, type PoseInit } from "../motion/pose.js";
import { floor, round } from "../numbers.js";
import { Layout, type Shape, type Shaped } from "./shape.js";

/** How a body moves under an input. Every peer must have the same rules. Times are in milliseconds. */
export interface Rules<B extends Shape, I extends Shape> {
  body: B;
  input: I;
  /** Moves a body on by one tick, from the time `at`. It may be run again for the same tick, so it must change only the body. */
  step(body: Shaped<B>, input: Shaped<I>, at: number): void;
  /** How a body is drawn. It sets `teleport` if the last step was one. */
  pose(body: Shaped<B>): PoseInit;
  /** The length of a step; a sixtieth of a second by default. */
  tick?: number;
  /** How often a moving body is sent while its input stays the same; 1 s by default. With no news for two, others stop it. */
  heartbeat?: number;
  /** How far in the past others show a body. By default it adapts to the link. */
  delay?: number;
  /** How long the drawn model takes to follow a correction; 200 ms by default. */
  fade?: number;
}

/** @internal Rules that have been checked and filled in. */
export interface Rulebook<S, I> {
  body: Layout<S>;
  input: Layout<I>;
  tick: number;
  heartbeat: number;
  delay: number;
  fade: number;
  /** Goes in each packet, to catch a peer with other rules. */
  check: number;
  step(body: S, input: number[], tick: number): void;
  pose(body: S): Pose;
  /** The tick in which a time lies. */
  tickAt(time: number): number;
}

/** @internal */
export const inputVersion = 1;
/** @internal Leaves room for the CBOR head in a stream's 900 bytes. */
export const longestPacket = 896;
/** @internal */
export const mostEarlierChanges = 6;

/** @internal */
export function compile<B extends Shape, I extends Shape>(rules: Rules<B, I>): Rulebook<Shaped<B>, Shaped<I>> {
  const heartbeat = checkRange("heartbeat", rules.heartbeat ?? 1000, 1, 10000);
  // In whole nanoseconds, as the Go client has it, or their ticks would drift apart.
  const tick = floor(checkRange("tick", rules.tick ?? 1000 / 60, 1, heartbeat) * 1e6 + 1e-3) / 1e6;
  const [body, input] = [new Layout<Shaped<B>>(rules.body), new Layout<Shaped<I>>(rules.input)];
  let check = round(tick * 1000);
  for (const { leaves } of [body, input]) check = (leaves.reduce((sum, [leaf]) => (sum * 31 + leaf.check) % 256, check) * 31) % 256;
  return {
    body, input, tick, heartbeat, check,
    delay: checkRange("delay", rules.delay ?? 0, 0, 2000),
    fade: checkRange("fade", rules.fade ?? 200, 0, 60000),
    step: (state, keys, at) => rules.step(state, input.unpack(keys), at * tick),
    pose: (state) => complete(rules.pose(state)),
    tickAt: (time) => floor(time / tick + 1e-9),
  };
}
