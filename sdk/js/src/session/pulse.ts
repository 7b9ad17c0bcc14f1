import { min } from "../numbers.js";
import { Frame } from "../wire/frames.js";
import { frame, write, type Writer } from "../wire/writer.js";

export const patience = 3000;
const pausedPatience = 10000;
export const promptBytes = 128 << 10;

/** What a client keeps telling the server: its clock, whether the game runs, and how many frames it has taken. */
export class Pulse {
  paused = false;
  taken = 0;
  pongAt = 0;
  #untold = 0;
  #pingAt = -Infinity;
  /** The status that the server has, if that is sure. */
  #told?: number;

  constructor(public polledAt: number) {}

  take(bytes: number): void {
    this.taken++;
    this.#untold += bytes + 32;
  }

  /** The last ping may not have arrived. */
  doubt = (): void => {
    this.#told = undefined;
  };

  get #stallAt(): number {
    return this.polledAt + (this.paused ? pausedPatience : patience);
  }

  #status(now: number): number {
    return +(now >= this.#stallAt) + 2 * +this.paused;
  }

  /** When a ping is worth a packet of its own. */
  deadline(now: number, learning: boolean, roundTrip: number): number {
    if (this.#status(now) !== this.#told || this.#untold >= promptBytes) return 0;
    // If an unanswered ping was lost, the server will soon take the client for gone.
    const unanswered = this.#pingAt > this.pongAt && this.#pingAt < this.pongAt + patience;
    return min(this.#pingAt + (learning ? 75 : unanswered ? min(roundTrip + 200, 1000) : 1000), now < this.#stallAt ? this.#stallAt : Infinity);
  }

  mayRide(now: number, learning: boolean): boolean {
    return now >= this.#pingAt + (learning ? 40 : 190);
  }

  append(packet: Writer, now: number): void {
    this.#pingAt = now;
    this.#untold = 0;
    packet.raw(pingFrame(now, (this.#told = this.#status(now)))).raw(frame(Frame.Seen, write().uint(this.taken)));
  }
}

export const pingFrame = (now: number, status = 0): Uint8Array => frame(Frame.Ping, write().moment(now).uint(status));
