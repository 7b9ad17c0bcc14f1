import { fail } from "../errors.js";
import { floor, max, round } from "../numbers.js";
import { viewOf } from "./reader.js";

const encoder = new TextEncoder();

export const utf8 = (text: string): Uint8Array =>
  typeof text !== "string" || /\p{Cs}/u.test(text) ? fail("bad_request", `${String(text)} is not Unicode text`) : encoder.encode(text);

export const nothing: Uint8Array = new Uint8Array();

/** Writes the notation of docs/protocol.md. Times go in as milliseconds. */
export class Writer {
  length = 0;
  #bytes = new Uint8Array(64);

  #grow(count: number): number {
    const at = this.length;
    if ((this.length += count) > this.#bytes.length) {
      const larger = new Uint8Array(max(this.length, 2 * at));
      larger.set(this.#bytes);
      this.#bytes = larger;
    }
    return at;
  }

  done(): Uint8Array<ArrayBuffer> {
    return this.#bytes.subarray(0, this.length);
  }

  byte(byte: number): this {
    const at = this.#grow(1);
    this.#bytes[at] = byte;
    return this;
  }

  raw(bytes: ArrayLike<number>): this {
    const at = this.#grow(bytes.length);
    this.#bytes.set(bytes, at);
    return this;
  }

  /** Appends a number of a fixed size. */
  fixed(size: number, put: (view: DataView) => void): this {
    const at = this.#grow(size);
    put(viewOf(this.#bytes.subarray(at)));
    return this;
  }

  uint(...numbers: number[]): this {
    for (let n of numbers) {
      if (!(Number.isInteger(n) && n >= 0 && n < 2 ** 64)) fail("bad_request", `${n} is not a whole number from 0 up`);
      for (; n > 127; n = floor(n / 128)) this.byte((n % 128) + 128);
      this.byte(n);
    }
    return this;
  }

  int(n: number): this {
    if (!Number.isSafeInteger(n)) fail("bad_request", `${n} is not a safe integer`);
    const size = n < 0 ? -n - 1 : n;
    this.byte((size % 64) * 2 + +(n < 0) + (size > 63 ? 128 : 0));
    return size > 63 ? this.uint(floor(size / 64)) : this;
  }

  u64(n: number): this {
    return this.fixed(8, (view) => view.setBigInt64(0, BigInt(n), true));
  }

  f64(n: number): this {
    return this.fixed(8, (view) => view.setFloat64(0, n, true));
  }

  time(ms: number): this {
    return this.u64(round(ms * 1000));
  }

  moment(ms: number): this {
    return this.uint(round(max(ms, 0) * 1000));
  }

  bytes(bytes = nothing): this {
    return this.uint(bytes.length).raw(bytes);
  }

  text(text = ""): this {
    return this.bytes(utf8(text));
  }

  flags(...flags: unknown[]): this {
    return this.uint(flags.reduce<number>((sum, flag, bit) => sum | (+!!flag << bit), 0));
  }

  list<T>(items: readonly T[], write: (item: T) => void): this {
    this.uint(items.length);
    for (const item of items) write(item);
    return this;
  }
}

export const write = (): Writer => new Writer();

/** A frame, or an op: its number and its fields. */
export const frame = (type: number, fields: Writer): Uint8Array => write().byte(type).bytes(fields.done()).done();
