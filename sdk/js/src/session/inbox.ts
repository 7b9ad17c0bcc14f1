import { type Limits } from "../limits.js";
import { Frame } from "../wire/frames.js";
import { malformed, Reader } from "../wire/reader.js";
import { write } from "../wire/writer.js";

/** A stream's value. `written` is room time. */
export interface Sample {
  value: Uint8Array;
  sequence: number;
  written: number;
  arrived: number;
}

export interface StreamValue extends Sample {
  object: number;
  generation: number;
}

export const newer = (a: StreamValue, b?: StreamValue): boolean => !b || (a.generation - b.generation || a.sequence - b.sequence) > 0;

/** How much a game that does not poll can have waiting. Half of it is closed to unreliable messages. */
const mostBytes = 4 << 20;
const frameOverhead = 48;
/** A game that has been away for longer gets only the newest value of each stream. */
const staleValues = 250;
const longestFrame = 1 << 30;
const longestHead = 11;

/** What has come since the game last looked. */
export class Inbox {
  /** Ordered frames with unreliable messages among them. A Redirect marks where the session came to another node. */
  #frames: [Frame, Uint8Array][] = [];
  #next = 0;
  #bytes = 0;
  #values: StreamValue[] = [];
  #thinned = 0;
  readonly #limits: Limits;

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  get full(): boolean {
    return this.#bytes >= mostBytes;
  }

  add(type: Frame, body: Uint8Array): void {
    if (type === Frame.Delivered && this.#bytes > mostBytes / 2) return;
    this.#frames.push([type, body]);
    this.#bytes += body.length + frameOverhead;
  }

  take(): [Frame, Uint8Array] | undefined {
    const frame = this.#frames[this.#next++];
    if (frame) this.#bytes -= frame[1].length + frameOverhead;
    if (2 * this.#next > this.#frames.length) {
      this.#frames.splice(0, this.#next);
      this.#next = 0;
    }
    return frame;
  }

  addValues(now: number, r: Reader): void {
    r.byte();
    for (const base = r.uint(); r.left; ) {
      this.#values.push({ object: r.uint(), generation: r.uint(), sequence: r.uint(), written: (base + r.int()) / 1000, value: r.bytes(), arrived: now });
    }
    if (this.#values.length > 2 * this.#thinned + 256) this.#thin(now);
  }

  takeValues(now: number): StreamValue[] {
    this.#thin(now);
    this.#thinned = 0;
    return this.#values.splice(0);
  }

  #thin(now: number): void {
    if (now - (this.#values[0]?.arrived ?? now) <= staleValues) return;
    const newest = new Map<number, StreamValue>();
    for (const value of this.#values) if (newer(value, newest.get(value.object))) newest.set(value.object, value);
    this.#values = [...newest.values()].slice(-4 * this.#limits.of("room_objects"));
    this.#thinned = this.#values.length;
  }
}

/** Returns a function that cuts the ordered lane's bytes into frames. It holds only bytes that have come. */
export function assembler(take: (type: Frame, body: Uint8Array) => void): (bytes: Uint8Array) => void {
  let held = write();
  return (bytes) => {
    const all = held.raw(bytes).done();
    let rest: Uint8Array = all;
    while (rest.length > longestHead || rest.subarray(1).some((byte) => byte < 128)) {
      const r = new Reader(rest);
      const [type, length] = [r.byte(), r.uint()];
      if (length > longestFrame) malformed();
      if (length > r.left) break;
      take(type, r.take(length));
      rest = r.take();
    }
    if (rest !== all) held = write().raw(rest);
  };
}
