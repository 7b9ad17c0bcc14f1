import { Emitter, type Remove } from "./emitter.js";
import { asError, TandemError } from "./errors.js";
import type { Counters } from "./link/link.js";
import type { Network, Transport } from "./link/network.js";
import { platform } from "./link/platform.js";
import type { ListOptions, Page, RoomOptions } from "./lobby.js";
import { min } from "./numbers.js";
import { JoinMode, Reception } from "./reception.js";
import { measure, type Region } from "./regions.js";
import { Requests } from "./requests.js";
import type { Room } from "./room/room.js";
import { optional } from "./room/updates.js";
import { patience } from "./session/pulse.js";
import { type Options, Session } from "./session/session.js";
import { Frame } from "./wire/frames.js";

export interface ClientEvents {
  /** The server has accepted the client: at first, and after each `reconnecting`. */
  connected: undefined;
  /** The client has lost its link and is making another. Requests can still be made meanwhile. */
  reconnecting: undefined;
  /** The connection has ended for good. */
  closed: TandemError;
}

export interface Stats extends Counters {
  transport?: Transport;
}

/** What is in one of a player's slots. */
export interface Save {
  slot: string;
  when: Date;
  /** That of the game that saved. */
  version: string;
  size: number;
}

/** With no polls, how often movement is looked after; and the longest that a joined room waits for its handlers. */
const idleFrame = 50;

/**
 * Starts to connect to `https://host/prefix`, `wss://…`, `ws://…` (not encrypted) or `localhost:port`. Requests can be
 * made at once; if the server cannot be reached, they fail with the reason.
 */
export const connect = (address: string, options?: Options): Client => new Client(address, options);

/** One connection to a server. It is in at most one room at a time. */
export class Client {
  readonly #welcomed: Promise<void>;
  /** Why the connection ended, if it has. */
  error?: TandemError;
  /** @internal */
  readonly network: Network;
  /** @internal */
  readonly requests: Requests;
  readonly #session: Session;
  readonly #reception: Reception;
  readonly #events = new Emitter<ClientEvents>({ connected: [], reconnecting: [], closed: [] });
  readonly #finished: Promise<void>;
  #finish!: () => void;
  #cancelTimer?: () => void;
  #told?: "connected" | "reconnecting";
  #automatic = true;
  #stirred = false;
  #reading = false;
  #frameLength = 0;
  #holdUntil = 0;

