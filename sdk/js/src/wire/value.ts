import { fail } from "../errors.js";
import { malformed, Reader, viewOf } from "./reader.js";

/** @internal */
export const enum Major { Unsigned, Negative, Bytes, Text, Array, Map, Tag, Simple }

/** @internal */
export const deepest = 500;

/** A value of any type, as it travels: in CBOR. Sending one sends its bytes as they are. */
export class Value {
  constructor(readonly encoded: Uint8Array) {}

  /**
   * Bytes become a Uint8Array, an unsafe integer a bigint, and a map an object, or a Map if a key is no string.
   * It throws `bad_value` if the CBOR is malformed.
   */
  decode(): unknown {
    try {
      const r = new Reader(this.encoded);
      const value = item(r, 0);
      return r.left ? malformed() : value;
    } catch {
      return fail("bad_value", "the value is not CBOR");
    }
  }
}

/** @internal What limits count: the content of a value that is one string, and else its encoding. */
export function sizeOf(encoded: Uint8Array): number {
  const first = encoded[0]!;
  const info = first & 31;
  return encoded.length - (first >> 6 === 1 && info < 28 ? 1 + (info < 24 ? 0 : 1 << (info - 24)) : 0);
}

const strictUtf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const indefinite = 31;
const stop = Symbol();

const narrow = (n: bigint): number | bigint => (Number.isSafeInteger(Number(n)) ? Number(n) : n);

const bigEndian = (bytes: Uint8Array): bigint => BigInt(bytes.reduce((hex, byte) => hex + byte.toString(16).padStart(2, "0"), "0x0"));

function half(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  const size = exponent > 30 ? (fraction ? NaN : Infinity) : exponent ? (fraction + 1024) * 2 ** (exponent - 25) : fraction / 2 ** 24;
  return bits >> 15 ? -size : size;
}

function items(r: Reader, depth: number, count: number, only?: Major): unknown[] {
  const all = [];
  while (all.length < count) {
    const next = item(r, depth, count === Infinity, only);
    if (next === stop) break;
    all.push(next);
  }
  return all;
}

function map(flat: unknown[]): unknown {
  const entries = flat.flatMap((key, i): [unknown, unknown][] => (i % 2 ? [] : [[key, flat[i + 1]]]));
  if (flat.length % 2) malformed();
  return entries.every(([key]) => typeof key === "string") ? Object.fromEntries(entries) : new Map(entries);
}

/** A piece of a string in pieces must be of the major type `only`. */
function item(r: Reader, depth: number, mayStop?: boolean, only?: Major): unknown {
  const first = r.byte();
  const major: Major = first >> 5;
  const info = first & 31;
  if (first === 0xff && mayStop) return stop;
  const open = info === indefinite && major > Major.Negative && major < Major.Tag && !only;
  if (depth++ > deepest || (info > 27 && !open) || (only && major !== only)) malformed();
  const argument = r.take(info < 24 || open ? 0 : 1 << (info - 24));
  const n = open ? Infinity : info < 24 ? info : argument.reduce((sum, byte) => sum * 256 + byte, 0);
  switch (major) {
    case Major.Unsigned:
      return info < 27 ? n : narrow(bigEndian(argument));
    case Major.Negative:
      return info < 27 ? -n - 1 : narrow(~bigEndian(argument));
    case Major.Bytes:
      return open ? Uint8Array.from(items(r, depth, n, major).flatMap((piece) => [...(piece as Uint8Array)])) : new Uint8Array(r.take(n));
    case Major.Text:
      return open ? items(r, depth, n, major).join("") : strictUtf8.decode(r.take(n));
    case Major.Array:
      return items(r, depth, n);
    case Major.Map:
      return map(items(r, depth, 2 * n));
    case Major.Tag: {
      const content = item(r, depth);
      return n >> 1 === 1 && content instanceof Uint8Array ? narrow(n & 1 ? ~bigEndian(content) : bigEndian(content)) : content;
    }
  }
  if (info > 24) return info < 26 ? half(n) : info < 27 ? viewOf(argument).getFloat32(0) : viewOf(argument).getFloat64(0);
  return info === 24 && n < 32 ? malformed() : info >> 1 === 10 ? info === 21 : null;
}
