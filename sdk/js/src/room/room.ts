import { declared, type Message, type Property, type Stream } from "../declarations.js";
import type { Remove } from "../emitter.js";
import type { TandemError } from "../errors.js";
import { encode } from "../wire/encode.js";
import { Frame, OpKind } from "../wire/frames.js";
import type { Reader } from "../wire/reader.js";
import { write, type Writer } from "../wire/writer.js";
import { clearRound } from "./commit.js";
import type { RoomEvents } from "./events.js";
import { writeInitial } from "./fields.js";
import { Holder } from "./holder.js";
import type { RoomObject, SpawnOptions } from "./object.js";
import type { Peer, Player } from "./peer.js";
import type { Replica } from "./replica.js";
import { reporting, send, type SendOptions } from "./send.js";
import { assign, put } from "./suppose.js";
import { optional } from "./updates.js";

/** What the host can change about a room. */
export interface Settings {
  readonly maxPlayers: number;
  readonly hidden: boolean;
  readonly closed: boolean;
  readonly hasPassword: boolean;
}

const enum Setting { Hidden, Closed, MaxPlayers, Password }

const existing = <T extends { exists: boolean; id: number }>(table: Map<number, T>): T[] =>
  [...table.values()].filter((item) => item.exists).sort((a, b) => a.id - b.id);

/**
 * This peer's copy of a room: the confirmed state. When a request succeeds, the room already shows its change. A request
 * need not be awaited, since a failure is also a `refused` event. After the peer has left, the room keeps its last state.
 */
export class Room extends Holder {
  /** @internal */
  constructor(replica: Replica) {
    super();
    this.replica = replica;
  }

  /** As its creator spelled it. */
  get name(): string { return this.replica.name; }
  /** The short code by which friends can join. */
  get code(): string { return this.replica.code; }
  /** Whether this peer's join created the room. */
  get created(): boolean { return this.replica.created; }
  /** Why the room ended for this peer, if not by its own leaving. */
  get error(): TandemError | undefined { return this.replica.error; }
  /** Milliseconds since the room was created, which all peers agree on. It never runs backwards. */
  get time(): number { return this.replica.time; }
  /** Whether the event being handled tells of what was there before this peer joined, or of that join. */
  get catchingUp(): boolean { return this.replica.catchingUp; }
  /** From 1. */
  get round(): number { return this.replica.round; }
  get settings(): Settings { return this.replica.settings; }
  /** This peer. */
  get self(): Peer { return this.peer(this.replica.self); }
  /** This peer's longest present player. A spectator's does not exist. */
  get me(): Player { return this.self.players[0] ?? this.player(0); }
  /** The peer that makes the game's decisions, if any can. */
  get host(): Peer | undefined { return this.replica.peers.get(this.replica.host); }
  get isHost(): boolean { return this.replica.host === this.replica.self; }
  /** The longest present first, as are `players` and `objects`. */
  get peers(): Peer[] { return existing(this.replica.peers); }
  get players(): Player[] { return existing(this.replica.players); }
  get objects(): RoomObject[] { return existing(this.replica.objects); }
  /** Every claimed key, with its player. */
  get claims(): Map<string, Player> { return new Map([...this.replica.claims].map(([key, { id }]) => [key, this.player(id)])); }

  /** If there is none with that id, the result's `exists` is false. So too with `player` and `object`. */
  peer(id: number): Peer { return this.replica.peer(id); }
  player(id: number): Player { return this.replica.player(id); }
  object(id: number): RoomObject { return this.replica.object(id); }

  /** The player who has a key, and who may have left. */
  claimant(key: string): Player | undefined {
    const claim = this.replica.claims.get(key);
    return claim && this.player(claim.id);
  }

  /** The object that was spawned with this key, and that may have been despawned. */
  placed(key: string): RoomObject | undefined {
    const placement = this.replica.placements.get(key);
    return placement && this.object(placement.id);
  }

  /** @internal */
  target(w: Writer): Writer {
    return w.uint(0, 0);
  }

  /** Has the handler called for each event of a type. */
  on<K extends keyof RoomEvents>(type: K, handler: (event: RoomEvents[K]) => void): Remove {
    return this.replica.events.on(type, handler);
  }

  onMessage<T = unknown>(message: Message<T> | string, handler: (value: T, from: Peer, about?: RoomObject) => void): Remove {
    const rules = declared(message);
    return this.on("received", ({ name, value, from, object }) => {
      const decoded = name === rules.key ? this.replica.decode(rules, value.encoded) : undefined;
      if (decoded !== undefined) handler(decoded, from, object);
    });
  }

  /** The value is undefined when the property is deleted or cleared. A plain name matches every kind of holder. */
  onProperty<H = Room | Player | RoomObject, T = unknown>(property: Property<H, T> | string, handler: (value: T | undefined, holder: H) => void): Remove {
    const rules = declared(property);
    return this.on("propertyChanged", ({ key, value, player, object }) => {
      if (key !== rules.key || (rules.holder && rules.holder !== (player ? "player" : object ? "object" : "room"))) return;
      const decoded = this.replica.decode(rules, value?.encoded);
      if (!value || decoded !== undefined) handler(decoded, (player ?? object ?? this) as H);
    });
  }

