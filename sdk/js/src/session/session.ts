import { asError, fail, TandemError } from "../errors.js";
import { Limits } from "../limits.js";
import { locate } from "../link/address.js";
import { type Link, newCounters } from "../link/link.js";
import type { Network, Place, Transport } from "../link/network.js";
import { Race } from "../link/race.js";
import { max, min, sameNumbers } from "../numbers.js";
import { Frame } from "../wire/frames.js";
import { malformed, Reader } from "../wire/reader.js";
import { frame, nothing, write } from "../wire/writer.js";
import { Clock } from "./clock.js";
import { assembler, Inbox } from "./inbox.js";
import { Log } from "./log.js";
import { Outbox } from "./outbox.js";
import { patience, promptBytes, Pulse } from "./pulse.js";

/** Who is connecting, and how. */
export interface Options {
  /** The game's id; "demo" by default. Apps never see each other's rooms. */
  app?: string;
  /** The game's version. Two versions never share a room. */
  version?: string;
  /** What other peers see. */
  name?: string;
  /** The app's secret on the server, which a headless host needs. Never put it in a page. */
  hostKey?: string;
  /** A secret that makes this the same player each time. See `loadIdentity`. */
  identity?: string;
  /** A JWT from the studio's own login. */
  token?: string;
  /** The only transport to use. By default the client tries WebTransport and falls back. */
  transport?: Transport;
  /** @internal */
  network?: Network;
}

/** The feature bit that asks for Nodes frames. */
const hearsNodes = 1;
const redialPause = 1000;
const redialPatience = 4000;
/** Two nodes whose directories lag can point at each other for a moment. */
const promptRedirects = 3;
const redirectPause = 250;
const mostFormer = 3;
/** The longest that closing waits for queued requests to arrive. */
const linger = 2000;

/** @internal Keeps the connection, the clock and the streams going from link to link. It knows nothing of the room's state. */
export class Session {
  readonly limits = new Limits();
  readonly inbox = new Inbox(this.limits);
  readonly counters = newCounters();
  readonly pulse: Pulse;
  /** Replaced when the server's clock is another. */
  clock = new Clock();
  outbox = new Outbox(0);
  error?: TandemError;
  grace = 30000;
  /** What the last Welcome said. */
  greeting?: { account: string; region: string; regions: [name: string, address: string][] };
  transport?: Transport;
  transports: Transport[] = [];
  entry!: Place;
  /** The id of the last request. */
  asked = 0;
  readonly #network: Network;
  readonly #stirred: () => void;
  readonly #secret = crypto.getRandomValues(new Uint8Array(16));
  readonly #log = new Log();
  #link?: Link;
  #race?: Race;
  #here!: Place;
  #nodes: string[] = [];
  /** Those that only earlier lists named: one that comes during a deploy lacks the nodes that are restarting. */
  #former: string[] = [];
  #links = 0;
  #welcomed = false;
  #resumes = false;
  #redirected = false;
  #redirects = 0;
  #ticket = nothing;
  #tenure: Uint8Array = Uint8Array.of(0);
  #clockId = nothing;
  #seated = 0;
  #heardAt: number;
  #redialAt = 0;
  #closeBy = Infinity;

  constructor(network: Network, address: string, readonly options: Options, stirred: () => void) {
    this.#network = network;
    this.#stirred = stirred;
    this.pulse = new Pulse((this.#heardAt = network.now()));
    this.#trying(() => {
      this.#here = this.entry = locate(address);
      this.setToken(options.token);
      this.transports = network.transports.filter((transport) => transport === (options.transport ?? transport));
      if (!this.transports.length) fail("bad_request", `there is no ${options.transport} here; leave the transport out`);
    });
  }

  get reconnecting(): boolean {
    return !this.error && this.#links > 0 && (!this.#link || !!this.#race);
  }

