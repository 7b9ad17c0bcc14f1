import { zero } from "../motion/vector.js";
import { min } from "../numbers.js";
import type { Rulebook } from "./rules.js";
import { Tween } from "./tween.js";

/** A change in every tick of the longest delay. */
const mostMarks = 512;

/** A tick from which an input holds. That of a packet has the body too. */
export interface Mark {
  tick: number;
  input: number[];
  body?: number[];
  cuts?: number;
}

/** Steps a body through what is known of its owner's ticks. */
export class Playback<S> {
  /** In order of time. The first has a body, and a replay starts from it. */
  readonly marks: Mark[] = [];
  readonly tween: Tween;
  started = false;
  /** The body at the start of the tick. */
  state: number[];
  cuts = 0;
  shown = 0;
  readonly #rules: Rulebook<S, unknown>;
  /** How many marks have been played, and whether one has since come or gone at or before the tick. */
  #passed = 0;
  #rewind = false;
  #tick = 0;
  #end: number[];
  #body!: S;

  constructor(rules: Rulebook<S, unknown>) {
    this.#rules = rules;
    this.tween = new Tween(rules);
    this.state = this.#end = rules.body.zeros;
  }

  forgetFrom(tick: number): void {
    this.marks.length = this.marks.findLastIndex((mark) => mark.tick < tick) + 1;
    this.#rewind ||= this.marks.length < this.#passed;
  }

  /** Reports whether the mark was news. */
  add(mark: Mark): boolean {
    const { marks } = this;
    if (marks.length ? mark.tick <= marks.at(-1)!.tick : !mark.body) return false;
    this.#rewind ||= mark.tick <= this.#tick || marks.length >= mostMarks;
    if (marks.push(mark) > mostMarks) marks.splice(0, marks.findIndex((later, i) => i && later.body));
    return true;
  }

  playTo(at: number): void {
    const { tween } = this;
    if (!this.started) {
      this.replay(at);
      tween.cut();
      tween.uncut = false;
    } else if (this.#rewind || at < this.shown) {
      this.#correct(min(at, this.shown));
    }
    this.started = true;
    this.#rewind = false;
    this.#advance(at);
  }

  /** Works a moment out afresh, and leaves the model where it was drawn. */
  #correct(at: number): void {
    const { tween, cuts } = this;
    const { cutAt, uncut, slip } = tween;
    const before = tween.body(at);
    this.replay(at);
    if (cuts !== this.cuts || (tween.cutAt ?? cutAt) !== cutAt) return tween.cut();
    Object.assign(tween, { cutAt, uncut, slip }).ease(at, before, tween.body(at));
  }

  replay(to: number): void {
    const first = this.marks[0]!;
    this.#passed = 0;
    this.cuts = first.cuts!;
    this.tween.to = this.#rules.pose(this.#rules.body.unpack(first.body!));
    this.tween.cutAt = undefined;
    this.#enter(first.tick);
    this.#advance(to);
  }

  #advance(to: number): void {
    for (const goal = this.#rules.tickAt(to); this.#tick < goal; ) {
      this.#enter(this.#stopped ? min(goal, this.marks[this.#passed]?.tick ?? goal) : this.#tick + 1);
    }
    this.shown = to;
  }

  /** The owner has been silent for too long. A body at rest is silent too, but stopping makes no difference to it. */
  get #stopped(): boolean {
    return (this.#tick - this.marks[this.#passed - 1]!.tick) * this.#rules.tick >= 2 * this.#rules.heartbeat;
  }

  /** Moves to the start of a tick, and works out its end. */
  #enter(tick: number): void {
    const { tween, marks } = this;
    const rules = this.#rules;
    const mark = marks[this.#passed];
    if (mark?.tick === tick) {
      if (mark.body) {
        this.#body = rules.body.unpack((this.#end = mark.body));
        tween.snap(tick * rules.tick, rules.pose(this.#body), mark.cuts !== this.cuts);
        this.cuts = mark.cuts!;
        marks.splice(0, this.#passed);
        this.#passed = 0;
      }
      this.#passed++;
    }
    this.#tick = tick;
    this.state = this.#end;
    if (this.#stopped) return tween.next(tick * rules.tick, (tween.to = { ...tween.to, velocity: zero, teleport: false }));
    rules.step(this.#body, marks[this.#passed - 1]!.input, tick);
    try {
      this.#end = rules.body.pack(this.#body);
    } catch {
      // The owner puts back a body that does not fit, so this does too.
    }
    tween.next(tick * rules.tick, rules.pose(rules.body.unpack(this.#end, this.#body)));
  }
}
