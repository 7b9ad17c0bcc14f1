import { asError, type TandemError } from "../errors.js";
import { abs, max, min } from "../numbers.js";
import { malformed, Reader } from "../wire/reader.js";
import { nothing, write } from "../wire/writer.js";
import { Bypass, longestBypassed } from "./bypass.js";
import type { Network, Place, Socket, SocketEvents, Transport } from "./network.js";

export const enum Message { Ordered, Datagram, Ping, Ack, Close, Busy, Open, Offer }

const credit = 1 << 20;
const longestPiece = 16 << 10;
/** TCP delivers all that it is given, however late. With this much unacknowledged, datagrams are held back. */
const mostInFlight = 96;
const pingAfter = 1000;
const silence = 15000;

/** What a link counts. They carry on from link to link. */
export interface Counters {
  /** Smoothed, in milliseconds. */
  roundTrip: number;
  /** The round trip's mean deviation. */
  jitter: number;
  /** The recent share of sent datagrams that were lost, from 0 to 1. */
  loss: number;
  /** Bytes include only Tandem's framing, and packets are its messages. */
  bytesSent: number;
  bytesReceived: number;
  packetsSent: number;
  packetsReceived: number;
  /** Unreliable messages that the link had no room for. */
  dropped: number;
}

/** @internal */
export const newCounters = (): Counters =>
  ({ roundTrip: 0, jitter: 0, loss: 0, bytesSent: 0, bytesReceived: 0, packetsSent: 0, packetsReceived: 0, dropped: 0 });

/** @internal Whoever has the link. `stirred` follows everything that happens to it. */
export interface LinkOwner {
  ordered?(bytes: Uint8Array): void;
  unreliable?(bytes: Uint8Array): void;
  stirred(): void;
}

/** @internal The two lanes on one socket: docs/protocol-websocket.md. */
export class Link implements SocketEvents {
  opened = false;
  /** Set with `error` if the server asked for another try. */
  busy = false;
  error?: TandemError;
  heardAt: number;
  readonly #network: Network;
  #socket?: Socket;
  #bypass?: Bypass;
  #queue: Uint8Array[] = [];
  /** Bytes of the ordered lane: given to `write`, sent, and read by the server. */
  #written = 0;
  #sent = 0;
  #taken = 0;
  /** Those that have come, and those of them that the server was told are read. */
  #come = 0;
  #read = 0;
  #received = 0;
  #ackDue = false;
  #acknowledged = 0;
  /** When each counted message left that has no ack yet. */
  #flight: number[] = [];
  #spokeAt: number;

