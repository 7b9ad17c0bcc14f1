import { asError, fail, TandemError } from "../errors.js";
import { abs, floor, max } from "../numbers.js";
import { deepest, Major, Value } from "./value.js";
import { utf8, write, type Writer } from "./writer.js";

/**
 * The CBOR of a value, in the same bytes as the Go client gives: the shortest numbers, and sorted keys.
 * A whole number travels as an integer, and a key whose value is undefined is left out.
 */
export function encode(value: unknown): Uint8Array {
  try {
    return item(write(), value, 0).done();
  } catch (thrown) {
    throw new TandemError("bad_value", `the value cannot be sent: ${asError(thrown).message}`);
  }
}

function head(w: Writer, major: Major, n: number | bigint): Writer {
  if (n < 24) return w.byte((major << 5) | Number(n));
  const width = n < 256 ? 0 : n < 65536 ? 1 : n < 2 ** 32 ? 2 : 3;
  w.byte((major << 5) | (24 + width));
  for (let shift = 8 << width; shift; ) w.byte(Number((BigInt(n) >> BigInt((shift -= 8))) & 255n));
  return w;
}

const string = (w: Writer, major: Major, bytes: Uint8Array): Writer => head(w, major, bytes.length).raw(bytes);

function integer(w: Writer, n: bigint): Writer {
  const negative = +(n < 0);
  if (negative) n = ~n;
  if (n < 2 ** 64) return head(w, negative, n);
  const bytes = [];
  for (; n; n >>= 8n) bytes.unshift(Number(n & 255n));
  return string(head(w, Major.Tag, 2 + negative), Major.Bytes, Uint8Array.from(bytes));
}

function float(w: Writer, n: number): Writer {
  const size = abs(n);
  const exponent = max(floor(Math.log2(size)), -14);
  const half = n !== n ? 0x7e00 : size === Infinity ? 0x7c00 : exponent > 15 ? NaN : size * 2 ** (10 - exponent);
  if (Number.isInteger(half)) {
    const bits = half + (isFinite(n) ? (exponent + 14) * 1024 : 0) + (n < 0 || 1 / n < 0 ? 0x8000 : 0);
    return w.raw([0xf9, bits >> 8, bits]);
  }
  return Math.fround(n) === n
    ? w.byte(0xfa).fixed(4, (view) => view.setFloat32(0, n))
    : w.byte(0xfb).fixed(8, (view) => view.setFloat64(0, n));
}

function byBytes(a: Uint8Array, b: Uint8Array): number {
  const at = a.findIndex((byte, i) => byte !== b[i]);
  return at < 0 ? 0 : a[at]! - b[at]!;
}

function item(w: Writer, value: unknown, depth: number): Writer {
  if (depth++ > deepest) fail("bad_value", "it holds itself, or is nested too deeply");
  if (value == null) return w.byte(0xf6);
  if (typeof value === "boolean") return w.byte(0xf4 + +value);
  if (typeof value === "bigint") return integer(w, value);
  if (typeof value === "string") return string(w, Major.Text, utf8(value));
  if (typeof value === "number") {
    if (!Number.isSafeInteger(value) || Object.is(value, -0)) return float(w, value);
    return value < 0 ? head(w, Major.Negative, -value - 1) : head(w, Major.Unsigned, value);
  }
  if (typeof value !== "object") return fail("bad_value", `it holds a ${typeof value}`);
  if (value instanceof Value) return w.raw(value.encoded);
  if (value instanceof Date) return item(w, value.toISOString(), depth);
  if (value instanceof ArrayBuffer) return item(w, new Uint8Array(value), depth);
  if (value instanceof Uint8Array) return string(w, Major.Bytes, value);
  if (Symbol.iterator in value && !(value instanceof Map)) {
    const items = [...(value as Iterable<unknown>)];
    head(w, Major.Array, items.length);
    for (const each of items) item(w, each, depth);
    return w;
  }
  const entries = (value instanceof Map ? [...value] : Object.entries(value))
    .filter(([, each]) => each !== undefined)
    .map(([key, each]) => item(item(write(), key, depth), each, depth).done());
  head(w, Major.Map, entries.length);
  for (const entry of entries.sort(byBytes)) w.raw(entry);
  return w;
}
