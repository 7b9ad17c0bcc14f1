import { clamp, max, min } from "../numbers.js";
import type { RoomObject } from "../room/object.js";
import type { Peer } from "../room/peer.js";
import { Gauge } from "./delay.js";
import { type Followed, offer, publish } from "./follower.js";
import { type MotionOptions, type MotionSettings, settle } from "./options.js";
import { unpack } from "./packet.js";
import { checkPose, complete, type Pose, type PoseInit, toWorld } from "./pose.js";
import { Receiver } from "./receiver.js";
import { Sender } from "./sender.js";
import { reckon, resting, type Update } from "./update.js";
import { zero } from "./vector.js";

/** A clock that is further ahead than this is wrong, and its poses count from their arrival. */
const mostAhead = 250;
/** An object that is not set for this long, and for three of its usual intervals, has stopped. */
const idleAfter = 100;
/** By then a stop has been told often enough. */
const haltRepeats = 1000;
/** With a fixed tick, each pose closes this share of the gap to room time. */
const tickPull = 0.01;

/** All that one peer owns is shown with one delay. */
const gauges = new WeakMap<object, Gauge>();

/** One object of a tracker, as it passes between this peer and others. */
export class Tracked implements Followed {
  readonly #object: RoomObject;
  readonly #settings: MotionSettings;
  readonly #newSender: () => Sender;
  readonly #receiver: Receiver;
  #owner?: Peer | null = null;
  #mine = false;
  #hidden = false;
  /** The stream's value that the receiver last got. */
  #received?: Uint8Array;
  /** These are set once this peer has given a pose, as the present owner. */
  #sender?: Sender;
  #pose?: Pose;
  /** When the game last set it, or else when it became this peer's; the time before that; and the polls since. */
  #touched = 0;
  #interval = 0;
  #idlePolls = 0;
  /** The last owner is known to have left it at rest. */
  #settled = false;

  constructor(object: RoomObject, rate: number, options: MotionOptions) {
    this.#object = object;
    this.#settings = settle(rate, options);
    this.#receiver = new Receiver(rate, options);
    this.#newSender = () => new Sender(rate, options);
  }

  follow(reset?: boolean): void {
    const { owner, inSight, mine, replica } = this.#object;
    const [wasMine, wasHidden, pose] = [this.#mine, this.#hidden, this.#pose];
    if (!reset && owner === this.#owner && inSight !== wasHidden) return;
    [this.#owner, this.#mine, this.#hidden] = [owner, mine, !inSight];
    // It may have been another's in the meantime.
    if (reset && this.#sender) this.#sender.sent = undefined;
    if (mine && wasMine) return;
    const link = owner ?? replica;
    if (!gauges.has(link)) gauges.set(link, new Gauge());
    this.#receiver.gauge = gauges.get(link)!;
    if (reset || wasMine || wasHidden) this.#receiver.restart();
    this.#sender = this.#pose = undefined;
    this.#touched = replica.frameTime;
    this.#idlePolls = this.#interval = 0;
    this.#settled = false;
    // A value that comes with the change has been under way for an unknown time.
    offer(this.#object, (packet) => this.receive(packet, false));
    if (pose) this.#receiver.takeOver(pose, replica.frameTime);
  }

  receive(packet: Uint8Array, prompt = true): void {
    const { sample, replica } = this.#object;
    const newest = this.#receiver.path.at(-1);
    if (this.#mine || (newest && (sample.value === this.#received || (!prompt && sample.written === newest.at)))) return;
    this.#received = sample.value;
    const arrived = min(sample.arrived, replica.frameTime);
    // The room has put the values in order, whatever their owners' clocks say.
    const written = max(sample.written > arrived + mostAhead ? arrived : sample.written, newest ? newest.at + 0.001 : -Infinity);
    this.#receiver.receive(arrived, written, packet, prompt && arrived - written < 2000);
  }

  #streamed(): Update | undefined {
    let u: Update | undefined;
    offer(this.#object, (packet) => (u = unpack(packet, this.#object.streamTime)));
    return u;
  }

  set(init: PoseInit, now: number): void {
    const pose = checkPose(complete(init), this.#settings.precision);
    const sender = (this.#sender ??= Object.assign(this.#newSender(), { cuts: this.#streamed()?.cuts ?? 0 }));
    const { tick } = this.#settings;
    const last = max(sender.latest?.at ?? -Infinity, sender.sent?.at ?? -Infinity);
    const gap = now - last - tick;
    const at = max(tick && gap < idleAfter + tick ? min(last + tick + gap * tickPull, now + mostAhead / 2) : now, last);
    // A carrier that has vanished, or is out of sight, is no fault of the game's.
    const carrier = this.#settings.carrier(pose.carrier) ? pose.carrier : 0;
    publish(this.#object, sender.set(at, { ...pose, carrier }), at);
    if (now > this.#touched) this.#interval = clamp(now - this.#touched, tick, 1000);
    pose.teleport ||= now === this.#touched && !!this.#pose?.teleport;
    [this.#pose, this.#touched, this.#idlePolls] = [pose, now, 0];
  }

  /** Tells the others when the game has stopped setting a moving object, or never began: each would carry it on to a place of its own. */
  tend(now: number): void {
    if (!this.#mine || ++this.#idlePolls < 2 || now - this.#touched <= max(idleAfter, 3 * this.#interval)) return;
    const latest = this.#sender?.latest;
    if (latest) {
      const sent = this.#sender!.sent;
      if (!sent || !resting(sent) || now - this.#touched < haltRepeats) this.close(now);
      // A rider that is no longer set moves with its carrier, and is left in the world if that is despawned.
      const carrier = this.#settings.carrier(latest.carrier);
      if (carrier) this.#pose = { ...this.#pose!, ...placed(toWorld({ ...latest, velocity: zero }, carrier)) };
      else if (latest.carrier && !this.#object.replica.objects.has(latest.carrier)) this.set({ ...this.#pose, velocity: zero, teleport: false }, now);
    } else if (!this.#settled && this.#object.streamTime < this.#touched) {
      const [u, pose] = [this.#streamed(), this.show(now)];
      this.#settled = !u || (resting(u) && !u.carrier);
      if (pose && !this.#settled) this.set({ ...pose, velocity: zero }, now);
    }
  }

  close(now: number): void {
    const sender = this.#sender;
    const at = max(now, (sender?.latest?.at ?? 0) + 1);
    publish(this.#object, sender?.halt(at), at);
  }

  show(now: number): Pose | undefined {
    if (!this.#mine) return this.#hidden ? undefined : this.#receiver.at(now);
    if (this.#pose) return { ...this.#pose, teleport: this.#pose.teleport && now === this.#touched };
    // The pose to carry on from. Where the others are reckoning ahead of the last update, so does this.
    const { predict, tolerance, period, limit, carrier } = this.#settings;
    const u = this.#streamed();
    const mount = u && carrier(u.carrier);
    if (!u || (u.carrier && !mount)) return undefined;
    const age = this.#touched - u.at;
    const ahead = (predict || tolerance) && age < period + limit / 2 + mostAhead;
    return complete({ ...u, ...toWorld(reckon({ ...u, overdue: period + max(age, 0) }, ahead ? max(now, u.at) : u.at, this.#settings), mount) });
  }

  time(now: number): number {
    if (this.#mine || this.#hidden || !this.#receiver.path.length) return now;
    this.#receiver.advance(now);
    return this.#receiver.time;
  }
}

const placed = ({ position, rotation, velocity }: Pose): Partial<Pose> => ({ position, rotation, velocity });