  #trying(step: () => void): void {
    try {
      step();
    } catch (thrown) {
      this.error ??= asError(thrown);
    }
  }

  setToken(token?: string): void {
    if (token && !this.entry.guarded) fail("unauthorized", "a login token goes only over TLS or loopback; use an https:// address");
    this.options.token = token;
  }

  drop(): void {
    this.#link?.close(new TandemError("unreachable", "the connection was dropped"));
  }

  /** Ends the session once what was written has arrived, or after `wait`. */
  close(wait = linger): void {
    this.#closeBy = min(this.#closeBy, this.#network.now() + wait);
  }

  /** Queues a frame on the ordered lane. */
  write(bytes: Uint8Array): void {
    if (this.error) throw this.error;
    // The log also holds what has arrived and is not worth confirming yet.
    const queued = max(this.#log.bytes - promptBytes, this.#link?.unread ?? 0);
    if (queued) this.limits.check("send_queue_bytes", "what waits to be sent", queued + bytes.length, "limit_reached");
    this.#log.add(bytes);
    this.#link?.write(bytes);
    if (bytes[0] === Frame.Leave) this.#seated = 0;
  }

  cast(bytes: Uint8Array): void {
    if (this.#welcomed && this.#link?.hasRoom) {
      // What was asked before it must not be overtaken without need.
      this.#link.flush(this.#network.now(), !this.inbox.full);
      this.#link.sendDatagram(bytes);
    } else {
      this.counters.dropped++;
    }
  }

  /** Does what is due, and returns when to call it again. */
  advance(now: number): number {
    let deadline = Infinity;
    if (!this.error) this.#trying(() => (deadline = this.#connect(now)));
    const link = this.#link;
    if (link && !link.error) deadline = min(deadline, link.flush(now, !this.inbox.full), this.#sendFresh(now, link), link.flush(now, false));
    if (this.#closeBy < Infinity && (now >= this.#closeBy || !this.#links || link?.settled)) {
      this.error ??= new TandemError("closed", "the client is closed");
    }
    if (!this.error) return link?.error ? now : min(deadline, this.#closeBy);
    link?.close(this.error);
    return this.#stopDialling();
  }

  /** Dials while there is no link, or the link is silent. A silent one is kept, since it often comes back. */
  #connect(now: number): number {
    const link = this.#link;
    if (link && this.#welcomed) this.#heardAt = link.heardAt;
    if (link?.error) {
      if (!this.#redirected && link.error.code !== "unreachable") throw link.error;
      this.#link = undefined;
      this.#welcomed = false;
    } else if (link && now < link.heardAt + patience) {
      return min(this.#stopDialling(), link.heardAt + patience);
    }
    if (!this.#race) {
      if (now < this.#redialAt) return this.#redialAt;
      this.#race = new Race(this.#network, this.#places(), this.transports, this.counters, this.#stirred, this.#links ? redialPatience : undefined);
      this.#redialAt = now + redialPause;
    }
    const race = this.#race;
    const deadline = race.advance(now);
    if (race.link) this.#adopt(now, race.link);
    else if (!race.error) return deadline;
    else if (!this.#links || !["unreachable", "limit_reached"].includes(race.error.code)) throw race.error;
    else this.#checkGrace(now, race.error.message);
    this.#race = undefined;
    return max(this.#redialAt, now);
  }

  #checkGrace(now: number, why: string): void {
    if (now >= this.#heardAt + patience + this.grace) fail("unreachable", `the connection was lost, and could not be made again: ${why}`);
  }

  #places(): Place[] {
    const places = new Map([[this.#here.address, this.#here]]);
    const { entry } = this;
    for (const address of [...this.#nodes, entry.address, ...this.#former]) {
      try {
        places.set(address, address === entry.address ? entry : locate(address, entry));
      } catch {
        // Another node may be within reach.
      }
    }
    return [...places.values()];
  }

  #stopDialling(): number {
    this.#race?.cancel();
    this.#race = undefined;
    return Infinity;
  }

  /** All that the server has not confirmed follows the Hello at once, and it skips what it has. */
  #adopt(now: number, link: Link): void {
    this.drop();
    this.#link = link;
    this.#here = link.place;
    this.transport = link.transport;
    this.#welcomed = this.#redirected = false;
    link.owner = {
      stirred: this.#stirred,
      ordered: assembler((type, body) => link.error ?? this.#takeFrame(link.heardAt, type, body)),
      unreliable: (bytes) => this.#takeDatagram(link.heardAt, new Reader(bytes)),
    };
    const { app, version, name, hostKey, identity, token } = this.options;
    const log = this.#log;
    const hello = write().uint(hearsNodes).text(app || "demo").text(version).text(name).text(hostKey).text(identity).text(token)
      .time(now).bytes(this.#secret).uint(++this.#links).flags(this.#resumes).uint(this.pulse.taken, log.first).raw(this.#tenure)
      .bytes(this.#ticket).uint(log.first + log.frames.length, this.asked, this.#seated);
    for (const bytes of [frame(Frame.Hello, hello), ...log.frames]) link.write(bytes);
  }

  #takeFrame(now: number, type: Frame, body: Uint8Array): void {
    if (type === Frame.Redirect) return this.#trying(() => this.#takeRedirect(now, new Reader(body)));
    if (!this.#welcomed) return type === Frame.Welcome ? this.#takeWelcome(now, new Reader(body)) : malformed();
    if (type === Frame.Nodes) return this.#takeNodes(new Reader(body));
    if (type === Frame.Entered) this.#seated = this.outbox.visit;
    if (type === Frame.Removed) this.#seated = 0;
    this.inbox.add(type, body);
    this.pulse.take(body.length);
  }

  #takeRedirect(now: number, r: Reader): void {
    const [fresh, address, taken] = [r.flags()(0), r.text(), r.uint()];
    this.#ticket = r.bytes();
    if (fresh) this.#resumes = !this.#log.confirm(taken) && malformed();
    if (address) this.#here = locate(address, this.entry);
    if (this.#welcomed) this.#heardAt = now;
    this.#checkGrace(now, `no answer from ${this.#here.address}`);
    this.#stopDialling();
    this.#redialAt = now + (++this.#redirects > promptRedirects || !address ? redirectPause : 0);
    this.#redirected = true;
    this.#link?.close(new TandemError("closed", "the client has gone to another node"));
  }

  #takeWelcome(now: number, r: Reader): void {
    r.uint();
    const pong = [r.time(), r.time(), r.time()] as const;
    this.limits.told = r.list(() => r.uint());
    const [tenure, clockId] = [r.opaque(), r.opaque()];
    this.#takeNodes(r);
    const greeting = { account: r.text(), region: r.text(), regions: r.list((): [string, string] => [r.text(), r.text()]) };
    if (this.greeting) {
      if (!sameNumbers(tenure, this.#tenure)) this.inbox.add(Frame.Redirect, nothing);
      if (!sameNumbers(clockId, this.#clockId)) this.clock = new Clock();
      // The region that it came from does not know the session.
      if (greeting.region !== this.greeting.region) [this.entry, this.#former] = [{ ...this.#here, guarded: this.entry.guarded }, []];
    }
    this.greeting = greeting;
    this.#tenure = tenure;
    this.#clockId = clockId;
    this.#ticket = nothing;
    this.#redirects = 0;
    this.#welcomed = this.#resumes = true;
    this.clock.observe(now, ...pong);
    this.pulse.doubt();
    this.outbox.resend();
  }

  #takeNodes(r: Reader): void {
    const nodes = r.list(() => r.text());
    this.#former = [...this.#nodes, ...this.#former].filter((address) => !nodes.includes(address)).slice(0, mostFormer);
    this.#nodes = nodes;
  }

  #takeDatagram(now: number, datagram: Reader): void {
    while (datagram.left) {
      const type: Frame = datagram.byte();
      const r = datagram.nested();
      if (type === Frame.Streams && r.uint() === this.outbox.visit) this.inbox.addValues(now, r);
      if (type === Frame.Seen) this.#log.confirm(r.uint());
      if (type === Frame.Delivered) this.inbox.add(type, r.take());
      if (type === Frame.Pong) {
        const [pinged, received] = [r.moment(), r.moment()];
        this.clock.observe((this.pulse.pongAt = now), pinged, received, received + r.moment());
      }
    }
  }

  #sendFresh(now: number, link: Link): number {
    const { pulse, outbox, clock } = this;
    while (this.#welcomed && link.hasRoom) {
      const pingAt = pulse.deadline(now, clock.learning, this.counters.roundTrip);
      if (now < min(pingAt, outbox.due)) return min(pingAt, outbox.due);
      const packet = write();
      if (now >= pingAt || pulse.mayRide(now, clock.learning)) pulse.append(packet, now);
      const lost = pingAt ? () => undefined : pulse.doubt;
      if (now >= outbox.due) outbox.send(link, packet, lost);
      else link.sendDatagram(packet.done(), lost);
    }
    return Infinity;
  }
}
