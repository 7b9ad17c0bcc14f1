import { min } from "../numbers.js";
import { malformed, type Reader } from "../wire/reader.js";
import { nothing, write } from "../wire/writer.js";
import type { Counters } from "./link.js";

export const longestBypassed = 1000;
const mostInFlight = 128;
const ackBits = 32;
/** The server may hold an ack for 100 ms. */
const ackSlack = 120;

/** WebTransport's datagrams, which tell of each other's loss: docs/protocol-webtransport.md. */
export class Bypass {
  /** Since when an ack has been awaited, if one is. */
  waitingSince?: number;
  readonly #counters: Counters;
  readonly #send: (bytes: Uint8Array<ArrayBuffer>) => void;
  #number = 0;
  #flight: { number: number; lost?: () => void }[] = [];
  #probeAt = Infinity;
  #newest = 0;
  #missing = 0;
  #ackDue = false;

  constructor(counters: Counters, send: (bytes: Uint8Array<ArrayBuffer>) => void) {
    this.#counters = counters;
    this.#send = send;
  }

  get full(): boolean {
    return this.#flight.length >= mostInFlight;
  }

  #emit(head: number, bytes: Uint8Array): void {
    this.#ackDue = false;
    this.#send(write().uint(head, this.#newest, this.#missing >>> 0, 0).raw(bytes).done());
  }

  #awaitAck(now: number): number {
    this.waitingSince ??= now;
    return now + 1.5 * this.#counters.roundTrip + ackSlack;
  }

  send(now: number, bytes: Uint8Array, lost?: () => void, hurry = false): void {
    this.#flight.push({ number: ++this.#number, lost });
    this.#probeAt = min(this.#probeAt, this.#awaitAck(now));
    this.#emit(2 * this.#number + +hurry, bytes);
  }

  /** Reads the header, and leaves the payload. */
  receive(now: number, r: Reader): void {
    const [number, newest, missing] = [Math.floor(r.uint() / 2), r.uint(), r.uint(), r.uint()];
    if (newest > this.#number) malformed();
    if (number) this.#note(number);
    while (this.#flight[0] && this.#flight[0].number <= newest) {
      const sent = this.#flight.shift()!;
      const back = newest - sent.number;
      const lost = back > ackBits || (back > 0 && !!((missing >>> (back - 1)) & 1));
      this.#counters.loss += (+lost - this.#counters.loss) / 32;
      if (lost) sent.lost?.();
      this.waitingSince = undefined;
      this.#probeAt = this.#flight.length ? this.#awaitAck(now) : Infinity;
    }
  }

  #note(number: number): void {
    this.#ackDue = true;
    const ahead = number - this.#newest;
    if (ahead > 0) {
      this.#missing = ahead > ackBits ? -1 : ((this.#missing << 1) << (ahead - 1)) | (2 ** (ahead - 1) - 1);
      this.#newest = number;
    } else if (ahead < 0 && ahead >= -ackBits) {
      this.#missing &= ~(1 << (-ahead - 1));
    }
  }

  flush(now: number): number {
    if (now >= this.#probeAt) {
      this.#probeAt = Infinity;
      this.send(now, nothing, undefined, true);
    }
    if (this.#ackDue) this.#emit(0, nothing);
    return this.#probeAt;
  }
}
