import type { Pose } from "../motion/pose.js";
import { abs, clamp, pushWithin, sameNumbers } from "../numbers.js";
import { write } from "../wire/writer.js";
import { compile, inputVersion, longestPacket, mostEarlierChanges, type Rulebook, type Rules } from "./rules.js";
import type { Shape, Shaped } from "./shape.js";
import { Tween } from "./tween.js";

/** Bounds the ticks that one frame runs. The rest of a stall is skipped. */
const mostCatchUp = 250;
/** How many ticks an engine's count may stray from the clock. */
const mostEngineDrift = 2;
/** How long a change is repeated: by then, receivers have played past it. */
const changeMemory = 750;

/** Moves one body by its owner's input, and makes the packets from which an `InputReceiver` does the same. In a room, use `syncInputs`. */
export class InputSender<B extends Shape, I extends Shape> {
  /** The game may change it between calls. If it then does not fit its shape, it is put back, and the call throws. */
  body: Shaped<B>;
  /** @internal */
  readonly tween: Tween;
  /** @internal */
  cuts = 0;
  /** @internal Receivers lack something. */
  owed = false;
  /** @internal */
  started = false;
  readonly #rules: Rulebook<Shaped<B>, Shaped<I>>;
  readonly #send: (packet: Uint8Array, written: number) => void;
  /** The next to be run, and that of the last packet. */
  #tick = 0;
  #sent = -Infinity;
  /** The body as the last tick left it, and whether it has moved since the last packet. */
  #state: number[];
  #stirred = false;
  #teleport = false;
  #packet?: Uint8Array;
  #error?: unknown;
  /** The input that the last tick had, and that the next will have. */
  #applied: number[];
  #latched: number[];
  #changes: [tick: number, input: number[]][] = [];
  /** An engine's ticks are out of phase with the clock, so the body is drawn so far before now. */
  #lag = 0;
  #engineFrame?: number;

  /** `send` gets each packet, with the time to give the receivers. */
  constructor(rules: Rules<B, I>, send: (packet: Uint8Array, written: number) => void) {
    const book = (this.#rules = compile(rules));
    this.#send = send;
    this.tween = new Tween(book);
    this.body = book.body.unpack((this.#state = book.body.zeros));
    this.#applied = this.#latched = book.input.zeros;
  }

  /** Runs the ticks that are due; call it every frame. A key that is pressed and let go between two ticks is held for one. */
  set(now: number, input: Partial<Shaped<I>>): void {
    const newest = this.#latch(input);
    const [due, most] = [this.#rules.tickAt(now), this.#rules.tickAt(mostCatchUp)];
    this.#engineFrame = undefined;
    this.#lag = 0;
    if (!this.started || due - this.#tick > most || this.#tick - due > most + 1) {
      // A body that something else has moved meanwhile has no time to make up.
      this.#skipTo(this.started && due > this.#tick && sameNumbers(this.#round(), this.#state) ? due - most : due);
    }
    while (this.#tick <= due) this.#run(newest, true);
    this.#finish();
  }

  /** Like `set`, for an engine that keeps the fixed tick: it runs exactly one. `now` is the same for all the ticks of a frame. */
  step(now: number, input: Partial<Shaped<I>>): void {
    const newest = this.#latch(input);
    const due = this.#rules.tickAt(now);
    this.#beginFrame(now);
    this.#engineFrame = now;
    if (!this.started) this.#skipTo(due);
    // A tick that is far in the future waits for the next frame to be renumbered.
    this.#run(newest, (this.#tick - due) * this.#rules.tick <= mostCatchUp);
    this.#finish();
  }

  /** Puts the body somewhere else, so that nobody eases after it. Fields that are left out are zero. */
  teleport(body: Partial<Shaped<B>>): void {
    const layout = this.#rules.body;
    layout.unpack(layout.pack(body), this.body);
    this.#teleport = true;
  }

  /** The pose to draw in this frame, between the last two ticks. */
  at(now: number): Pose | undefined {
    this.#beginFrame(now);
    return this.started ? this.tween.model(now, now - this.#lag) : undefined;
  }

  /** Looks back on the last frame, all of whose ticks the engine has now run. */
  #beginFrame(now: number): void {
    const { tick, tickAt } = this.#rules;
    const frame = this.#engineFrame;
    if (frame === undefined || frame === now) return;
    this.#engineFrame = now;
    this.#lag = clamp(this.#lag, frame - this.#tick * tick, frame - (this.#tick - 1) * tick);
    const drift = tickAt(frame) + 1 - this.#tick;
    if (abs(drift) <= mostEngineDrift) return;
    this.#skipTo(this.#tick + drift);
    this.#lag -= drift * tick;
  }

  #skipTo(tick: number): void {
    const shift = this.started ? (tick - this.#tick) * this.#rules.tick : 0;
    this.tween.start += shift;
    this.tween.slip.at += shift;
    this.#tick = tick;
    this.owed = true;
    this.#changes = this.#changes.filter(([at]) => at < tick);
  }

  #latch(input: unknown): number[] {
    const newest = this.#rules.input.pack(input);
    this.#latched = newest.map((n, i) => (n === this.#applied[i] ? this.#latched[i]! : n));
    return newest;
  }

  /** Makes the body just what a receiver would have. */
  #round(): number[] {
    let state = this.#state;
    try {
      state = this.#rules.body.pack(this.body);
    } catch (thrown) {
      this.#error ??= thrown;
    }
    this.#rules.body.unpack(state, this.body);
    return state;
  }

  #run(newest: number[], maySend: boolean): void {
    const { tween, body } = this;
    const rules = this.#rules;
    const tick = this.#tick++;
    const before = this.#round();
    if (!this.started) tween.to = rules.pose(body);
    if (this.#teleport || !sameNumbers(before, this.#state)) {
      tween.snap(tick * rules.tick, rules.pose(body), this.#teleport);
      this.cuts = (this.cuts + +this.#teleport) % 16;
      this.owed = true;
    }
    const input = this.#latched;
    const changed = !sameNumbers(input, this.#applied);
    [this.started, this.#teleport, this.#state, this.#applied, this.#latched] = [true, false, before, input, newest];
    rules.step(body, input, tick);
    const moved = !sameNumbers((this.#state = this.#round()), before);
    tween.next(tick * rules.tick, rules.pose(body));
    this.owed ||= changed;
    this.#stirred ||= moved;
    if ((this.owed || (this.#stirred && tick - this.#sent >= rules.tickAt(rules.heartbeat))) && tick > this.#sent && maySend) {
      [this.#packet, this.#sent, this.owed, this.#stirred] = [this.#encode(tick, before, input), tick, false, moved];
    }
    if (changed) pushWithin(this.#changes, [tick, input], mostEarlierChanges);
  }

  #encode(tick: number, state: number[], keys: number[]): Uint8Array {
    const { body, input, check, tick: length } = this.#rules;
    const w = input.write(body.write(write().raw([inputVersion * 16 + this.cuts, check]), state), keys);
    let later = tick;
    for (const [at, earlier] of this.#changes.toReversed()) {
      const change = input.write(write().uint(later - at), earlier);
      if ((tick - at) * length > changeMemory || w.length + change.length > longestPacket) break;
      w.raw(change.done());
      later = at;
    }
    return w.done();
  }

  #finish(): void {
    const [packet, error] = [this.#packet, this.#error];
    this.#packet = this.#error = undefined;
    if (packet) this.#send(packet, this.#sent * this.#rules.tick);
    if (error) throw error;
  }
}