  constructor(network: Network, readonly transport: Transport, readonly place: Place, readonly counters: Counters, public owner: LinkOwner) {
    this.#network = network;
    this.heardAt = this.#spokeAt = network.now();
    try {
      const socket = (this.#socket = network.open(transport, place, this));
      if (socket.sendDatagram) this.#bypass = new Bypass(counters, (bytes) => socket.sendDatagram?.(this.#count(bytes)));
    } catch (thrown) {
      this.error = asError(thrown, "unreachable");
    }
  }

  /** Ordered bytes that the server has yet to read. */
  get unread(): number {
    return this.#written - this.#taken;
  }

  /** Whether all that was written has arrived. */
  get settled(): boolean {
    return !this.#queue.length && !this.#flight.length;
  }

  get hasRoom(): boolean {
    return this.#flight.length < mostInFlight && !this.#bypass?.full;
  }

  message(bytes: Uint8Array): void {
    this.#receive(bytes, (r, now) => {
      const kind: Message = r.byte();
      if (kind === Message.Close || kind === Message.Busy) {
        this.busy = kind === Message.Busy;
        return this.#end(r.error() ?? malformed());
      }
      if (!this.opened) return void (this.opened = kind === Message.Open || malformed());
      if (kind === Message.Ack) return this.#takeAck(now, r.uint(), r.uint(), r.moment());
      if (kind > Message.Ping) return;
      this.#received++;
      this.#ackDue = true;
      if (kind === Message.Datagram) this.owner.unreliable?.(r.take());
      if (kind !== Message.Ordered) return;
      if ((this.#come += r.left) > this.#read + credit) malformed();
      this.owner.ordered?.(r.take());
    });
  }

  datagram(bytes: Uint8Array): void {
    this.#receive(bytes, (r, now) => {
      this.#bypass?.receive(now, r);
      if (r.left) this.owner.unreliable?.(r.take());
    });
  }

  ended(why: TandemError): void {
    if (this.error) return;
    this.#end(why);
    this.owner.stirred();
  }

  #receive(bytes: Uint8Array, take: (r: Reader, now: number) => void): void {
    if (this.error) return;
    this.counters.bytesReceived += bytes.length;
    this.counters.packetsReceived++;
    try {
      take(new Reader(bytes), (this.heardAt = this.#network.now()));
    } catch (thrown) {
      this.close(asError(thrown, "protocol_error"));
    }
    this.owner.stirred();
  }

  #takeAck(now: number, received: number, read: number, held: number): void {
    const count = received - this.#acknowledged;
    if (count < 0 || count > this.#flight.length || read < this.#taken || read > this.#sent) malformed();
    this.#acknowledged = received;
    this.#taken = read;
    if (!count) return;
    const counters = this.counters;
    const trip = max(now - this.#flight.splice(0, count).pop()! - held, 0);
    counters.roundTrip ||= trip;
    counters.jitter += (abs(trip - counters.roundTrip) - counters.jitter) / 4;
    counters.roundTrip += (trip - counters.roundTrip) / 8;
  }

  write(bytes: Uint8Array): void {
    this.#queue.push(bytes);
    this.#written += bytes.length;
  }

  /** `lost` is called if the datagram is known not to have arrived. */
  sendDatagram(bytes: Uint8Array, lost?: () => void, urgent?: boolean): void {
    if (this.#bypass && bytes.length <= longestBypassed) this.#bypass.send(this.#network.now(), bytes, lost, urgent);
    else this.#sendCounted(Message.Datagram, bytes);
  }

  /** Sends what is due, and returns when to call it again. Without `reading`, the server gets no more credit. */
  flush(now: number, reading = true): number {
    const queue = this.#queue;
    let next = 0;
    for (let room; next < queue.length && (room = min(this.#taken + credit - this.#sent, longestPiece)); ) {
      const piece = write();
      while (next < queue.length && piece.length < room) {
        const part = queue[next]!.subarray(0, room - piece.length);
        piece.raw(part);
        if (!(queue[next] = queue[next]!.subarray(part.length)).length) next++;
      }
      this.#sent += piece.length;
      this.#sendCounted(Message.Ordered, piece.done());
    }
    queue.splice(0, next);
    if (this.#ackDue || (reading && this.#read < this.#come)) {
      if (reading) this.#read = this.#come;
      this.#ackDue = false;
      this.#send(write().uint(Message.Ack, this.#received, this.#read, 0).done());
    }
    if (now >= this.#spokeAt + pingAfter) this.#sendCounted(Message.Ping, nothing);
    const probeAt = this.#bypass?.flush(now) ?? Infinity;
    if (now > min(this.heardAt, this.#bypass?.waitingSince ?? now) + silence) this.close(asError("the server has fallen silent", "unreachable"));
    return min(this.#spokeAt + pingAfter, probeAt);
  }

  #sendCounted(kind: Message, bytes: Uint8Array): void {
    this.#flight.push((this.#spokeAt = this.#network.now()));
    this.#send(write().byte(kind).raw(bytes).done());
  }

  #send(message: Uint8Array<ArrayBuffer>): void {
    if (!this.error) this.#socket?.send(this.#count(message));
  }

  #count<T extends Uint8Array>(bytes: T): T {
    this.counters.bytesSent += bytes.length;
    this.counters.packetsSent++;
    return bytes;
  }

  close(why: TandemError): void {
    // The detail stays here: it may be long, and the server has no use for it.
    if (this.opened) this.#send(write().byte(Message.Close).text(why.code).text("the client ended the link").text().done());
    this.#end(why);
  }

  #end(why: TandemError): void {
    if (this.error) return;
    this.error = why;
    this.#socket?.close();
  }
}