  onStream<T = unknown>(stream: Stream<T> | string, handler: (value: T, object: RoomObject) => void): Remove {
    return this.on("streamed", ({ object }) => {
      const value = object.getStream(stream);
      if (value !== undefined) handler(value, object);
    });
  }

  /** An unreliable message is done as soon as it is sent. */
  send<T>(message: Message<T> | string, value: NoInfer<T>, options: SendOptions = {}): Promise<void> {
    return send(this.replica, declared(message), value, options);
  }

  /**
   * Makes all the requests that `change` makes into one: they take effect together or not at all, and each sees the
   * effect of those before it. `change` must not be async. Streams and unreliable messages are not part of it.
   */
  update(change: () => void): Promise<void> {
    return this.replica.updates.update(change);
  }

  /** For a key whose object has been despawned, it gives an object that does not exist. */
  spawn(kind: string, options: SpawnOptions = {}): Promise<RoomObject> {
    return this.replica.updates.request(OpKind.Spawn, (w) => {
      w.flags(options.forHost).flags(options.keep, options.locked, options.perRound).text(kind).text(options.key).text(options.zone);
      writeInitial(w, options.with);
      return options.stream === undefined ? w.bytes() : w.bytes(encode(options.stream)).u64(0).time(this.time);
    }, undefined, (id) => this.object(id));
  }

  /** Frees a claimed key. The holder's peer or the host can. */
  release(key: string): Promise<void> {
    const { updates, claims } = this.replica;
    return updates.request(OpKind.Release, (w) => w.text(key), (undo) => claims.has(key) && put(undo, claims, key));
  }

  /** Seats one more player on this peer, as when a friend picks up a pad. */
  addPlayer(name?: string): Promise<Player> {
    return this.replica.updates.request(OpKind.AddPlayer, (w) => w.text(name), undefined, (id) => this.player(id));
  }

  /** Limits the streams that this peer gets to those of objects in these zones or in none. All state still reaches it. */
  watchZones(...zones: string[]): Promise<void> {
    return this.replica.updates.request(OpKind.Watch, (w) => w.flags(true).list(zones, (zone) => w.text(zone)));
  }

  watchAllZones(): Promise<void> {
    return this.replica.updates.request(OpKind.Watch, (w) => w.uint(0, 0));
  }

  /** Starts the next round, and in the same step clears all that is per round. This and the next six are the host's. */
  nextRound(): Promise<void> {
    const { replica } = this;
    return replica.updates.request(OpKind.NextRound, (w) => w, (undo) => {
      for (const object of this.objects) if (object.perRound) assign(undo, object, "exists", false);
      clearRound(replica, undo);
      return assign(undo, replica, "round", replica.round + 1);
    });
  }

  kick(peer: Peer, reason?: string): Promise<void> {
    return this.replica.updates.request(OpKind.Kick, (w) => w.uint(this.replica.idOf(peer)).text(reason));
  }

  handOver(to: Peer): Promise<void> {
    return this.replica.updates.request(OpKind.HandOver, (w) => {
      this.replica.streams.settleKept();
      return w.uint(this.replica.idOf(to));
    });
  }

  /** Closes the room to new peers and players, or opens it. */
  setClosed(closed: boolean): Promise<void> { return this.#configure(Setting.Closed, closed); }
  /** Keeps the room out of lists and quick joins, or lets it back in. */
  setHidden(hidden: boolean): Promise<void> { return this.#configure(Setting.Hidden, hidden); }
  setMaxPlayers(players: number): Promise<void> { return this.#configure(Setting.MaxPlayers, false, players); }
  /** An empty one removes it. */
  setPassword(password: string): Promise<void> { return this.#configure(Setting.Password, false, 0, password); }

  #configure(setting: Setting, on: boolean, count = 0, text?: string): Promise<void> {
    return this.replica.updates.request(OpKind.Configure, (w) => w.flags(on).uint(setting, count).text(text));
  }

  /** Stores the room in a slot of its creator's, and is done once that is on disk. Only the host can. Inside an update it follows the update. */
  save(slot: string): Promise<void> {
    return reporting(this.replica, () => this.#store(Frame.Save, (w) => w.text(slot), () => undefined));
  }

  /** Like `save`, but gives a file for the room option `saved`, and stores nothing. */
  export(): Promise<Uint8Array> {
    return this.#store(Frame.Export, (w) => w, (r) => r.bytes());
  }

  async #store<T>(type: Frame, fields: (w: Writer) => Writer, read: (r: Reader) => T): Promise<T> {
    const { replica } = this;
    if (replica.updates.batch) await this.update(() => undefined);
    replica.checkPresent();
    replica.streams.settleKept();
    return replica.requests.call(type, (w) => fields(w.uint(replica.term)), read);
  }

  /** Leaves, after the requests made before it. The client can join another room at once. */
  leave(): Promise<void> {
    const { replica } = this;
    return optional(new Promise((resolve) => {
      replica.checkPresent();
      replica.streams.settleKept();
      // However it ends, the peer is out.
      replica.requests.ask(Frame.Leave, write(), () => resolve());
      replica.leaving = true;
    }));
  }
}
