import { type Counter, declared, type Property } from "../declarations.js";
import { encode } from "../wire/encode.js";
import { OpKind } from "../wire/frames.js";
import type { Value } from "../wire/value.js";
import { nothing, type Writer } from "../wire/writer.js";
import { type Field, type Rules, valuesOf, writeField } from "./fields.js";
import type { Replica } from "./replica.js";
import { supposeAdd, supposeExpect, supposeWrite } from "./suppose.js";

/** A room, a player or an object: what has properties. A property is a declaration, or a plain name. */
export abstract class Holder {
  /** @internal */
  declare replica: Replica;
  /** @internal */
  fields = new Map<string, Field>();

  /** @internal */
  abstract target(w: Writer): Writer;

  /** @internal The time of this frame, for what should be shown in step with the movement. */
  moment(): number {
    return 0;
  }

  /** @internal */
  writable(): boolean {
    return true;
  }

  /** The confirmed value, or undefined if it is not set or fails its check. */
  get<T = unknown>(property: Property<this, T> | string): T | undefined {
    const rules = declared(property);
    return this.replica.decode(rules, this.fields.get(rules.key)?.value);
  }

  /** All the properties, as they travel. */
  properties(): Map<string, Value> {
    return valuesOf(this.fields);
  }

  set<T>(property: Property<this, T> | string, value: NoInfer<T>): Promise<void> {
    return this.#write(declared(property), () => encode(value));
  }

  delete<T>(property: Property<this, T> | string): Promise<void> {
    return this.#write(declared(property), () => nothing);
  }

  #write(rules: Rules, encoded: () => Uint8Array): Promise<void> {
    let value: Uint8Array;
    return this.replica.updates.request(
      OpKind.Write,
      (w) => writeField(this.target(w), rules, (value = encoded())).moment(this.moment()),
      (undo) => supposeWrite(undo, this, rules, value),
    );
  }

  /**
   * Fails with `conflict` unless the property has this value when the request reaches the server. Inside `update`
   * that makes it a condition of the rest. Undefined and null also match a property that is not set.
   */
  expect<T>(property: Property<this, T> | string, value: NoInfer<T> | undefined): Promise<void> {
    const { key } = declared(property);
    let expected: Uint8Array;
    return this.replica.updates.request(
      OpKind.Expect,
      (w) => this.target(w.flags(value == null)).text(key).bytes((expected = encode(value))),
      () => supposeExpect(this.fields.get(key), expected, value == null),
    );
  }

  compareAndSet<T>(property: Property<this, T> | string, expected: NoInfer<T> | undefined, value: NoInfer<T>): Promise<void> {
    return this.replica.updates.update(() => {
      void this.expect(property, expected);
      void this.set(property, value);
    });
  }

  /** Gives the sum. If that would be out of bounds, it fails with `out_of_range` and adds nothing. */
  add(counter: Counter<this> | string, amount = 1): Promise<number> {
    const rules = declared(counter);
    return this.replica.updates.request(
      OpKind.Add,
      (w) => writeField(this.target(w), rules).int(amount).moment(this.moment()),
      (undo) => supposeAdd(undo, this, rules, amount),
      (sum) => sum,
    );
  }
}
