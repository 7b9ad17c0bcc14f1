import { checkRange, fail } from "../errors.js";
import { abs, clamp, floor, max, min, round } from "../numbers.js";
import type { Reader } from "../wire/reader.js";
import type { Writer } from "../wire/writer.js";

/** One bool or number in a body or an input. */
export class Leaf<T> {
  /** Only for the compiler. */
  declare readonly type: T;

  /** @internal `check` is its part of the packet's check, and the bounds are in steps. */
  constructor(
    /** @internal */
    readonly check: number,
    /** @internal */
    readonly step: number,
    /** @internal */
    readonly least: number,
    /** @internal */
    readonly most: number,
  ) {}
}

/** The fields of a body or an input, in the order that every peer declares them. */
export type Shape = Leaf<unknown> | readonly Shape[] | { readonly [name: string]: Shape };

/** The type of the values that have a shape. */
export type Shaped<S> = Shape extends S ? unknown : S extends Leaf<infer T> ? T : { -readonly [K in keyof S]: Shaped<S[K]> };

const boolCheck = 1;
const mostSteps = 2 ** 48;

/** Halves round to even, and 0.001 is divided by as 1000 is, so that every SDK has the same bits. */
function toSteps(value: number, step: number): number {
  const exact = Number.isInteger(1 / step) ? value * (1 / step) : value / step;
  return (abs(exact % 1) === 0.5 ? 2 * round(exact / 2) : round(exact)) + 0;
}

const fromSteps = (n: number, step: number): number => (Number.isInteger(1 / step) ? n / (1 / step) : n * step);

/** The leaves of shapes. What comes from another peer is clamped to their limits. */
export const field = {
  bool: (): Leaf<boolean> => new Leaf(boolCheck, 1, 0, 1),
  int: (least = Number.MIN_SAFE_INTEGER, most = Number.MAX_SAFE_INTEGER): Leaf<number> => new Leaf(2, 1, least, most),
  float: (step = 0.001, least = -Infinity, most = Infinity): Leaf<number> =>
    new Leaf(3 + (floor(1 / checkRange("step", step, 1e-12, 1e12) + 0.5) % 251), step, max(toSteps(least, step), -mostSteps), min(toSteps(most, step), mostSteps)),
};

/** @internal Takes values of a shape to and from whole numbers, and those to and from the fields of a packet. */
export class Layout<T> {
  readonly leaves: [Leaf<unknown>, path: string[]][] = [];
  readonly zeros: number[];
  readonly #shape: Shape;

  constructor(shape: Shape) {
    const walk = (part: Shape, path: string[]): void => {
      if (part instanceof Leaf && path.length) this.leaves.push([part, path]);
      else if (typeof part !== "object" || part instanceof Leaf) fail("bad_request", `the shape's "${path.join(".")}" is no field, array or object of them`);
      else for (const [name, inner] of Object.entries(part)) walk(inner, [...path, name]);
    };
    walk((this.#shape = shape), []);
    this.zeros = this.leaves.map(() => 0);
  }

  /** It throws if a field is NaN or beyond its limits. One that is missing is zero. */
  pack(value: unknown): number[] {
    return this.leaves.map(([{ step, least, most }, path]) => {
      const held = Number(path.reduce((part, name) => (part as Record<string, unknown> | undefined)?.[name], value) ?? 0);
      const n = toSteps(held, step) || (held === held ? 0 : NaN);
      return n >= least && n <= most ? n : fail("bad_value", `${path.join(".")} is ${held}, but must be from ${least * step} to ${most * step}`);
    });
  }

  /** With `into`, it leaves alone what the shape does not have. */
  unpack(numbers: number[], into?: T): T {
    let next = 0;
    const fill = (part: Shape, old?: unknown): unknown => {
      if (part instanceof Leaf) return part.check === boolCheck ? !!numbers[next++] : fromSteps(numbers[next++]!, part.step);
      const whole = (old ?? (Array.isArray(part) ? [] : {})) as Record<string, unknown>;
      for (const [name, inner] of Object.entries(part)) whole[name] = fill(inner, whole[name]);
      return whole;
    };
    return fill(this.#shape, into) as T;
  }

  write(w: Writer, numbers: number[]): Writer {
    for (let i = 0; i < numbers.length; i += 8) w.byte(numbers.slice(i, i + 8).reduce((bits, n, bit) => bits | (+!!n << bit), 0));
    numbers.forEach((n, i) => n && this.leaves[i]![0].check !== boolCheck && w.int(n));
    return w;
  }

  read(r: Reader): number[] {
    const bitmap = r.take((this.leaves.length + 7) >> 3);
    return this.leaves.map(([{ check, least, most }], i) => clamp((bitmap[i >> 3]! >> (i & 7)) & 1 && (check === boolCheck ? 1 : r.int()), least, most));
  }
}
