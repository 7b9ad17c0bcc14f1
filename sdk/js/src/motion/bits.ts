// The bits of docs/protocol-motion.md. Numbers have up to 46, so this multiplies where it would shift.

import { abs, clamp, floor, max, min, round } from "../numbers.js";
import { malformed } from "../wire/reader.js";
import { parts, vec, type Vec3, zero } from "./vector.js";

const longWidth = 15;
const largest = 2 ** 45 - 1;

export const stepsOf = (n: number, step: number): number => clamp(Math.sign(n / step) * round(abs(n / step)), -largest, largest);
export const wholeOf = (v: Vec3, step: number): Vec3 => vec(...parts(v).map((n) => stepsOf(n, step)));
/** A bit for each part that is not zero. */
export const axesOf = (v: Vec3): number => +!!v.x + 2 * +!!v.y + 4 * +!!v.z;

const zigzag = (n: number): number => (n < 0 ? -2 * n - 1 : 2 * n);
const unzigzag = (n: number): number => (n % 2 ? (-n - 1) / 2 : n / 2);

export class BitWriter {
  readonly bytes: number[] = [];
  #at = 0;

  bits(n: number, count: number): void {
    for (; count--; this.#at++, n = floor(n / 2)) this.bytes[this.#at >> 3]! |= n % 2 << (this.#at & 7);
  }

  flag(set: unknown): boolean {
    this.bits(+!!set, 1);
    return !!set;
  }

  #width(n: number): number {
    const width = n && n.toString(2).length;
    this.bits(min(width, longWidth), 4);
    if (width >= longWidth) this.bits(width - longWidth, 5);
    return width;
  }

  natural(n: number): void {
    this.bits(floor(n), this.#width(floor(n)));
  }

  integer(n: number): void {
    this.natural(zigzag(n));
  }

  vector(v: Vec3, axes: number): void {
    const numbers = parts(v).map(zigzag);
    const width = this.#width(max(...numbers));
    numbers.forEach((n, i) => this.bits(n, width * ((axes >> i) & 1)));
  }

  sparse(v: Vec3): void {
    this.bits(axesOf(v), 3);
    if (axesOf(v)) this.vector(v, axesOf(v));
  }
}

export class BitReader {
  readonly #bytes: Uint8Array;
  #at = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  bits(count: number): number {
    let n = 0;
    for (let scale = 1; count--; this.#at++, scale *= 2) n += (((this.#bytes[this.#at >> 3] ?? malformed()) >> (this.#at & 7)) & 1) * scale;
    return n;
  }

  flag(): boolean {
    return !!this.bits(1);
  }

  #width(): number {
    const width = this.bits(4);
    return width < longWidth ? width : width + this.bits(5);
  }

  natural(): number {
    return this.bits(this.#width());
  }

  integer(): number {
    return unzigzag(this.natural());
  }

  vector(axes: number): Vec3 {
    const width = this.#width();
    return vec(...[0, 1, 2].map((i) => unzigzag(this.bits(width * ((axes >> i) & 1)))));
  }

  sparse(): Vec3 {
    const axes = this.bits(3);
    return axes ? this.vector(axes) : zero;
  }
}