  /** @internal */
  constructor(address: string, options: Options = {}) {
    const network = (this.network = options.network ?? platform());
    const session = (this.#session = new Session(network, address, { ...options }, () => this.#run()));
    this.requests = new Requests(session, () => this.stir());
    this.#reception = new Reception(this, session);
    this.#welcomed = optional(new Promise((resolve, reject) => {
      this.on("connected", resolve);
      this.on("closed", reject);
    }));
    // A closed tab is a departure, and no seat is held for it.
    const forgetUnload = network.onUnload(() => {
      void this.close();
      session.close(0);
      this.flush();
    });
    this.#finished = new Promise<void>((resolve) => (this.#finish = resolve)).then(forgetUnload);
    this.stir();
  }

  /**
   * While this is set, events are handled as they arrive. `poll` clears it, and from then on the room changes only
   * inside `poll`. Set it again when the frames stop, as for a menu.
   */
  get automatic(): boolean { return this.#automatic; }
  set automatic(automatic: boolean) {
    this.#automatic = automatic;
    this.stir();
  }

  get connected(): boolean { return !!this.#told && !this.error; }
  get reconnecting(): boolean { return this.#told === "reconnecting" && !this.error; }
  /** This player's id in saves, scores and bans. It is no secret, and is empty until the client is connected. */
  get account(): string { return this.#session.greeting?.account ?? ""; }
  /** The name of the server's region, if it has one. Joining by a code can change it. */
  get region(): string { return this.#session.greeting?.region ?? ""; }
  get stats(): Stats { return { ...this.#session.counters, transport: this.#session.transport }; }

  /** The room that the client is in. */
  get room(): Room | undefined {
    const { replica } = this.#reception;
    return replica?.present ? replica.room : undefined;
  }

  on<K extends keyof ClientEvents>(type: K, handler: (event: ClientEvents[K]) => void): Remove {
    return this.#events.on(type, handler);
  }

  /** Creates a room and enters it as its host. A room with no name is named by its join code. */
  create(name = "", options?: RoomOptions): Promise<Room> { return this.#reception.join(JoinMode.Create, name, options); }
  /** Letter case, Unicode form and outer spaces do not count. */
  join(nameOrCode: string, options?: RoomOptions): Promise<Room> { return this.#reception.join(JoinMode.Join, nameOrCode, options); }
  /** However many do so at once, there is one room and one creator. */
  joinOrCreate(name: string, options?: RoomOptions): Promise<Room> { return this.#reception.join(JoinMode.JoinOrCreate, name, options); }
  /** Enters the fullest open room that has enough seats and passes the filter, or creates one. */
  quickJoin(options?: RoomOptions): Promise<Room> { return this.#reception.join(JoinMode.Quick, "", options); }

  /** One page of the rooms of this app and version that are not hidden. */
  list(options: ListOptions = {}): Promise<Page> {
    return new Promise((resolve, reject) => this.#reception.lobby.watch(options, false, resolve, reject));
  }

  /** Shows a page, and again whenever it changes. `failed` ends that, and so does the function that is returned. */
  watchList(options: ListOptions, show: (page: Page) => void, failed: (error: TandemError) => void = () => undefined): Remove {
    return this.#reception.lobby.watch(options, true, show, failed);
  }

  /** Measures each region that the server lists, within 3 s. The nearest is first. A server that lists none is itself the only one. */
  async regions(): Promise<Region[]> {
    await this.#welcomed;
    const session = this.#session;
    const regions = await Promise.all(session.greeting!.regions.map(([name, address]) => measure(this.network, session, name, address)));
    if (this.error) throw this.error;
    return regions.length ? regions.sort((a, b) => a.ping - b.ping) : [{ name: this.region, address: session.entry.address, ping: session.counters.roundTrip }];
  }

  /** This player's saves of this app, the newest first. */
  saves(): Promise<Save[]> {
    return this.requests.call(Frame.ListSaves, (w) => w, (list) => list.list(() => {
      const r = list.nested();
      return { slot: r.text(), when: new Date(r.time()), version: r.text(), size: r.uint() };
    }));
  }

  /** A save as a file, for the room option `saved`. */
  exportSave(slot: string): Promise<Uint8Array> { return this.requests.call(Frame.ReadSave, (w) => w.text(slot), (r) => r.bytes()); }
  deleteSave(slot: string): Promise<void> { return this.requests.call(Frame.DeleteSave, (w) => w.text(slot), () => undefined); }

  /** A client logs in again when it is sent to another node, so renew the token before it expires. */
  setToken(token: string): void {
    if (!this.#session.error) this.#session.setToken(token);
  }

  /** Breaks the link as a fault of the network would, and resumes on another. Call it when the device changes networks. */
  reconnect(): void {
    this.#session.drop();
    this.stir();
  }

  /** For a game with frames: applies what has come, and fixes the moment that poses are shown for. Call it first in each. */
  poll(): void {
    const { pulse } = this.#session;
    const now = this.network.now();
    this.#automatic = false;
    if (pulse.paused || this.#reading) return;
    this.#frameLength = now - pulse.polledAt;
    this.#read(now);
    pulse.polledAt = now;
    this.stir();
  }

  /** Declares that the game is busy, as with loading. Events queue, streams keep their newest value, and a host keeps its role for 10 s. */
  pause(): void { this.#setPaused(true); }
  unpause(): void { this.#setPaused(false); }

  #setPaused(paused: boolean): void {
    const { pulse } = this.#session;
    if (paused !== pulse.paused) Object.assign(pulse, { paused, polledAt: this.network.now() });
    // What follows a pause may well keep the thread.
    this.flush();
    this.stir();
  }

  /** Sends what is queued. That happens by itself when the game's code returns; call it before keeping the thread for long. */
  flush(): void {
    this.#session.advance(this.network.now());
  }

  /** Leaves the room and ends the connection. It is done when queued requests have reached the server, or after 2 s. */
  close(): Promise<void> {
    void this.room?.leave();
    this.#session.close();
    this.#end(new TandemError("closed", "the client is closed"));
    this.stir();
    return this.#finished;
  }

  /** @internal Has what the game has queued sent as soon as its code returns. */
  stir(): void {
    if (this.#stirred) return;
    this.#stirred = true;
    queueMicrotask(() => {
      const { outbox, pulse } = this.#session;
      if (!this.#automatic) outbox.endFrame(this.network.now(), pulse.polledAt, this.#frameLength);
      this.#run();
      this.#stirred = false;
    });
  }

  /** Runs on every message as well as on the timer, because a hidden tab gets timers as rarely as once a minute. */
  #run(timed?: boolean): void {
    const session = this.#session;
    const { pulse } = session;
    const now = this.network.now();
    let deadline = Infinity;
    if (this.#automatic && !pulse.paused) {
      if (!this.network.hidden()) pulse.polledAt = now;
      this.#frameLength = 0;
      if (timed || now >= this.#holdUntil) this.#holdUntil = this.#read(now) ? 0 : now + idleFrame;
      const { replica } = this.#reception;
      if (replica) replica.frame = undefined;
      deadline = this.#holdUntil ? now : replica?.present && replica.events.has("polled") ? now + idleFrame : deadline;
    }
    const later = this.network.now();
    deadline = min(deadline, session.advance(later));
    if (session.error) {
      this.#finish();
      deadline = this.#automatic && !pulse.paused && !this.error ? now : Infinity;
    }
    this.#cancelTimer?.();
    if (deadline < Infinity) this.#cancelTimer = this.network.after(Math.max(deadline - later, 0), () => this.#run(true));
  }

  /** Reports whether it read all that had come. */
  #read(now: number): boolean {
    const session = this.#session;
    const { replica } = this.#reception;
    if (this.error) return true;
    this.#reading = true;
    const state = session.reconnecting ? "reconnecting" : "connected";
    if (session.greeting && !session.error && state !== this.#told) this.#events.emit((this.#told = state), undefined);
    if (replica) replica.frame = replica.time;
    let finished = true;
    try {
      finished = this.#reception.read(now, this.#frameLength > patience);
    } catch (thrown) {
      session.error ??= asError(thrown, "protocol_error");
    }
    if (finished && session.error) this.#end(session.error);
    this.#reading = false;
    return finished;
  }

  #end(why: TandemError): void {
    if (this.error) return;
    this.error = why;
    this.#reception.replica?.end(why);
    this.requests.end(why);
    this.#reception.lobby.end(why);
    this.#events.emit("closed", why);
  }
}
