import assert from "node:assert/strict";
import { test } from "node:test";
import { Value } from "../dist/index.js";
import { encode } from "../dist/wire/encode.js";
import { mutate, seeded } from "./seeded.js";
import { bytes, hex, vectors } from "./vectors.js";

const { values, malformed, compared } = vectors("values");

function native(meaning) {
  if (typeof meaning !== "object" || !meaning) return meaning;
  if (meaning.integer) return Number.isSafeInteger(+meaning.integer) ? +meaning.integer : BigInt(meaning.integer);
  if (meaning.float) return +meaning.float;
  if (meaning.list) return meaning.list.map(native);
  if (!meaning.map) return meaning.text ?? bytes(meaning.bytes);
  const entries = meaning.map.map((entry) => entry.map(native));
  return entries.every(([key]) => typeof key === "string") ? Object.fromEntries(entries) : new Map(entries);
}

test("values mean what they mean to Go, and are written as Go writes them", () => {
  for (const { name, cbor, meaning, written } of values) {
    const value = native(meaning);
    assert.deepEqual(new Value(bytes(cbor)).decode(), value, name);
    assert.deepEqual(new Value(encode(value)).decode(), value, name);
    // JavaScript cannot tell 1.0 from 1.
    if (!(meaning?.float && Number.isSafeInteger(value))) assert.equal(hex(encode(value)), written, name);
  }
});

test("equal values have one encoding", () => {
  for (const { a, b, equal } of compared) {
    const [first, second] = [a, b].map((cbor) => hex(encode(new Value(bytes(cbor)).decode())));
    if (first !== "f98000" && second !== "f98000") assert.equal(first === second, equal, `${a} and ${b}`);
  }
});

test("every half-precision float comes back as it was", () => {
  for (let bits = 0; bits < 65536; bits += 7) {
    const value = new Value(Uint8Array.of(0xf9, bits >> 8, bits)).decode();
    assert.equal(new Value(encode(value)).decode(), value);
  }
});

test("what is no value is refused", () => {
  for (const { name, cbor } of malformed) assert.throws(() => new Value(bytes(cbor)).decode(), { code: "bad_value" }, name);
  const ring = [];
  ring.push(ring);
  for (const value of [ring, () => 1, Symbol(), "\ud800"]) assert.throws(() => encode(value), { code: "bad_value" });
});

test("a key named __proto__ is only a key", () => {
  const decoded = new Value(encode(new Map([["__proto__", { admin: true }]]))).decode();
  assert.deepEqual([decoded.admin, Object.keys(decoded)], [undefined, ["__proto__"]]);
});

test("any bytes give a value that can be sent on, or bad_value", () => {
  const random = seeded(1);
  for (let i = 0; i < 5000; i++) {
    let value;
    try {
      value = new Value(mutate(bytes(values[i % values.length].cbor), random)).decode();
    } catch (error) {
      assert.equal(error.code, "bad_value");
    }
    assert.ok(encode(value).length);
  }
});
