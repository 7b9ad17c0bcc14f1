import { fail } from "../errors.js";
import type { Pose } from "../motion/pose.js";
import { distance } from "../motion/vector.js";
import { abs, clamp, floor, max, min, pushWithin, sorted } from "../numbers.js";
import { malformed, Reader } from "../wire/reader.js";
import { type Mark, Playback } from "./playback.js";
import { compile, inputVersion, longestPacket, mostEarlierChanges, type Rulebook, type Rules } from "./rules.js";
import type { Shape, Shaped } from "./shape.js";

/** @internal A gap in the delay that is jumped over. */
export const leap = 1000;
const longestGap = 1 << 14;

/** Shows a body from an `InputSender`'s packets, by running the same steps a little later. In a room, use `syncInputs`. */
export class InputReceiver<B extends Shape, I extends Shape> {
  /** @internal */
  readonly playback: Playback<Shaped<B>>;
  /** @internal The first packet was sent before this peer looked. */
  joinedLate = false;
  /** @internal How far the clock has been followed. */
  now?: number;
  /** @internal */
  delay = 0;
  /** @internal */
  readonly rules: Rulebook<Shaped<B>, Shaped<I>>;
  /** How long after its tick each change arrived, and the delay that this calls for: docs/input-sync.md, "The delay". */
  readonly #latenesses: number[] = [];
  #target = 230;

  constructor(rules: Rules<B, I>) {
    this.playback = new Playback((this.rules = compile(rules)) as Rulebook<Shaped<B>, unknown>);
  }

  /** The time, on the sender's clock, that the last pose stood for. */
  get time(): number {
    return this.playback.shown;
  }

  /** A copy of the body at the start of the tick that is being shown. */
  get body(): Shaped<B> {
    return this.rules.body.unpack(this.playback.state);
  }

  /** Takes a packet, with when it arrived and the time that the sender gave. One that is overtaken is ignored, and a damaged one throws. */
  receive(arrived: number, written: number, packet: Uint8Array): void {
    const news = this.read(written, packet);
    if (news.at(-1)!.tick > (this.playback.marks.at(-1)?.tick ?? -Infinity)) this.learn(news, arrived);
  }

  /** @internal Gives the oldest mark first. */
  read(written: number, packet: Uint8Array): Mark[] {
    const { body, input, check, tick, tickAt } = this.rules;
    const r = new Reader(packet);
    try {
      const head = r.byte();
      if (head >> 4 !== inputVersion || r.byte() !== check || packet.length > longestPacket || !(abs(written) < 2 ** 41)) malformed();
      const news: Mark[] = [{ tick: tickAt(written + tick / 2), cuts: head % 16, body: body.read(r), input: input.read(r) }];
      while (r.left) {
        const gap = r.uint();
        if (!gap || gap > longestGap || news.length > mostEarlierChanges) malformed();
        news.unshift({ tick: news[0]!.tick - gap, input: input.read(r) });
      }
      return news;
    } catch {
      return fail("bad_value", "the packet is damaged, or is not input sync by these rules; give every peer the same");
    }
  }

  /** @internal Takes marks in place of all that was known from the last one's tick on. `arrived` is given if it tells of the link. */
  learn(news: Mark[], arrived?: number): void {
    const timed = arrived !== undefined;
    // So that a correction starts now, whatever the frame rate.
    if (timed && this.now !== undefined) this.#play(arrived);
    this.playback.forgetFrom(news.at(-1)!.tick);
    for (const mark of news) if (this.playback.add(mark) && timed) this.#observe(arrived - mark.tick * this.rules.tick);
  }

  #observe(lateness: number): void {
    pushWithin(this.#latenesses, lateness, 128);
    const all = sorted(this.#latenesses);
    const usual = all.filter((each) => each <= all[0]! + 500).length;
    this.#target = max(all[usual - 1 - floor(usual / 40)]!, all.length < 32 ? all[0]! + 150 : -Infinity) + 10;
  }

  /** The pose to draw in the frame at `now`, once a packet has come. */
  at(now: number): Pose | undefined {
    if (!this.playback.marks.length) return undefined;
    this.#play(now);
    return this.playback.tween.model(now, this.time);
  }

  #play(now: number): void {
    const { playback, rules } = this;
    const target = rules.delay || this.#target;
    if (this.now === undefined) {
      this.delay = target;
      // With the full delay, a body that is already moving would stand until playback got to its first packet.
      if (this.joinedLate && !rules.delay) {
        const first = playback.marks[0]!.tick * rules.tick;
        playback.replay(first);
        if (distance(playback.tween.from.position, playback.tween.to.position)) this.delay = min(target, max(now - first, 0));
      }
    }
    const elapsed = max(now - (this.now ?? now), 0);
    const gap = target - this.delay;
    this.delay += abs(gap) > leap ? gap : clamp(-gap * Math.expm1(-elapsed / 500), -0.03 * elapsed, 0.08 * elapsed);
    playback.playTo((this.now = max(now, this.now ?? now)) - this.delay);
  }
}
