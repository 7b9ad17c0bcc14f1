import { type ErrorCode, fail, TandemError } from "../errors.js";

const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

export const malformed = (): never => fail("protocol_error", "the bytes are cut short or malformed");

export const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** Reads the notation of docs/protocol.md. Times come out in milliseconds. Past the end, it throws. */
export class Reader {
  #at = 0;
  readonly #bytes: Uint8Array;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  get left(): number {
    return this.#bytes.length - this.#at;
  }

  take(count = this.left): Uint8Array {
    return count > this.left ? malformed() : this.#bytes.subarray(this.#at, (this.#at += count));
  }

  byte(): number {
    return this.#bytes[this.#at++] ?? malformed();
  }

  uint(): number {
    for (let sum = 0, scale = 1; scale < 2 ** 64; scale *= 128) {
      const byte = this.byte();
      sum += (byte & 127) * scale;
      if (byte < 128) return sum;
    }
    return malformed();
  }

  /** A `uint` that may be beyond 2^53, as its bytes. */
  opaque(): Uint8Array {
    const start = this.#at;
    this.uint();
    return this.#bytes.slice(start, this.#at);
  }

  int(): number {
    // The sign is taken first, since a double drops the low bits of a large number.
    const first = this.byte();
    const size = ((first & 127) >> 1) + (first > 127 ? this.uint() * 64 : 0);
    return first & 1 ? -size - 1 : size;
  }

  u64(): number {
    return Number(viewOf(this.take(8)).getBigInt64(0, true));
  }

  f64(): number {
    return viewOf(this.take(8)).getFloat64(0, true);
  }

  time(): number {
    return this.u64() / 1000;
  }

  moment(): number {
    return this.left && this.uint() / 1000;
  }

  bytes(): Uint8Array {
    return this.take(this.uint());
  }

  text(): string {
    return utf8.decode(this.bytes());
  }

  flags(): (bit: number) => boolean {
    const first = this.byte();
    if (first > 127) this.uint();
    return (bit) => !!((first >> bit) & 1);
  }

  nested(): Reader {
    return new Reader(this.bytes());
  }

  list<T>(item: (reader: Reader) => T): T[] {
    const items: T[] = [];
    for (let count = this.uint(); count > 0; count--) items.push(item(this));
    return items;
  }

  error(): TandemError | undefined {
    const code = this.text();
    return code ? new TandemError(code as ErrorCode, this.text(), this.text() || undefined) : undefined;
  }
}
