import { checkRange, fail } from "../errors.js";
import { abs, max, min, round, sameNumbers } from "../numbers.js";
import { Forecaster, leastStride, mostStrides } from "./forecast.js";
import { History } from "./history.js";
import { type MotionOptions, type MotionSettings, settle } from "./options.js";
import { pack, unitsInMs, unpack } from "./packet.js";
import { checkPose, complete, fromWorld, played, type PoseInit } from "./pose.js";
import { arcTo } from "./rotation.js";
import { continues, newUpdate, reckon, resting, type Update } from "./update.js";
import { distance, length } from "./vector.js";

/** A change of animation is told for so many periods, to outlast a lost packet. So is a stop. */
const cuePeriods = 2.5;
const stopPeriods = 2;
/** An animation that is this far from where it should be has been restarted, or is worth a packet. */
const cueLeap = 100;
const animationDrift = 10;
const angleTolerance = Math.PI / 90;
const mostTrail = 7;

/** Packs one object's poses, for a game with a transport of its own. In a room, use `track`. */
export class Sender {
  /** @internal That of the last `set`. */
  latest?: Update;
  /** @internal What the last packet says. */
  sent?: Update;
  /** @internal */
  cuts = 0;
  readonly #settings: MotionSettings;
  readonly #forecaster = new Forecaster();
  #history = new History();
  #velocityGiven = false;
  /** Until when the news of a stop is repeated. */
  #stoppingUntil = -Infinity;

  /** `rate` is the packets that the game sends in a second. */
  constructor(rate: number, options: MotionOptions = {}) {
    this.#settings = settle(rate, options);
  }

  /** Takes the pose of the frame at `now`. It returns a packet that replaces any earlier one, unless the last still holds. */
  set(now: number, init: PoseInit): Uint8Array | undefined {
    const { period, precision, carrier } = this.#settings;
    const { latest } = this;
    let pose = checkPose(complete(init), precision);
    checkRange("the pose's time", now, latest?.at ?? -Infinity, Infinity);
    if (pose.carrier) pose = fromWorld(pose, checkPose(carrier(pose.carrier) ?? fail("not_found", `the carrier, object ${pose.carrier}, has no pose here`), precision));
    if (pose.teleport || pose.carrier !== latest?.carrier) this.#history = new History();
    const history = this.#history;
    history.add({ ...pose, at: now }, max(period, mostStrides * 2 * leastStride));
    this.#velocityGiven ||= length(pose.velocity) > 0;

    const u = (this.latest = newUpdate(now, pose));
    u.cuts = this.cuts = (this.cuts + +pose.teleport) % 16;
    if (latest) {
      const { animation } = pose;
      u.cues = latest.cues.filter((cue) => now - cue.at < cuePeriods * period);
      if (this.#strays(u, latest, cueLeap)) u.cues = [...u.cues.slice(-2), { at: now, animation }];
    }
    this.#forecaster.forecast(u, history, this.#velocityGiven && !pose.carrier, precision);

    // The trail is the frames since the last period's packet, as far as they fit.
    const stride = history.stride(max(leastStride, period / (mostTrail + 1)));
    u.step = max(round(stride * unitsInMs), 1) / unitsInMs;
    const reach = stride && stride < period ? min(period - u.step / 4, history.stride() + u.step / 16) : 0;
    for (let age = u.step; age <= reach && u.trail.length < mostTrail; age += u.step) u.trail.push(history.back(age).position);
    return this.#packIfNews(u);
  }

  /** @internal The packet which says that the object has stayed where it was last set. */
  halt(now: number): Uint8Array | undefined {
    const { latest } = this;
    return latest && this.#packIfNews({ ...newUpdate(now, latest), cuts: latest.cuts, animation: played(latest.animation, now - latest.at) });
  }

  #strays(u: Update, earlier: Update, by: number): boolean {
    return u.animation.id !== earlier.animation.id || abs(u.animation.time - played(earlier.animation, u.at - earlier.at).time) > by;
  }

  #packIfNews(exact: Update): Uint8Array | undefined {
    const { period, grain } = this.#settings;
    const { sent } = this;
    const packet = pack(exact, grain);
    const u = { ...unpack(packet, exact.at), overdue: period };
    if (!resting(u)) this.#stoppingUntil = -Infinity;
    else if (sent && !resting(sent)) this.#stoppingUntil = u.at + stopPeriods * period;
    if (sent && u.at >= this.#stoppingUntil && this.#known(u, sent)) return undefined;
    this.sent = u;
    return packet;
  }

  /** Whether the others know as much. */
  #known(u: Update, sent: Update): boolean {
    const { tolerance, limit } = this.#settings;
    if (!continues(u, sent) || !sameNumbers(u.numbers, sent.numbers) || !sameNumbers(u.data, sent.data) || this.#strays(u, sent, animationDrift)) return false;
    const exact = resting(u) || !tolerance;
    // With a tolerance, the next update has to be there before the others begin to slow the object down.
    if (exact ? !resting(u) || !resting(sent) : !resting(sent) && u.at - sent.at >= limit / 2) return false;
    const guess = reckon(sent, u.at, this.#settings);
    return distance(guess.position, u.position) <= (exact ? 0 : tolerance) && length(arcTo(guess.rotation, u.rotation)) <= (exact ? 0 : angleTolerance);
  }
}
