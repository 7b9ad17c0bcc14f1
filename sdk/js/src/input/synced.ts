import { checkRange } from "../errors.js";
import { type Followed, offer, publish } from "../motion/follower.js";
import type { Pose } from "../motion/pose.js";
import { max, min } from "../numbers.js";
import type { RoomObject } from "../room/object.js";
import { InputReceiver, leap } from "./receiver.js";
import type { Rules } from "./rules.js";
import { InputSender } from "./sender.js";
import type { Shape } from "./shape.js";

/** A new owner's model makes up its delay over this many times that delay. */
const catchUpSpan = 4;
/** How far an owner's clock can honestly be ahead of this peer's. */
const mostLead = 2000;

/** One object of an input sync. It passes between this peer's sender and the receiver as the object changes hands. */
export class Synced<B extends Shape, I extends Shape> implements Followed {
  receiver: InputReceiver<B, I>;
  readonly #object: RoomObject;
  readonly #rules: Rules<B, I>;
  /** Set while this peer drives the object. */
  #sender?: InputSender<B, I>;
  #inSight?: boolean;
  #generation = 0;
  #received?: Uint8Array;
  /** The receiver's last pose. If that was forgotten, the next is a cut. */
  #pose?: Pose;
  #forgotten = false;

  constructor(object: RoomObject, rules: Rules<B, I>) {
    this.#object = object;
    this.receiver = new InputReceiver((this.#rules = rules));
  }

  follow(reset?: boolean): void {
    const object = this.#object;
    const { inSight, mine, generation } = object;
    const sender = this.#sender;
    const passed = generation !== this.#generation;
    this.#generation = generation;
    if (sender && mine) {
      sender.owed ||= passed || !!reset;
    } else if (reset || inSight !== this.#inSight || (passed && !inSight)) {
      this.#forgotten ||= !!this.#pose;
      this.#sender = this.#pose = this.#received = undefined;
      this.receiver = Object.assign(new InputReceiver(this.#rules), { joinedLate: !!object.stream });
      offer(object, (packet) => this.receive(packet));
    } else if (sender) {
      this.#letGo(sender, object.replica.frameTime);
    }
    this.#inSight = inSight;
  }

  receive(packet: Uint8Array): void {
    const { inSight, mine, sample } = this.#object;
    const { receiver } = this;
    if (this.#sender || !(inSight || mine) || sample.value === this.#received) return;
    this.#received = sample.value;
    checkRange("the input's lead on the room's clock", sample.written - sample.arrived, -Infinity, mostLead, "bad_value");
    // The room has put the values in order, even across owners. The first may have waited on the server for any time.
    receiver.learn(receiver.read(sample.written, packet), receiver.playback.marks.length ? sample.arrived : undefined);
  }

  /** The first call carries on from the last owner's body, brought up to the present. */
  drive(now: number): InputSender<B, I> {
    if (this.#sender) return this.#sender;
    const { playback, rules } = this.receiver;
    const sender = (this.#sender = new InputSender(this.#rules, (packet, written) => {
      publish(this.#object, packet, written, true);
      // The receiver is kept up to date, for when another peer takes the object.
      this.receiver.learn(this.receiver.read(written, packet));
    }));
    const last = playback.marks.at(-1);
    if (!last) return sender;
    const behind = min(now - playback.shown, leap);
    playback.playTo(max(now, last.tick * rules.tick));
    sender.body = this.receiver.body;
    sender.cuts = playback.cuts;
    if (this.#pose && !playback.tween.uncut) sender.tween.ease(now, this.#pose, playback.tween.body(now), catchUpSpan * behind);
    else sender.tween.uncut = !!this.#pose;
    return sender;
  }

  /** The receiver carries on from the present, and falls back to its delay gently. */
  #letGo({ started, tween }: InputSender<B, I>, now: number): void {
    const { playback, rules } = this.receiver;
    this.#sender = undefined;
    if (!playback.marks.length) return;
    Object.assign(this.receiver, { delay: 0, now });
    playback.started = false;
    const at = started ? min(now, tween.start + rules.tick) : now;
    playback.playTo(at);
    if (started) playback.tween.ease(at, tween.model(now, at), playback.tween.body(at));
  }

  show(now: number): Pose | undefined {
    if (this.#sender) return this.#sender.at(now) ?? this.#pose;
    const pose = this.receiver.at(now);
    if (pose && this.#forgotten) {
      this.#forgotten = false;
      this.receiver.playback.tween.uncut = true;
      return this.show(now);
    }
    return (this.#pose = pose);
  }

  tend(now: number): void {
    if (!this.#sender) this.show(now);
  }

  time(now: number): number {
    return !this.#sender && this.show(now) ? this.receiver.time : now;
  }
}
