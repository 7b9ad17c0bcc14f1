import type { Client } from "../client.js";
import type { Declared } from "../declarations.js";
import { Emitter } from "../emitter.js";
import { asError, fail, type TandemError } from "../errors.js";
import { max } from "../numbers.js";
import type { Requests } from "../requests.js";
import type { Clock } from "../session/clock.js";
import type { Session } from "../session/session.js";
import { Value } from "../wire/value.js";
import { Errands } from "./errands.js";
import type { RoomEvents } from "./events.js";
import type { Sent } from "./fields.js";
import { RoomObject } from "./object.js";
import { Peer, Player } from "./peer.js";
import { Room, type Settings } from "./room.js";
import { Streams } from "./streams.js";
import { Updates } from "./updates.js";

/** A claim's player, or a placement's object. */
export interface Keyed {
  id: number;
  perRound?: boolean;
}

/** Bounds the problems that wait for a poll. */
const mostProblems = 64;

/** This peer's copy of a room's state. `Room` is its face to the game. */
export class Replica {
  name = "";
  code = "";
  settings!: Settings;
  epoch = 0;
  term = 0;
  round = 0;
  lastId = 0;
  host = 0;
  self = 0;
  readonly peers = new Map<number, Peer>();
  readonly players = new Map<number, Player>();
  readonly objects = new Map<number, RoomObject>();
  readonly claims = new Map<string, Keyed>();
  readonly placements = new Map<string, Keyed>();

  readonly room: Room = new Room(this);
  readonly events = new Emitter<RoomEvents>({
    peerJoined: [], peerLeft: [], peerAway: [], peerBack: [], playerJoined: [], playerLeft: [], hostChanged: [], propertyChanged: [],
    spawned: [], despawned: [], ownerChanged: [], lockChanged: [], zoneChanged: [], sightChanged: [], streamed: [], claimed: [],
    released: [], received: [], roundStarted: [], settingsChanged: [], reset: [], closed: [], refused: [], badValue: [], polled: [],
  });
  readonly updates: Updates = new Updates(this);
  readonly errands: Errands = new Errands(this);
  readonly streams: Streams;
  created = false;
  catchingUp = true;
  leaving = false;
  ended = false;
  error?: TandemError;
  /** The server's clock at room time zero, and the estimate that is of that clock. */
  origin = 0;
  clock?: Clock;
  /** When the event that is being handled was sent, if it says. */
  moment = 0;
  /** Room time in this frame, once that has been asked for. */
  frame?: number;
  #time = 0;
  #problems: (() => void)[] = [];

  constructor(readonly client: Client, readonly session: Session, readonly requests: Requests) {
    this.streams = new Streams(this, session.outbox);
  }

  /** It stands still once the client has gone on to another node without the room. */
  get time(): number {
    if (this.clock === this.session.clock) this.#time = max(this.clock.now(this.client.network.now()) - this.origin, this.#time);
    return this.#time;
  }

  /** With no polls, a frame is what the game does in one go. */
  get frameTime(): number {
    if (this.frame === undefined) this.client.stir();
    return (this.frame ??= this.time);
  }

  get present(): boolean {
    return !this.leaving && !this.ended;
  }

  checkPresent(): void {
    if (!this.present) fail("not_in_room", `this client is no longer in room "${this.name}"`);
  }

  peer(id: number): Peer {
    return this.peers.get(id) ?? new Peer(this, id);
  }

  /** The id of a peer of another room may be somebody else's here. */
  idOf(peer: Peer): number {
    if (!(peer instanceof Peer)) fail("bad_request", "this takes a peer, such as player.peer or object.owner");
    return (peer.replica.code === this.code && peer.id) || fail("not_found", "there is no such peer in this room");
  }

  player(id: number): Player {
    return this.players.get(id) ?? new Player(this, id);
  }

  object(id: number): RoomObject {
    return this.objects.get(id) ?? new RoomObject(this, id);
  }

  /** Reports whether no handler threw. */
  emit<K extends keyof RoomEvents>(type: K, event: RoomEvents[K], moment = 0): boolean {
    this.moment = moment;
    const sound = this.ended || this.events.emit(type, event);
    this.moment = 0;
    return sound;
  }

  receive({ name, value, from, object, errand, moment }: Sent, sender = this.peer(from), about = object ? this.object(object) : undefined): boolean {
    return this.emit("received", { name, value: new Value(value), from: sender, object: about, toHost: errand > 0 }, moment);
  }

  /** For what may arise in the game's own calls, where no handler may run. */
  report<K extends "refused" | "badValue">(type: K, event: RoomEvents[K]): void {
    if (this.ended || this.#problems.length >= mostProblems || !this.events.has(type)) return;
    this.#problems.push(() => this.emit(type, event));
    this.client.stir();
  }

  reportProblems(): void {
    for (const emit of this.#problems.splice(0)) emit();
  }

  decode<T>({ key, check }: Declared<T>, encoded?: Uint8Array): T | undefined {
    try {
      if (!encoded?.length) return undefined;
      const value = new Value(encoded).decode();
      return check && !check(value) ? fail("bad_value", `the value of "${key}" is not of its declared type`) : (value as T);
    } catch (thrown) {
      this.report("badValue", { name: key, error: asError(thrown, "bad_value") });
      return undefined;
    }
  }

  end(error?: TandemError): void {
    if (this.ended) return;
    this.reportProblems();
    this.ended = true;
    this.catchingUp = false;
    this.errands.drop();
    this.events.emit("closed", { error: (this.error = this.leaving ? undefined : error) });
  }
}
