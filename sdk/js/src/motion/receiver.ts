import { clamp, max, min } from "../numbers.js";
import { Correction } from "./correction.js";
import { Gauge, Playhead } from "./delay.js";
import { type MotionOptions, type MotionSettings, settle } from "./options.js";
import { unpack } from "./packet.js";
import { around, dress, extend, locate } from "./path.js";
import { fromWorld, type Placement, type Pose, toWorld } from "./pose.js";
import { continues, resting, type State, type Update } from "./update.js";
import { add, zero } from "./vector.js";

/** Stands in until an update has been timed. */
const guessedLateness = 50;
/** An update that is older than this when it comes is not brought all the way to the present. */
const mostLateness = 1000;
/** A dry spell that is too brief to slow down for. */
const dryGrace = 10;
/** For a difference that no error made: that between two timelines. */
const handOverFade = 200;

/** Shows one object from a `Sender`'s packets, for a game with a transport of its own. In a room, use `track`. */
export class Receiver {
  /** @internal */
  gauge = new Gauge();
  /** @internal The updates that are still needed, the oldest first. */
  path: Update[] = [];
  readonly #settings: MotionSettings;
  readonly #correction = new Correction();
  #playhead = new Playhead(0, 0);
  /** The delay has come from a measurement. */
  #timed = false;
  /** The last frame, and its carrier as that was last seen. */
  #last?: State;
  #lastAt = 0;
  #mount?: Pose;
  #cutAt = NaN;
  #restarted = false;

  /** `rate` is the sender's packets a second. */
  constructor(rate: number, options: MotionOptions = {}) {
    this.#settings = settle(rate, options);
  }

  /** The moment that the last pose stands for, on the sender's clock. */
  get time(): number {
    return this.#playhead.shown;
  }

  /**
   * Takes a packet, with when it arrived and the time that the sender was given. One that is not newer than the last is
   * ignored, and a damaged one throws. Only one that is `prompt`, straight from its owner, tells of the link.
   */
  receive(arrived: number, written: number, packet: Uint8Array, prompt = true): void {
    const { period, predict, tolerance, adaptive } = this.#settings;
    const u = unpack(packet, written);
    const newest = this.path.at(-1);
    if (newest && written <= newest.at) return;
    u.overdue = predict ? period + clamp(arrived - written, 0, mostLateness) : tolerance && period;
    if (!newest) this.#playhead = new Playhead(arrived, this.#wantedDelay);
    this.advance(arrived);
    // For how long before the update there is no other to show. The delay does not grow to cover a long gap.
    const gap = !newest || resting(newest) || tolerance ? period : min(written - newest.at, max(3 * period, 300));
    if (prompt && adaptive) this.gauge.note(arrived, arrived - written + gap);
    this.#add(u, newest);
  }

  get #wantedDelay(): number {
    const { adaptive, delay, period } = this.#settings;
    return adaptive ? (this.gauge.wanted ?? period + guessedLateness) : delay;
  }

  /** @internal While the path has run dry it plays slowly, which leaves less to guess. */
  advance(now: number): void {
    const { adaptive, tolerance, limit } = this.#settings;
    const [playhead, wanted, newest] = [this.#playhead, this.#wantedDelay, this.path.at(-1)];
    const dry = newest && adaptive && !tolerance && !resting(newest) ? newest.at + wanted + dryGrace : Infinity;
    if (now > dry) {
      playhead.advance(dry, wanted);
      playhead.stretch(min(now, dry + limit));
    }
    playhead.advance(now, wanted);
  }

  #locate(): State {
    return locate(this.path, this.time, this.#settings);
  }

  /** Extends the path. If what is being shown was a guess, it starts a correction. */
  #add(u: Update, newest?: Update): void {
    const { now } = this.#playhead;
    const guessing = newest && this.time > newest.at;
    // While nothing moves, the first measured delay can be taken at once.
    if (!this.#timed && (this.#timed = this.gauge.wanted !== undefined) && (!newest || (guessing && resting(newest)))) {
      this.#playhead.delay = this.#wantedDelay;
    }
    const shown = guessing && this.#last && !this.#restarted && this.#correction.apply(this.#locate(), now);
    extend(this.path, u, this.time, this.#settings.period);
    if (!shown) return;
    const known = this.#locate();
    if (continues(known.from, shown.from) && continues(shown.from, this.#last!.from)) this.#correction.follow(now, shown, known, this.#settings.fade);
  }

  /** The pose to draw at `now`, which must not fall. There is none until a packet has come, nor on a carrier that was never known. */
  at(now: number): Pose | undefined {
    if (!this.path.length) return undefined;
    this.advance(now);
    ({ now } = this.#playhead);
    const known = this.#locate();
    const { from } = known;
    const last = this.#last;
    const cut = last && (this.#restarted || from.cuts !== last.from.cuts);
    const stays = from.carrier === last?.from.carrier;
    const old = last && this.#refresh(last.from.carrier);
    const mount = stays ? old : this.#settings.carrier(from.carrier);
    if (from.carrier && !mount) return undefined;
    if (cut) {
      this.#correction.duration = 0;
      this.#cutAt = now;
    } else if (last && !stays) {
      // Peers see a carrier at different times, so a step on or off it leaves a difference.
      const position = add(last.position, last.velocity, min(now - this.#lastAt, this.#settings.limit) / 1000);
      this.#correction.start(now, fromWorld(toWorld({ ...last, position }, old), mount), known, handOverFade);
    }
    this.#mount = mount;
    this.#lastAt = now;
    this.#restarted = false;
    const { position, rotation, velocity } = toWorld((this.#last = this.#correction.apply(known, now)), mount);
    const teleport = this.#cutAt === now || !!mount?.teleport;
    return { position, rotation, velocity, teleport, carrier: from.carrier, ...dress(from, this.time, ...around(this.path, this.time)) };
  }

  /** A carrier that has vanished stays where it was. */
  #refresh(carrier: number): Pose | undefined {
    return this.#settings.carrier(carrier) ?? (this.#mount && { ...this.#mount, velocity: zero, teleport: false });
  }

  /** @internal Forgets the path. The next pose is a cut. */
  restart(): void {
    this.path = [];
    this.#timed = false;
    this.#restarted = true;
  }

  /** @internal Eases from a pose that this peer drew as the object's owner. */
  takeOver(own: Placement, now: number): void {
    this.#last = undefined;
    this.#correction.duration = 0;
    if (this.at(now)) this.#correction.start(now, fromWorld(own, this.#mount), this.#last!, handOverFade);
  }
}
