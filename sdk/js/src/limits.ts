import { fail } from "./errors.js";

/** The limits that a client checks by itself: each one's place in Welcome, and its default. */
const known = {
  name_length: [3, 64],
  stream_bytes: [7, 900],
  unreliable_bytes: [8, 16384],
  room_objects: [9, 10000],
  send_queue_bytes: [29, 1 << 24],
} as const;

export class Limits {
  told: number[] = [];

  of(name: keyof typeof known): number {
    return this.told[known[name][0]] ?? known[name][1];
  }

  check(name: keyof typeof known, what: string, size: number, code: "too_large" | "limit_reached" = "too_large"): void {
    if (size > this.of(name)) fail(code, `${what} has a size of ${size}, but ${name} is ${this.of(name)}`, name);
  }
}
