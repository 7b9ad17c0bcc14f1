import type { Link } from "../link/link.js";
import { longestBypassed } from "../link/bypass.js";
import { ceil, max, min, round } from "../numbers.js";
import { Frame } from "../wire/frames.js";
import { frame, write, type Writer } from "../wire/writer.js";
import type { Sample, StreamValue } from "./inbox.js";

const enum Mark { Urgent = 1, Aimed = 0x40, Last = 0x80 }

/** Room for a frame's head and the ping that may ride with it. */
const headroom = 50;

interface Outgoing extends StreamValue {
  /** A value has gone out under this sequence number. */
  left: boolean;
  urgent: boolean;
}

const microseconds = (ms: number): number => round(ms * 1000);

const entry = (out: StreamValue, base: number): Uint8Array =>
  write().uint(out.object, out.generation, out.sequence).int(microseconds(out.written) - base).bytes(out.value).done();

/** Holds the newest value of each stream that the game writes in one room, and sends them on the beat. */
export class Outbox {
  /** When the waiting values may leave. */
  due = Infinity;
  period = 50;
  /** Undefined in a room with no beat. */
  beatZero?: number;
  readonly #streams = new Map<number, Outgoing>();
  readonly #waiting = new Set<Outgoing>();
  #beat = NaN;
  #aimed = false;
  #lastDue = -Infinity;

  constructor(readonly visit: number) {}

  /** Returns the value's sequence number. Writes share one until it has been sent. */
  publish(now: number, uplink: number, object: number, generation: number, { value, written }: Sample, urgent?: boolean): number {
    const out = this.#streams.get(object) ?? ({ object, generation, sequence: 0, left: true } as Outgoing);
    out.urgent = !!urgent || (!out.left && out.urgent);
    Object.assign(out, { value, written, sequence: out.sequence + +out.left, left: false });
    this.#streams.set(object, out);
    this.#waiting.add(out);
    if (urgent) {
      // The beat that the others were aimed at is still open to later values.
      if (this.#aimed) this.#beat--;
      this.#aimed = false;
      this.due = this.#lastDue = now;
    } else if (this.due === Infinity) {
      this.#schedule(now, uplink);
    }
    return out.sequence;
  }

  #schedule(now: number, uplink: number): void {
    if (this.beatZero === undefined) {
      this.due = this.#lastDue = max(now, this.#lastDue + this.period);
      return;
    }
    // A new estimate of the delay must not serve one beat twice.
    const next = ceil((now + uplink - this.beatZero) / this.period);
    this.#beat = next + +(next === this.#beat);
    this.#aimed = true;
    this.due = this.beatZero + this.#beat * this.period - uplink;
  }

  /** Lets a frame's values leave now, if the next frame would be too late for their beat. */
  endFrame(now: number, start: number, length: number): void {
    if (this.#aimed && this.due < start + min(length, this.period / 2)) this.due = min(this.due, now);
  }

  /** Forgets a stream, and reports whether the game had written it. */
  retire(object: number): boolean {
    this.#waiting.delete(this.#streams.get(object)!);
    this.#restIfEmpty();
    return this.#streams.delete(object);
  }

  #restIfEmpty(): void {
    if (this.#waiting.size) return;
    this.due = Infinity;
    this.#aimed = false;
  }

  /** A frame with an object's newest value, for the ordered lane. */
  settle(object: number): Uint8Array | undefined {
    const out = this.#streams.get(object);
    if (out) out.left = true;
    return out && frame(Frame.Streams, write().uint(this.visit, 0, 0).raw(entry(out, 0)));
  }

  resend(outs: Iterable<Outgoing> = this.#streams.values()): void {
    for (const out of outs) if (this.#streams.get(out.object) === out) this.#waiting.add(out);
    if (this.#waiting.size && this.due === Infinity) this.due = 0;
  }

  /** Sends one datagram of the waiting values, after what `packet` holds. */
  send(link: Link, packet: Writer, lost: () => void): void {
    const sent = new Map<Outgoing, number>();
    const entries = write();
    let base: number | undefined;
    let mark = 0;
    for (const out of this.#waiting) {
      const bytes = entry(out, (base ??= microseconds(max(out.written, 0))));
      if (sent.size && entries.length + bytes.length > longestBypassed - headroom) break;
      entries.raw(bytes);
      this.#waiting.delete(out);
      sent.set(out, out.sequence);
      out.left = true;
      if (out.urgent) mark = Mark.Urgent;
    }
    if (this.#aimed) mark = Mark.Aimed | (this.#beat & 63) | (this.#waiting.size ? 0 : Mark.Last);
    this.#restIfEmpty();
    packet.raw(frame(Frame.Streams, write().uint(this.visit).byte(mark).uint(base ?? 0).raw(entries.done())));
    link.sendDatagram(packet.done(), () => {
      lost();
      this.resend([...sent.keys()].filter((out) => out.sequence === sent.get(out)));
    }, mark === Mark.Urgent);
  }
}
