// The shapes of docs/protocol.md that more than one frame has.

import { type Counter, declared, type Initial } from "../declarations.js";
import type { Sample } from "../session/inbox.js";
import { encode } from "../wire/encode.js";
import type { Reader } from "../wire/reader.js";
import { Value } from "../wire/value.js";
import type { Writer } from "../wire/writer.js";

export type Rules = Pick<Partial<Counter<never>>, "perRound" | "listed" | "shared" | "bounds"> & { key: string };

export interface Field extends Rules {
  /** Empty for a deletion. */
  value: Uint8Array;
}

export function writeField(w: Writer, { key, perRound, listed, bounds, shared }: Rules, value?: Uint8Array): Writer {
  w.text(key).flags(perRound, listed, bounds, shared);
  if (bounds) w.int(bounds[0]).int(bounds[1]);
  return w.bytes(value);
}

export const writeInitial = (w: Writer, initial: Initial<never> = []): Writer =>
  w.list<readonly [Rules | string, unknown]>(Array.isArray(initial) ? initial : Object.entries(initial), ([rules, value]) =>
    writeField(w, declared(rules), encode(value)),
  );

export function readField(r: Reader): Field {
  const [key, flag] = [r.text(), r.flags()];
  return { key, perRound: flag(0), bounds: flag(2) ? [r.int(), r.int()] : undefined, value: r.bytes().slice() };
}

export const readFields = (r: Reader): Map<string, Field> => new Map(r.list(readField).map((field) => [field.key, field]));

export const valuesOf = (fields: Map<string, Field>): Map<string, Value> => new Map([...fields].map(([key, { value }]) => [key, new Value(value)]));

export function readSample(r: Reader, arrived: number): Sample {
  const value = r.bytes().slice();
  return { value, sequence: value.length && r.u64(), written: value.length && r.time(), arrived };
}

/** The zones that a peer watches, or undefined for all. */
export function readSight(r: Reader): string[] | undefined {
  const [limited, zones] = [r.flags()(0), r.list(() => r.text())];
  return limited ? zones : undefined;
}

export interface Sent {
  perRound: boolean;
  errand: number;
  from: number;
  object: number;
  name: string;
  value: Uint8Array;
  moment: number;
}

/** Undefined for a payload, which is for netcode that this client does not have. */
export function readSent(r: Reader): Sent | undefined {
  const flag = r.flags();
  if (flag(1)) return undefined;
  return { perRound: flag(0), errand: r.uint(), from: r.uint(), object: r.uint(), name: r.text(), value: r.bytes(), moment: r.moment() };
}
