// What the server is expected to make of an op, so that the host's handlers can read through unconfirmed updates.
// In doubt an op succeeds: the server refuses whatever was built on one that did not.

import { sameNumbers } from "../numbers.js";
import { encode } from "../wire/encode.js";
import { Value } from "../wire/value.js";
import type { Field, Rules } from "./fields.js";
import type { Holder } from "./holder.js";

/** The steps that take a supposition back, to be run last first. */
export type Undo = (() => void)[];

/** Applies an op, and reports whether it succeeds. */
export type Suppose = (undo: Undo) => boolean;

export function rollBack(undo: Undo, to = 0): void {
  while (undo.length > to) undo.pop()!();
}

/** Sets or deletes an entry. */
export function put<V>(undo: Undo | undefined, map: Map<string, V>, key: string, value?: V): true {
  const old = map.get(key);
  undo?.push(() => put(undefined, map, key, old));
  if (value) map.set(key, value);
  else map.delete(key);
  return true;
}

export function assign<T, K extends keyof T>(undo: Undo, target: T, key: K, value: T[K]): true {
  const old = target[key];
  undo.push(() => (target[key] = old));
  target[key] = value;
  return true;
}

function decoded(encoded: Uint8Array): unknown {
  try {
    return new Value(encoded).decode();
  } catch {
    return encoded;
  }
}

export function supposeWrite(undo: Undo, holder: Holder, { key, perRound, bounds }: Rules, value: Uint8Array, shared?: boolean): boolean {
  const old = holder.fields.get(key);
  bounds ??= old?.bounds;
  const n = bounds && value.length ? Number(decoded(value)) : undefined;
  if ((!shared && !holder.writable()) || (n !== undefined && !(n >= bounds![0] && n <= bounds![1]))) return false;
  return put(undo, holder.fields, key, value.length ? { key, perRound: perRound || old?.perRound, bounds, value } : undefined);
}

export function supposeAdd(undo: Undo, holder: Holder, rules: Rules, amount: number): boolean {
  const old = holder.fields.get(rules.key);
  const sum = (old ? Number(decoded(old.value)) : 0) + amount;
  return supposeWrite(undo, holder, old?.bounds ? old : rules, encode(sum), !!old?.bounds);
}

export const supposeExpect = (field: Field | undefined, expected: Uint8Array, orAbsent: boolean): boolean =>
  field ? sameNumbers(encode(decoded(field.value)), encode(decoded(expected))) : orAbsent;
